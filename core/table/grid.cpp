#include "table/grid.h"

#include <cmath>

namespace wardcheck {
namespace {

constexpr size_t kRowsToFindHeader = 100;
constexpr size_t kMostStrays = 200;

}  // namespace

GridReader::GridReader(std::string name, Reading reading, ReadOptions options)
    : name_(std::move(name)),
      reading_(std::move(reading)),
      options_(std::move(options)),
      lines_to_skip_(options_.lines_to_skip(name_)) {}

GridReader::HeldRow::HeldRow(Cells from, size_t at)
    : texts(collect(from, [](const Cell& cell) { return std::string(cell.text); })),
      cells(from.begin(), from.end()),
      line(at) {}

Cells GridReader::HeldRow::released() {
  for (size_t i = 0; i < texts.size(); ++i) cells[i].text = texts[i];
  return cells;
}

void GridReader::name_sheet(std::string sheet, size_t hidden_rows) {
  reading_.sheet = std::move(sheet);
  reading_.hidden_rows = hidden_rows;
}

void GridReader::add_row(Cells cells, size_t line) {
  if (std::ranges::all_of(cells, [](const Cell& cell) { return cell.text.empty(); })) return;
  if (includes(lines_to_skip_, line)) {
    reading_.skipped_lines.push_back(static_cast<uint32_t>(line));
    skipped_.emplace_back(cells, line);
  } else if (is_ruled_line(cells)) {
    return;
  } else if (!columns_.empty()) {
    take(cells, line);
  } else if (line < options_.header_row.value_or(0)) {
    ++reading_.title_rows;
  } else {
    check_table_size(name_, 0, static_cast<double>(cells.size()));
    held_.emplace_back(cells, line);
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
      // A title in merged cells is repeated along its row, and counts once.
      if (i >= texts.size() || texts[i].empty() || (i > 0 && texts[i] == texts[i - 1] && could_be_name(texts[i])))
        continue;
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
    if (options_.wants(columns_.back().name())) wanted_columns_.push_back(columns_.size() - 1);
  }
  const auto below = std::span(held_).subspan(header + 1);
  judge_.emplace(held_[header].texts, collect(below, &HeldRow::texts), options_.missing_values);
  for (HeldRow& row : below) take(row.released(), row.line);
  held_.clear();
}

std::string GridReader::place(size_t line) const { return concat(reading_.format == "csv" ? "line " : "row ", line); }

// Empty if the row has as many cells as the header.
std::string GridReader::complaint_of_width(Cells cells) const {
  size_t width = cells.size();
  while (width > columns_.size() && cells[width - 1].text.empty()) --width;
  if (width <= columns_.size() && width >= named_width_) return "";
  return concat("has ", counted(cells.size(), "cell"), " but the header at line ", reading_.header_row, " has ",
                named_width_, ". ",
                width < named_width_
                    ? "Complete that row; if it is the last, the file may be cut off."
                    : "Put quotes around any cell that holds the separator, or remove the extra cells.");
}

void GridReader::take(Cells cells, size_t line) {
  if (const auto count = read_footer(cells)) return check_footer(*count, line);
  std::string complaint = complaint_of_width(cells);
  if (const auto what = complaint.empty() && judge_ ? judge_->judge(cells, line) : ""; !what.empty())
    complaint = concat("looks like ", what, ".");
  // A bare number is a line of the cohort. Another table from the same source may have the same stray line.
  const bool is_listed = !options_.skip_lines.empty() && includes(options_.skip_lines, concat(line));
  if (is_listed && (!complaint.empty() || StrayRows::starts_like_totals(cells))) {
    reading_.skipped_lines.push_back(static_cast<uint32_t>(line));
  } else if (complaint.empty()) {
    store(cells, line);
  } else {
    strays_.push_back({line, concat("(starting ", in_quotes(cells.front().text), ") ", complaint)});
    if (strays_.size() > kMostStrays) refuse_strays();
  }
}

void GridReader::store(Cells cells, size_t line) {
  lines_.push_back(static_cast<uint32_t>(line));
  check_table_size(name_, static_cast<double>(lines_.size()), static_cast<double>(columns_.size()));
  const auto append_to_column = [&](size_t i) {
    const Cell cell = i < cells.size() ? cells[i] : Cell{};
    columns_[i].append(cell);
    if (!cell.is_uncalculated || !columns_[i].flaw().empty()) return;
    columns_[i].set_flaw(concat("has a formula that was never calculated, first at ", place(line),
                                ". Open the workbook in a spreadsheet and save it."));
  };
  if (lines_.size() <= sample_rows(columns_.size())) {
    for (size_t i = 0; i < columns_.size(); ++i) append_to_column(i);
  } else {
    for (const uint32_t i : wanted_columns_) append_to_column(i);
  }
}

// The client may or may not have counted a line that the user skips, so either count will do.
void GridReader::check_footer(double count, size_t line) {
  if (std::isnan(count)) return;
  const size_t rows = lines_.size() - std::exchange(rows_before_footer_, lines_.size());
  const size_t most = rows + strays_.size() + reading_.skipped_lines.size();
  if (count >= static_cast<double>(rows) && count <= static_cast<double>(most)) return;
  footer_problems_.add({Cause::unreadable_file, "", name_}, name_, " has ", counted(rows, "row"),
                       ", but its footer at ", place(line), " counts ", count,
                       ". Rows were lost or added on the way: export it again.");
}

void GridReader::refuse_strays() {
  if (judge_ && !lines_.empty()) {
    for (const auto& [line, word] : judge_->totals(lines_.back())) {
      if (std::ranges::binary_search(lines_, line))
        strays_.push_back({line, concat("starts with ", in_quotes(word), " and looks like a summary row.")});
    }
  }
  if (!strays_.empty()) {
    std::ranges::sort(strays_, {}, &Stray::line);
    const Stray& first = strays_.front();
    const Rows lines = collect(strays_, [](const Stray& stray) { return static_cast<uint32_t>(stray.line); });
    if (lines.size() > kMostStrays) {
      refuse({Cause::unreadable_file, "input.separator", name_}, name_, ", ", place(first.line), " ", first.complaint,
             " Over ", kMostStrays,
             " more rows do not fit either: check the separator (--separator) and the header row (--header-row).");
    }
    // A mend must not skip a line that the message does not name.
    const Strings others = collect(std::span(lines).subspan(1), [&](uint32_t line) { return place(line); });
    refuse({Cause::unreadable_file, "input.skip_lines", name_, {options_.skipping(name_, lines)}}, name_, ", ",
           place(first.line), " ", first.complaint, " If it is not a patient, skip it (--skip-line ",
           options_.skip_item(name_, first.line), ").",
           others.empty() ? "" : concat(" These do not look like a patient's row either: ", join(others, ", "), "."));
  }
  // A stray row also upsets the count, so a footer is believed only once there is none.
  footer_problems_.raise_if_any();
}

// A line's number may have been set for an earlier export, and now fall on a patient.
void GridReader::note_skipped_patients() {
  for (HeldRow& row : skipped_) {
    if (row.line > reading_.header_row && complaint_of_width(row.released()).empty() && judge_ &&
        judge_->looks_like_patient(row.cells))
      reading_.skipped_patients.push_back(static_cast<uint32_t>(row.line));
  }
}

Table GridReader::finish() {
  if (columns_.empty() && held_.empty()) {
    refuse({Cause::no_rows, options_.header_row ? "input.header_row" : "", name_}, name_, " is empty",
           options_.header_row ? " from the header row (--header-row) on." : ". Export it again with the data in it.");
  }
  if (columns_.empty()) release_held_rows();
  refuse_strays();
  note_skipped_patients();
  std::erase_if(columns_, [](const Column& column) { return column.unnamed() && column.blank(); });
  return {name_, std::move(columns_), std::move(lines_), reading_, options_};
}

}  // namespace wardcheck
