#include "analyses/update/handover.h"

namespace wardcheck {
namespace {

double to_six_decimals(double value) { return (std::round(value * 1e6) / 1e6) + 0.0; }

// A point keeps a database from dividing whole numbers as such.
std::string sql_number(double value) {
  const std::string text = number_text(std::round(value * 1e10) / 1e10);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

// The name stays a quoted identifier, and goes into no comment or string.
std::string sql_of(const Recalibration& update, const std::string& column, double scale) {
  const std::string score = enclosed(column, '"');
  return concat("CASE\n  WHEN ", score, " = 0 THEN ", sql_number(update(0)), "\n  WHEN ", score, " = ", scale, " THEN ",
                sql_number(update(1)), "\n  ELSE 1.0 / (1.0 + EXP(-(", sql_number(update.intercept), " + ",
                sql_number(update.slope), " * LN(", score, " / (", sql_number(scale), " - ", score, ")))))\nEND");
}

}  // namespace

Handover handover_of(const Recalibration& fitted, const std::string& column, double scale) {
  const Recalibration update{to_six_decimals(fitted.intercept), to_six_decimals(fitted.slope)};
  const auto test_value = [&](double risk) {
    return TestValue{to_six_decimals(scale * risk), to_six_decimals(update(risk))};
  };
  return {update.intercept, update.slope, scale, sql_of(update, column, scale),
          collect(Doubles{0.01, 0.05, 0.1, 0.2, 0.5, 0.8}, test_value)};
}

std::string stem_for(const std::string& model, const Strings& taken) {
  constexpr size_t kLongest = 100;
  std::string stem = model;
  while (stem.size() > kLongest || (stem.size() < model.size() && continues_character(model[stem.size()])))
    stem.pop_back();
  stem = visible(stem);
  std::ranges::replace_if(
      stem, [](char c) { return (is_ascii(c) && c < ' ') || std::string_view("/\\:*?\"<>|").contains(c); }, '_');
  if (stem.starts_with('.')) stem.front() = '_';
  while (includes(collect(taken, fold), fold(stem))) stem += '_';
  return stem;
}

}  // namespace wardcheck
