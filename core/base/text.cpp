#include "base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace wardcheck {
namespace {

constexpr std::array<std::string_view, 5> kWideSpaces{"\u00a0", "\u200b", "\u202f", "\u3000", "\ufeff"};

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == '\x1a'; }

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter == b[j] ? 0 : 1)});
      diagonal = row[j + 1];
      row[j + 1] = best;
    }
  }
  return row.back();
}

}  // namespace

std::string number_text(double value) {
  std::array<char, 40> buffer{};
  char* const first = buffer.data();
  char* const last = first + buffer.size();
  const bool whole = std::abs(value) < 1e18 && value == std::trunc(value);
  return {first, whole ? std::to_chars(first, last, static_cast<long long>(value)).ptr
                       : std::to_chars(first, last, value).ptr};
}

std::string rounded(double value) {
  if (std::abs(value) >= 9999.5 && std::abs(value) < 1e15) return number_text(std::round(value));
  std::array<char, 40> buffer{};
  return {buffer.data(),
          std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, std::chars_format::general, 4).ptr};
}

std::string_view trim(std::string_view text) {
  size_t before = 0;
  while (!text.empty() && text.size() != before) {
    if (text.front() > ' ' && text.back() > ' ' && is_ascii(text.front()) && is_ascii(text.back())) break;
    before = text.size();
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    for (const auto space : kWideSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string narrowed(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return std::string(text);
  std::string narrow;
  while (!text.empty()) {
    const std::string_view next = text.substr(0, 3);
    const bool is_wide = next.size() == 3 && next >= "\uff01" && next <= "\uff5e";
    // U+FF01 to U+FF5E are in the order of "!" to "~". The last byte holds six bits of the place, and the middle one
    // more.
    if (is_wide) narrow += static_cast<char>(' ' + ((next[1] & 1) * 64) + (next[2] & 0x3f));
    if (!is_wide) narrow += next == "\u3000" ? ' ' : text.front();
    text.remove_prefix(is_wide || next == "\u3000" ? 3 : 1);
  }
  return narrow;
}

std::string fold(std::string_view text) {
  std::string folded = narrowed(trim(text));
  for (char& c : folded) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return folded;
}

std::string visible(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto byte = [&](size_t i) -> unsigned { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0; };
    // No other first byte begins one of the codes that are looked for.
    std::pair<unsigned, size_t> decoded{byte(0) < 0x80 ? byte(0) : ' ', 1};
    if (byte(0) == 0xC2) decoded = {byte(1), 2};
    if (byte(0) == 0xE2) decoded = {0x2000 + ((byte(1) & 0x3F) << 6) + (byte(2) & 0x3F), 3};
    const auto [code, length] = decoded;
    const bool controls =
        (code < ' ' && code != '\t' && code != '\n' && code != '\r') || (code >= 0x7F && code <= 0x9F);
    const bool turns = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    if (controls || turns) {
      shown += "[U+";
      for (const int shift : {12, 8, 4, 0}) shown += "0123456789ABCDEF"[(code >> shift) & 15];
      shown += ']';
    } else {
      shown += text.substr(0, length);
    }
    text.remove_prefix(std::min(length, text.size()));
  }
  return shown;
}

std::string replaced(std::string_view text, std::string_view old, std::string_view with) {
  std::string changed;
  for (size_t at = text.find(old); at != std::string_view::npos; at = text.find(old)) {
    changed += concat(text.substr(0, at), with);
    text.remove_prefix(at + old.size());
  }
  return concat(changed, text);
}

std::string enclosed(std::string_view text, char quote) {
  const std::string mark(1, quote);
  return concat(mark, replaced(text, mark, mark + mark), mark);
}

std::string in_quotes(std::string_view text, size_t longest) {
  size_t length = std::min(text.size(), longest);
  while (length < text.size() && continues_character(text[length])) ++length;
  std::string shown = visible(text.substr(0, length));
  std::ranges::replace_if(shown, [](char c) { return is_ascii(c) && c < ' '; }, ' ');
  return concat("\"", shown, length < text.size() ? "…\"" : "\"");
}

std::string quoted_list(std::span<const std::string> items, size_t most) {
  Strings shown;
  for (const auto& item : items.first(std::min(most, items.size()))) shown.push_back(in_quotes(item));
  return join(shown, ", ") + (items.size() > most ? concat(" and ", items.size() - most, " more") : "");
}

std::string counted(size_t count, std::string_view noun) { return concat(count, " ", noun, count == 1 ? "" : "s"); }

std::string join(std::span<const std::string> items, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) text += concat(i == 0 ? "" : separator, items[i]);
  return text;
}

Strings split(std::string_view text, char separator) {
  Strings parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(trim(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

Strings nearest_names(std::string_view wanted, std::span<const std::string> names) {
  constexpr size_t kCompared = 64;
  const std::string key = fold(wanted.substr(0, kCompared));
  std::vector<std::pair<size_t, size_t>> ranked;
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string name = fold(std::string_view(names[i]).substr(0, kCompared));
    ranked.emplace_back(name.contains(key) ? 1 : edit_distance(key, name), i);
  }
  std::ranges::sort(ranked);
  Strings nearest;
  for (size_t i = 0; i < std::min<size_t>(3, ranked.size()); ++i) nearest.push_back(names[ranked[i].second]);
  return nearest;
}

std::string file_name(std::string_view path) { return std::string(path.substr(path.find_last_of("/\\") + 1)); }

std::string file_stem(std::string_view path) {
  const std::string name = file_name(path);
  const size_t dot = name.rfind('.');
  return dot == 0 ? name : name.substr(0, dot);
}

}  // namespace wardcheck
