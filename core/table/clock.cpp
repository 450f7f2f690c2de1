#include "table/clock.h"

#include <array>

#include "base/refusal.h"
#include "table/number.h"

namespace wardcheck {
namespace {

// Each `take` moves past what it finds at the start of the text.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : text_(text) {}

  [[nodiscard]] std::string_view rest() const { return text_; }
  [[nodiscard]] size_t digits_ahead() const {
    return std::ranges::find_if_not(text_, [](char c) { return is_digit(c); }) - text_.begin();
  }

  void skip(std::string_view any_of) { text_.remove_prefix(std::min(text_.size(), text_.find_first_not_of(any_of))); }

  int take_digits(size_t count) {
    const int value = digits_value(text_.substr(0, count));
    text_.remove_prefix(count);
    return value;
  }

  // `word` is in lower case, and matches in any.
  bool take_word(std::string_view word) {
    const auto lower = [](char c) { return is_letter(c) ? static_cast<char>(c | 0x20) : c; };
    if (!std::ranges::equal(text_.substr(0, word.size()), word, {}, lower)) return false;
    text_.remove_prefix(word.size());
    return true;
  }

  bool take_mark_before_digit(std::string_view any_of) {
    if (text_.size() < 2 || !any_of.contains(text_[0]) || !is_digit(text_[1])) return false;
    text_.remove_prefix(1);
    return true;
  }

 private:
  std::string_view text_;
};

// Hours, minutes and seconds, either packed in pairs or with marks between them.
std::optional<std::array<int, 3>> take_sixtieths(Cursor& cursor) {
  std::array<int, 3> parts{};
  const size_t digits = cursor.digits_ahead();
  if (digits == 4 || digits == 6) {
    for (size_t i = 0; i < digits / 2; ++i) parts.at(i) = cursor.take_digits(2);
  } else if (digits == 1 || digits == 2) {
    parts[0] = cursor.take_digits(digits);
    for (size_t i = 1; i < parts.size() && cursor.take_mark_before_digit(":.h"); ++i) {
      if (cursor.digits_ahead() != 2) return std::nullopt;
      parts.at(i) = cursor.take_digits(2);
    }
  } else {
    return std::nullopt;
  }
  // The 60th second is a leap second.
  return parts[1] < 60 && parts[2] <= 60 ? std::optional(parts) : std::nullopt;
}

double take_milliseconds(Cursor& cursor) {
  if (!cursor.take_mark_before_digit(".,:")) return 0;
  const size_t digits = std::min<size_t>(cursor.digits_ahead(), 3);
  const double milliseconds = cursor.take_digits(digits) * std::array{100, 10, 1}.at(digits - 1);
  cursor.skip("0123456789");
  return milliseconds;
}

// Newer browsers and Java put a narrow no-break space before AM.
constexpr std::string_view kSpaces = " \u00a0\u202f";

std::optional<double> take_time_of_day(Cursor& cursor) {
  const auto parts = take_sixtieths(cursor);
  if (!parts) return std::nullopt;
  auto [hours, minutes, seconds] = *parts;
  const double milliseconds = take_milliseconds(cursor);
  cursor.skip(kSpaces);
  const bool is_pm = cursor.take_word("pm") || cursor.take_word("p.m.");
  if (is_pm || cursor.take_word("am") || cursor.take_word("a.m.")) {
    if (hours > 12) return std::nullopt;
    hours = (hours % 12) + (is_pm ? 12 : 0);
  }
  const double time = (hours * kHour) + (minutes * kMinute) + (seconds * kSecond) + milliseconds;
  return time <= kDay ? std::optional(time) : std::nullopt;
}

// Some of these names also stand for another zone, so a notice says how each was taken.
std::optional<double> offset_named(std::string_view name) {
  static const Named<double> kHoursAhead{
      {{"HST", -10},  {"AKST", -9},   {"AKDT", -8}, {"PST", -8},  {"PDT", -7},  {"MST", -7}, {"MDT", -6},
       {"CST", -6},   {"CDT", -5},    {"EST", -5},  {"EDT", -4},  {"AST", -4},  {"ADT", -3}, {"WET", 0},
       {"WEST", 1},   {"BST", 1},     {"CET", 1},   {"CEST", 2},  {"EET", 2},   {"SAST", 2}, {"EEST", 3},
       {"MSK", 3},    {"IST", 5.5},   {"HKT", 8},   {"SGT", 8},   {"AWST", 8},  {"JST", 9},  {"KST", 9},
       {"ACST", 9.5}, {"ACDT", 10.5}, {"AEST", 10}, {"AEDT", 11}, {"NZST", 12}, {"NZDT", 13}}};
  const double* const hours = kHoursAhead.find(name);
  return hours == nullptr ? std::nullopt : std::optional(*hours * kHour);
}

std::optional<double> length_of_unit(std::string_view unit) {
  static const Named<double> kUnits{{{"s", kSecond},
                                     {"sec", kSecond},
                                     {"second", kSecond},
                                     {"min", kMinute},
                                     {"minute", kMinute},
                                     {"h", kHour},
                                     {"hr", kHour},
                                     {"hour", kHour},
                                     {"d", kDay},
                                     {"day", kDay},
                                     {"w", 7 * kDay},
                                     {"wk", 7 * kDay},
                                     {"week", 7 * kDay}}};
  const double* const length =
      kUnits.find(unit.size() > 2 && unit.ends_with('s') ? unit.substr(0, unit.size() - 1) : unit);
  return length == nullptr ? std::nullopt : std::optional(*length);
}

}  // namespace

std::optional<double> read_offset(std::string_view text) {
  Cursor cursor(trim(text));
  const bool names_utc = cursor.take_word("z") || cursor.take_word("utc") || cursor.take_word("gmt");
  if (names_utc && cursor.rest().empty()) return 0;
  const double sign = cursor.rest().starts_with('-') ? -1 : 1;
  if (!cursor.take_mark_before_digit("+-")) return std::nullopt;
  const auto parts = take_sixtieths(cursor);
  constexpr int kFurthestHours = 14;
  if (!parts || !cursor.rest().empty() || (*parts)[0] > kFurthestHours) return std::nullopt;
  return sign * (((*parts)[0] * kHour) + ((*parts)[1] * kMinute));
}

std::optional<double> plain_time_of_day(std::string_view text) {
  const auto is_pair = [&](size_t at) {
    return is_digit(text[at]) && is_digit(text[at + 1]) && (at == 0 || text[at - 1] == ':');
  };
  const bool has_seconds = text.size() == 8;
  if ((text.size() != 5 && !has_seconds) || !is_pair(0) || !is_pair(3) || (has_seconds && !is_pair(6)))
    return std::nullopt;
  const auto pair = [&](size_t at) { return (10 * (text[at] - '0')) + (text[at + 1] - '0'); };
  const int seconds = has_seconds ? pair(6) : 0;
  if (pair(0) > 23 || pair(3) > 59 || seconds > 59) return std::nullopt;
  return (pair(0) * kHour) + (pair(3) * kMinute) + (seconds * kSecond);
}

std::optional<Clock> read_clock(std::string_view text) {
  if (const auto plain = plain_time_of_day(text.substr(text.starts_with(' ') || text.starts_with('T') ? 1 : 0)))
    return Clock{plain};
  // Java and JavaScript repeat the zone in brackets, after its offset.
  const std::string_view bare =
      text.ends_with(']') || text.ends_with(')') ? text.substr(0, text.find_first_of("[(")) : text;
  Cursor cursor(bare);
  // DB2 joins the time on with a dash, as in 2024-01-31-14.25.00. Any other dash starts an offset.
  if (bare.size() > 3 && bare[3] == '.') cursor.take_mark_before_digit("-");
  cursor.skip(" ,.:_T");
  cursor.take_word("at ");
  Clock clock;
  if (cursor.digits_ahead() > 0) {
    clock.time_of_day = take_time_of_day(cursor);
    if (!clock.time_of_day) return std::nullopt;
  }
  const std::string_view zone = trim(cursor.rest());
  if (zone.empty()) return bare.size() == text.size() ? std::optional(clock) : std::nullopt;
  clock.offset = read_offset(zone);
  if (clock.offset) return clock;
  clock.offset = offset_named(zone);
  clock.zone_name = zone;
  return clock.offset ? std::optional(clock) : std::nullopt;
}

double read_duration(std::string_view text, std::string_view what, std::string_view setting) {
  const std::string folded = fold(text);
  const size_t split = std::ranges::find_if(folded, is_letter) - folded.begin();
  const double number = plain_number(trim(std::string_view(folded).substr(0, split)));
  const std::string unit = folded.substr(split);
  if (number == 0 && unit.empty()) return 0;
  if (const auto length = length_of_unit(unit); length && number >= 0 && std::isfinite(number * *length))
    return std::round(number * *length);
  const auto with = [&](std::string_view other) { return Mend{std::string(setting), concat(number, other)}; };
  if (number > 0 && unit.empty()) {
    refuse({Cause::invalid_setting, setting, "", {with("h"), with("d")}}, what, " is ", in_quotes(text),
           ", which has no unit. Write ", number, "h for hours or ", number, "d for days; min and w will do too.");
  }
  refuse(
      {Cause::invalid_setting, setting, "", number > 0 && unit == "m" ? std::vector{with("min")} : std::vector<Mend>{}},
      what, " is ", in_quotes(text),
      ", but must be one number with a unit, such as 90min, 48h, 30d or 2w. Give months and years in days.");
}

}  // namespace wardcheck
