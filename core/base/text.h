// Small text helpers. All text is UTF-8; only ASCII letters change case.
#pragma once

#include <concepts>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wardcheck {

using Strings = std::vector<std::string>;

// The shortest text that reads back as the same number; whole numbers have no point or exponent.
std::string number_text(double value);

// For a message: to four significant digits, or to a whole number if that has more.
std::string rounded(double value);

inline void append_to(std::string& text, std::string_view part) { text += part; }
inline void append_to(std::string& text, double part) { text += number_text(part); }
template <std::integral Integer>
void append_to(std::string& text, Integer part) {
  text += std::to_string(part);
}

template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (append_to(text, parts), ...);
  return text;
}

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

constexpr bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

// Of a few digits, and nothing else.
constexpr int digits_value(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = (10 * value) + (digit - '0');
  return value;
}

// Drops surrounding space, including the no-break and zero-width kinds that spreadsheets leave.
std::string_view trim(std::string_view text);

// With the full-width forms of ASCII, which East Asian keyboards type, made ordinary: "ＩＣＵ" gives "ICU".
std::string narrowed(std::string_view text);

// Trimmed, narrowed and in lower case, for matching names.
std::string fold(std::string_view text);

// With each code that a terminal would obey, or that turns the text after it round, spelt out as "[U+202E]". Tabs and
// line breaks stay.
std::string visible(std::string_view text);

// A user's text inside a message: in quotes, shortened, and without control characters.
std::string in_quotes(std::string_view text, size_t longest = 80);

// Whole and between two of `quote`, with any of its own doubled, as SQL and our expressions write a name.
std::string enclosed(std::string_view text, char quote);

std::string replaced(std::string_view text, std::string_view old, std::string_view with);

// `"a", "b", "c" and 4 more`.
std::string quoted_list(std::span<const std::string> items, size_t most = 8);

// "1 row", "2 rows".
std::string counted(size_t count, std::string_view noun);

std::string join(std::span<const std::string> items, std::string_view separator);
Strings split(std::string_view text, char separator);

// Up to three of `names`, the closest to `wanted` by edit distance first.
Strings nearest_names(std::string_view wanted, std::span<const std::string> names);

// "data/cohort.csv" gives "cohort.csv" and "cohort".
std::string file_name(std::string_view path);
std::string file_stem(std::string_view path);

}  // namespace wardcheck
