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
std::string sql_of(const Recalibration& update, const OldScores& old) {
  const std::string score = enclosed(old.column, '"');
  const std::string scale = sql_number(old.scale);
  const std::string rest = concat("(", scale, " - ", score, ")");
  const std::string& for_event = old.are_survival ? rest : score;
  const std::string& against = old.are_survival ? score : rest;
  const std::string line = concat(sql_number(update.intercept), " + ", sql_number(update.slope), " * LN(");
  const bool by_odds = update.link == Link::logit;
  const std::string between = by_odds ? concat("1.0 / (1.0 + EXP(-(", line, for_event, " / ", against, "))))")
                                      : concat("1.0 - EXP(-EXP(", line, "-LN(", against, " / ", scale, "))))");
  const double edge = old.scale * kRiskForZero;
  return concat("CASE\n  WHEN ", score, by_odds ? " = 0" : " <= " + sql_number(edge), " THEN ",
                sql_number(update(old.are_survival ? 1 : 0)), "\n  WHEN ", score,
                by_odds ? concat(" = ", old.scale) : " >= " + sql_number(old.scale - edge), " THEN ",
                sql_number(update(old.are_survival ? 0 : 1)), "\n  ELSE ", between, "\nEND");
}

}  // namespace

Handover handover_of(const Recalibration& fitted, const OldScores& old) {
  const Recalibration update{to_six_decimals(fitted.intercept), to_six_decimals(fitted.slope), fitted.link};
  const auto test_value = [&](double risk) {
    return TestValue{to_six_decimals(old.scale * (old.are_survival ? 1 - risk : risk)), to_six_decimals(update(risk))};
  };
  return {update.intercept,
          update.slope,
          old.scale,
          sql_of(update, old),
          collect(Doubles{0.01, 0.05, 0.1, 0.2, 0.5, 0.8}, test_value),
          update.link,
          old.are_survival};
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
