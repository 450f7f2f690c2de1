#include "table/duration.h"

#include <array>

#include "table/number.h"

namespace wardcheck {
namespace {

double days_in(TimeUnit unit) {
  constexpr double kYear = 365.25;
  return std::array{1.0, kYear / 12, kYear}.at(static_cast<size_t>(unit));
}

}  // namespace

double Duration::in(std::optional<TimeUnit> other) const {
  return unit && other && unit != other ? length * days_in(*unit) / days_in(*other) : length;
}

std::string Duration::text() const {
  const std::string plural = unit ? " " + name_of(*unit) : "";
  return concat(length, unit && length == 1 ? plural.substr(0, plural.size() - 1) : plural);
}

// "m" might be minutes, so it is not among these.
const Duration* unit_named(std::string_view word) {
  static const Named<Duration> kUnits{{{"d", {1, TimeUnit::days}},
                                       {"day", {1, TimeUnit::days}},
                                       {"w", {7, TimeUnit::days}},
                                       {"wk", {7, TimeUnit::days}},
                                       {"week", {7, TimeUnit::days}},
                                       {"mo", {1, TimeUnit::months}},
                                       {"month", {1, TimeUnit::months}},
                                       {"y", {1, TimeUnit::years}},
                                       {"yr", {1, TimeUnit::years}},
                                       {"year", {1, TimeUnit::years}}}};
  return kUnits.find(word.ends_with('s') ? word.substr(0, word.size() - 1) : word);
}

std::optional<Duration> duration_in(std::string_view name) {
  const std::string folded = fold(name);
  for (auto digits = folded.begin(); (digits = std::find_if(digits, folded.end(), is_digit)) != folded.end();) {
    const auto rest = std::find_if(digits, folded.end(), [](char c) { return !is_digit(c) && c != '.'; });
    const auto word = rest != folded.end() && !is_letter(*rest) && !is_digit(*rest) ? rest + 1 : rest;
    const double number = plain_number({digits, rest});
    const Duration* const each = unit_named({word, std::find_if_not(word, folded.end(), is_letter)});
    if (each != nullptr && number > 0) return Duration{number * each->length, each->unit};
    digits = rest;
  }
  return std::nullopt;
}

}  // namespace wardcheck
