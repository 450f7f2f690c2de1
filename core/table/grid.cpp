#include "table/grid.h"

#include <array>
#include <cmath>

#include "table/number.h"

namespace wardcheck {
namespace {

constexpr size_t kRowsToFindHeader = 100;

bool could_be_name(std::string_view cell) {
  const NumberReadings number = read_number(cell);
  return std::ranges::any_of(cell, [](char c) { return is_letter(c) || !is_ascii(c); }) && !means_missing(cell) &&
         std::isnan(number.with_point) && std::isnan(number.with_comma);
}

}  // namespace

GridReader::GridReader(std::string name, Reading reading, ReadOptions options)
    : name_(std::move(name)), reading_(std::move(reading)), options_(std::move(options)) {}

void GridReader::add_row(std::span<const Cell> cells, size_t line) {
  if (std::ranges::all_of(cells, [](const Cell& cell) { return cell.text.empty(); })) return;
  if (!columns_.empty()) {
    store(cells, line);
  } else if (line < options_.header_row.value_or(0)) {
    ++reading_.title_rows;
  } else {
    check_table_size(name_, 0, static_cast<double>(cells.size()));
    HeldRow& row = held_.emplace_back(HeldRow{.line = line});
    for (const Cell& cell : cells) {
      row.texts.emplace_back(cell.text);
      row.numbers.push_back(cell.is_number);
    }
    if (held_.size() == kRowsToFindHeader) release_held_rows();
  }
}

// The header is the first row that puts a name over the most columns of data. A title covers too few columns to win,
// and a row of data has numbers where a header has names.
size_t GridReader::find_header() const {
  std::vector<size_t> filled;
  const size_t lower_half = held_.size() / 2;
  for (const HeldRow& row : std::span(held_).subspan(lower_half)) {
    filled.resize(std::max(filled.size(), row.texts.size()));
    for (size_t i = 0; i < row.texts.size(); ++i) filled[i] += row.texts[i].empty() ? 0 : 1;
  }
  size_t header = 0;
  size_t most_names = 0;
  bool below_full_row = false;
  const auto is_expected = [&](const std::string& text) {
    return std::ranges::count(options_.expected_names, fold(text), fold) > 0;
  };
  for (size_t row = 0; row < held_.size(); ++row) {
    const Strings& texts = held_[row].texts;
    size_t names = 0;
    size_t covered = 0;
    size_t data_columns = 0;
    for (size_t i = 0; i < filled.size(); ++i) {
      if (2 * filled[i] < held_.size() - lower_half) continue;
      ++data_columns;
      if (i >= texts.size() || texts[i].empty()) continue;
      ++covered;
      names += could_be_name(texts[i]) ? 1 : 0;
    }
    const bool confirmed = names == data_columns && std::ranges::any_of(texts, is_expected) &&
                           std::ranges::none_of(held_[header].texts, is_expected);
    if (confirmed || (names > most_names && !below_full_row)) {
      header = row;
      most_names = names;
    }
    // Few titles fill every column, so a row below a full one is the header only if the study's names confirm it.
    below_full_row = below_full_row || (covered == data_columns && data_columns > 2);
  }
  return header;
}

void GridReader::release_held_rows() {
  const size_t header = options_.header_row ? 0 : find_header();
  reading_.header_row = held_[header].line;
  reading_.title_rows += header;
  for (const auto& name : held_[header].texts) {
    columns_.emplace_back(name, columns_.size());
    if (!name.empty()) named_width_ = columns_.size();
  }
  for (const HeldRow& row : std::span(held_).subspan(header + 1)) {
    std::vector<Cell> cells;
    for (size_t i = 0; i < row.texts.size(); ++i) cells.push_back({row.texts[i], row.numbers[i]});
    store(cells, row.line);
  }
  held_.clear();
}

void GridReader::store(std::span<const Cell> cells, size_t line) {
  size_t width = cells.size();
  while (width > columns_.size() && cells[width - 1].text.empty()) --width;
  if (width > columns_.size() || width < named_width_) {
    refuse({Cause::unreadable_file, "input.separator", name_}, name_, ", line ", line, " (starting ",
           in_quotes(cells.front().text), ") has ", counted(cells.size(), "cell"), " but the header at line ",
           reading_.header_row, " has ", named_width_, ". ",
           width < named_width_ ? "Complete or remove that row; if it is the last, the file may be cut off."
                                : "Put quotes around any cell that holds the separator, or remove the extra cells.");
  }
  lines_.push_back(static_cast<uint32_t>(line));
  check_table_size(name_, static_cast<double>(lines_.size()), static_cast<double>(columns_.size()));
  for (size_t i = 0; i < columns_.size(); ++i) columns_[i].append(i < width ? cells[i] : Cell{});
}

// A spreadsheet's last row of sums would otherwise pass for a patient.
void GridReader::refuse_totals_row() const {
  static constexpr std::array<std::string_view, 7> kWords{"total", "totals",  "total:", "grand total",
                                                          "sum",   "average", "mean"};
  if (lines_.size() < 2) return;
  const size_t last = lines_.size() - 1;
  const auto first = std::ranges::find_if(columns_, [&](const Column& column) { return !column.text(last).empty(); });
  if (first == columns_.end() || std::ranges::find(kWords, fold(first->text(last))) == kWords.end()) return;
  for (size_t row = 0; row < last; ++row) {
    if (first->text(row) == first->text(last)) return;
  }
  refuse({Cause::bad_cell, "", name_}, name_, reading_.format == "csv" ? ", line " : ", row ", lines_.back(),
         " starts with ", in_quotes(first->text(last)),
         " and looks like a summary row, not a patient. Remove that row.");
}

Table GridReader::finish() {
  if (columns_.empty() && held_.empty()) {
    refuse({Cause::no_rows, options_.header_row ? "input.header_row" : "", name_}, name_, " is empty",
           options_.header_row ? " from the header row (--header-row) on." : ". Export it again with the data in it.");
  }
  if (columns_.empty()) release_held_rows();
  refuse_totals_row();
  std::erase_if(columns_, [](const Column& column) { return column.unnamed() && column.blank(); });
  return {name_, std::move(columns_), std::move(lines_), reading_, options_};
}

}  // namespace wardcheck
