#include "table/stray_rows.h"

#include <cmath>

#include "table/number.h"

namespace wardcheck {
namespace {

std::string_view text_in(Cells cells, size_t column) { return column < cells.size() ? cells[column].text : ""; }

std::string_view first_text(Cells cells) {
  const auto found = std::ranges::find_if(cells, [](const Cell& cell) { return !cell.text.empty(); });
  return found == cells.end() ? "" : found->text;
}

bool is_word_for_totals(std::string_view folded) {
  static const Strings kWords{"total", "totals", "total:", "grand total", "subtotal", "sum", "average", "mean"};
  return includes(kWords, folded);
}

}  // namespace

bool is_ruled_line(Cells cells) {
  const auto is_rule = [](const Cell& cell) { return cell.text.find_first_not_of("-+=: ") == std::string_view::npos; };
  return std::ranges::all_of(cells, is_rule) &&
         std::ranges::any_of(cells, [](const Cell& cell) { return cell.text.size() > 2; });
}

std::optional<double> read_footer(Cells cells) {
  // A count with a thousands mark, or a line with spaces, may have been split into cells.
  constexpr size_t kMostParts = 7;
  const std::string_view start = cells.front().text;
  if (start.empty() || (cells.size() > kMostParts && !cells[kMostParts].text.empty())) return std::nullopt;
  const auto mentions_rows = [](const Cell& cell) { return cell.text.contains("row"); };
  const bool is_timing = start.starts_with("Completion") || start.starts_with("Time:") || start.starts_with("Elapsed:");
  // A count of rows ends in a word, so most rows of data need no search.
  const std::string_view end = cells.back().text;
  if (!is_timing && !end.empty() && is_digit(end.back())) return std::nullopt;
  if (!is_timing && std::ranges::none_of(cells.first(std::min(cells.size(), size_t{2})), mentions_rows))
    return std::nullopt;
  std::string line;
  for (const Cell& cell : cells) line += cell.text;
  std::erase_if(line, [](char c) { return c == ' ' || c == ',' || c == '.'; });
  if (is_timing)
    return line.starts_with("Completiontime:") || start.ends_with("ms") || start.starts_with("Elapsed:")
               ? std::optional(kMissing)
               : std::nullopt;
  std::string_view rest = line;
  if (rest.starts_with('(')) rest.remove_prefix(1);
  const std::string_view count = rest.substr(0, rest.find_first_not_of("0123456789"));
  rest.remove_prefix(count.size());
  // These are the forms of SQL Server, PostgreSQL, Oracle and MySQL, without their spaces.
  static const Strings kEndings{"rowsaffected)", "rowaffected)", "row(s)affected)", "rows)",
                                "row)",          "rowsselected", "rowselected"};
  const bool is_count = includes(kEndings, rest) || rest.starts_with("rowsinset") || rest.starts_with("rowinset");
  return is_count && !count.empty() ? std::optional(plain_number(count)) : std::nullopt;
}

bool could_be_name(std::string_view cell) {
  return std::ranges::any_of(cell, [](char c) { return is_letter(c) || !is_ascii(c); }) && !means_missing(cell) &&
         !is_number_text(cell);
}

StrayRows::StrayRows(Strings header, const std::vector<Strings>& first_rows, const Strings& missing_values)
    : header_(std::move(header)), missing_words_(collect(missing_values, fold)) {
  for (uint32_t column = 0; column < header_.size(); ++column) {
    size_t numbers = 0;
    size_t words = 0;
    size_t gaps = 0;
    for (const Strings& row : first_rows) {
      const std::string_view cell = column < row.size() ? std::string_view(row[column]) : "";
      numbers += is_number_text(cell) ? 1 : 0;
      words += is_word(cell) ? 1 : 0;
      gaps += cell.empty() ? 1 : 0;
    }
    if (numbers >= 2 && numbers > words) numeric_columns_.push_back(column);
    // The first rows may include some totals, so a few gaps are allowed.
    if (4 * gaps <= first_rows.size()) full_columns_.push_back(column);
  }
}

bool StrayRows::is_word(std::string_view cell) const {
  return !means_missing(cell) && !is_number_text(cell) && bound_of_limit(cell).empty() &&
         !includes(missing_words_, fold(cell));
}

bool StrayRows::is_header(Cells cells) const {
  for (size_t column = 0; column < header_.size(); ++column) {
    if (text_in(cells, column) != header_[column]) return false;
  }
  return std::ranges::any_of(header_, could_be_name);
}

// One word among numbers is more likely a patient's "UNK", unless the row has no ID either.
bool StrayRows::is_units(Cells cells) const {
  std::vector<std::string_view> words;
  for (const uint32_t column : numeric_columns_) {
    const std::string_view cell = text_in(cells, column);
    if (is_number_text(cell)) return false;
    if (is_word(cell)) words.push_back(cell);
  }
  return count_distinct(words) >= (cells.front().text.empty() ? 1 : 2);
}

bool StrayRows::starts_like_totals(Cells cells) {
  const std::string_view first = first_text(cells);
  if (first.size() < 3 || is_digit(first.back())) return false;
  const std::string folded = fold(first);
  return is_word_for_totals(folded) || folded.ends_with(" total");
}

bool StrayRows::looks_like_patient(Cells cells) const {
  const auto holds_number = [&](uint32_t column) { return is_number_text(text_in(cells, column)); };
  return !cells.front().text.empty() && !starts_like_totals(cells) &&
         std::ranges::any_of(numeric_columns_, holds_number);
}

std::string_view StrayRows::judge(Cells cells, size_t line) {
  if (is_header(cells)) {
    follows_header_ = true;
    return "the header again";
  }
  if (follows_header_ && is_units(cells)) return "a row of units or labels";
  follows_header_ = false;
  const auto repeats_first = [&](const Cell& cell) { return cell.text == cells.front().text; };
  if (cells.size() > 2 && !numeric_columns_.empty() && std::ranges::all_of(cells, repeats_first) &&
      is_word(cells.front().text))
    return "a note across the table";
  if (starts_like_totals(cells)) {
    const auto is_gap = [&](uint32_t column) { return text_in(cells, column).empty(); };
    suspects_[std::string(first_text(cells))].push_back({line, std::ranges::any_of(full_columns_, is_gap)});
  }
  return "";
}

std::vector<std::pair<size_t, std::string>> StrayRows::totals(size_t last_line) const {
  std::vector<std::pair<size_t, std::string>> found;
  for (const auto& [word, rows] : suspects_) {
    const bool ends_the_table = rows.size() == 1 && rows.front().line == last_line && is_word_for_totals(fold(word));
    if (!ends_the_table && !std::ranges::all_of(rows, &Suspect::has_gap)) continue;
    for (const Suspect& row : rows) found.emplace_back(row.line, word);
  }
  return found;
}

}  // namespace wardcheck
