#include "table/number.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "base/text.h"

namespace wardcheck {
namespace {

// Up to 15 digits and their power of ten are exact, so dividing one by the other rounds once.
constexpr std::array kPowersOfTen{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};

bool take_prefix(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  for (const auto prefix : prefixes) {
    if (text.starts_with(prefix)) {
      text.remove_prefix(prefix.size());
      return true;
    }
  }
  return false;
}

std::string_view take_digits(std::string_view& text) {
  const auto digits = text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

double read_with_marks(std::string_view text, std::string_view decimal, std::string_view thousands) {
  const bool percent = text.ends_with('%');
  if (percent) text = trim(text.substr(0, text.size() - 1));
  std::string plain = take_prefix(text, {"-", "−", "–"}) ? "-" : "";
  if (plain.empty()) take_prefix(text, {"+"});

  const auto lead = take_digits(text);
  plain += lead;
  const bool by_mark = text.starts_with(thousands);
  while (by_mark ? take_prefix(text, {thousands}) : take_prefix(text, {" ", "'", "’", "\u00a0", "\u202f", "\u2009"})) {
    const auto group = take_digits(text);
    if (group.size() != 3 || lead.empty() || lead.size() > 3 || lead.front() == '0') return kMissing;
    plain += group;
  }
  if (take_prefix(text, {decimal})) plain += concat(".", take_digits(text));
  if (!text.empty() && (percent || (text.front() != 'e' && text.front() != 'E'))) return kMissing;
  // A percentage is read with an exponent, because reading it and then dividing by 100 would round twice.
  return plain_number(concat(plain, percent ? "e-2" : text));
}

// Reads a cell with no comma as a file with decimal commas would mean it: "12" is 12, "12.345" is 12345, and "12.34" is
// none.
double plain_with_comma(std::string_view cell, double plain) {
  const size_t sign = cell.front() == '-' ? 1 : 0;
  const size_t length = cell.size() - sign;
  if (length >= 5 && length <= 7 && cell[cell.size() - 4] == '.' && cell[sign] != '0' &&
      std::ranges::all_of(cell.substr(cell.size() - 3), is_digit)) {
    return std::rint(1000 * plain);
  }
  return std::ranges::none_of(cell, [](char c) { return c == '.'; }) ? plain : kMissing;
}

}  // namespace

double plain_number(std::string_view text) {
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  return result.ec == std::errc() && result.ptr == end && std::isfinite(value) ? value : kMissing;
}

NumberReadings read_number(std::string_view cell) {
  if (const double plain = plain_number(cell); !std::isnan(plain)) return {plain, plain_with_comma(cell, plain)};
  if (!cell.empty() && is_letter(cell.front())) {
    if (cell.size() != 4 && cell.size() != 5) return {};
    const std::string word = fold(cell);
    if (word == "true") return {1, 1};
    if (word == "false") return {0, 0};
    return {};
  }
  return {read_with_marks(cell, ".", ","), read_with_marks(cell, ",", ".")};
}

ShortDecimal read_short_decimal(std::string_view cell) {
  // The sign is looked up in a table, because a branch on it would be mispredicted half the time.
  static constexpr std::array kSigns{1.0, -1.0};
  if (cell.empty() || cell.size() > kPowersOfTen.size() || !is_digit(cell.back())) return {};
  const size_t sign = cell.front() == '-' ? 1 : 0;
  int64_t digits = 0;
  size_t at = sign;
  const auto take_run = [&] {
    const size_t first = at;
    for (; at < cell.size() && is_digit(cell[at]); ++at) digits = (10 * digits) + (cell[at] - '0');
    return at - first;
  };
  if (const size_t whole = take_run(); whole != 1 && (whole == 0 || cell[sign] == '0')) return {};
  size_t places = 0;
  if (at < cell.size() && cell[at] == '.') {
    ++at;
    places = take_run();
  }
  if (at < cell.size()) return {};
  return {kSigns[sign] * static_cast<double>(digits) / kPowersOfTen[places], static_cast<uint8_t>(places)};
}

std::string decimal_text(ShortDecimal decimal) {
  // The digits are written from the last.
  std::array<char, kPowersOfTen.size() + 2> text{};
  size_t first = text.size();
  auto digits = static_cast<uint64_t>(std::rint(std::abs(decimal.value) * kPowersOfTen[decimal.places]));
  for (size_t place = 0; digits > 0 || place <= decimal.places; ++place, digits /= 10) {
    if (place > 0 && place == decimal.places) text[--first] = '.';
    text[--first] = static_cast<char>('0' + (digits % 10));
  }
  if (std::signbit(decimal.value)) text[--first] = '-';
  return {&text[first], text.size() - first};
}

void restore_decimals(Doubles& values) {
  for (const double steps : std::span(kPowersOfTen).first(7)) {
    const auto written = [steps](double value) { return std::round(value * steps) / steps; };
    const auto fits = [&](double value) { return std::isnan(value) || static_cast<float>(written(value)) == value; };
    if (!std::ranges::all_of(values, fits)) continue;
    std::ranges::transform(values, values.begin(), written);
    return;
  }
}

bool is_number_text(std::string_view cell) {
  const NumberReadings number = read_number(cell);
  return !std::isnan(number.with_point) || !std::isnan(number.with_comma);
}

std::string_view bound_of_limit(std::string_view cell) {
  if (!take_prefix(cell, {"<=", ">=", "<", ">", "≤", "≥", "＜", "＞"})) {
    if (!cell.ends_with('+')) return "";
    cell.remove_suffix(1);
  }
  cell = trim(cell);
  return !cell.empty() && !is_letter(cell.front()) && is_number_text(cell) ? cell : "";
}

bool means_missing(std::string_view cell) {
  static constexpr std::array<std::string_view, 10> kWords{"",     "na", "n/a",  "nan",    "null",
                                                           "none", ".",  "#n/a", "#null!", "<na>"};
  return cell.size() <= 6 && std::ranges::find(kWords, fold(cell)) != kWords.end();
}

}  // namespace wardcheck
