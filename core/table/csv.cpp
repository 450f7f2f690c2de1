#include "table/csv.h"

#include <array>
#include <bit>
#include <cstring>
#include <deque>

#include "base/limits.h"

namespace wardcheck {
namespace {

struct Separator {
  char mark;
  std::string_view name;
};

// In order of preference: commas also turn up inside numbers, so they lose a tie.
// Spaces turn up everywhere, so they are taken only when the user asks for them.
constexpr std::array<Separator, 5> kSeparators{
    {{' ', "space"}, {'\t', "tab"}, {';', "semicolon"}, {'|', "pipe"}, {',', "comma"}}};
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
// Pieces are read one by one only once the sample is full. The fuzzer gets a small sample, so that its short inputs
// reach that code.
constexpr size_t kSampleBytes = 96;
#else
constexpr size_t kSampleBytes = size_t{1} << 20;
#endif
constexpr size_t kSampleRecords = 200;
constexpr size_t kLongestSepLine = 64;

// Whether the byte is neither a space nor part of a no-break or zero-width space.
bool is_ordinary(char byte) { return static_cast<signed char>(byte) > ' '; }

// Splits text into records, one at a time.
class Splitter {
 public:
  enum class Result : uint8_t { record, needs_more, unclosed_quote };

  Splitter(std::string_view text, char separator, bool at_end) : text_(text), separator_(separator), at_end_(at_end) {}

  Result next() {
    cells.clear();
    unescaped_.clear();
    lines = 1;
    stray_quote = false;
    size_t at = position;
    if (at == text_.size()) return Result::needs_more;
    starts_quoted = text_[at] == '"';
    for (;; ++at) {
      // Columns that are lined up have runs of spaces between them.
      while (separator_ == ' ' && at < text_.size() && text_[at] == ' ') ++at;
      const size_t start = at;
      at = cell_end(at);
      std::string_view cell(text_.data() + start, at - start);
      if (cell.empty() || !is_ordinary(cell.front()) || !is_ordinary(cell.back())) cell = trim(cell);
      if (!cell.empty() && cell.front() == '"') {
        at = read_quoted(cell.data() - text_.data(), cell);
        if (at == std::string_view::npos) return at_end_ ? Result::unclosed_quote : Result::needs_more;
        if (!at_end_ && at == text_.size()) return Result::needs_more;
        if (stray_quote && lines > 1) return Result::unclosed_quote;
      }
      // Excel keeps leading zeros only in the form ="007".
      if (cell.starts_with("=\"") && cell.size() > 2 && cell.find('"', 2) == cell.size() - 1) {
        cell = cell.substr(2, cell.size() - 3);
      }
      cells.push_back({cell});
      if (at == text_.size() || text_[at] != separator_ || cells.size() > limits::kColumns) break;
    }
    // The next piece may bring the rest of the cell, or the \n of a \r\n.
    if (!at_end_ && at + 1 >= text_.size()) return Result::needs_more;
    position = std::min(text_.size(), at + (text_.substr(at).starts_with("\r\n") ? 2 : 1));
    return Result::record;
  }

  std::vector<Cell> cells;
  size_t position = 0;
  size_t lines = 1;
  bool stray_quote = false;
  bool starts_quoted = false;

 private:
  [[nodiscard]] size_t cell_end(size_t at) const {
    // Eight bytes are searched at a time. Cells' lengths are irregular, so a branch on each byte would often be
    // mispredicted.
    static_assert(std::endian::native == std::endian::little);
    constexpr uint64_t kOnes = 0x0101010101010101;
    for (uint64_t word = 0; at + sizeof word <= text_.size(); at += sizeof word) {
      std::memcpy(&word, text_.data() + at, sizeof word);
      // The lowest set bit is in the first byte that equals `mark`.
      const auto where = [word](char mark) {
        const uint64_t zeroed = word ^ (kOnes * static_cast<uint8_t>(mark));
        return (zeroed - kOnes) & ~zeroed & (kOnes << 7);
      };
      if (const uint64_t ends = where(separator_) | where('\n') | where('\r')) return at + (std::countr_zero(ends) / 8);
    }
    while (at < text_.size() && text_[at] != separator_ && text_[at] != '\n' && text_[at] != '\r') ++at;
    return at;
  }

  // Returns where the cell ends, or npos if its quote never closes.
  size_t read_quoted(size_t open, std::string_view& cell) {
    size_t close = text_.find('"', open + 1);
    bool escapes = false;
    while (close != std::string_view::npos && close + 1 < text_.size() && text_[close + 1] == '"') {
      escapes = true;
      close = text_.find('"', close + 2);
    }
    if (close == std::string_view::npos) return close;
    cell = text_.substr(open + 1, close - open - 1);
    for (size_t i = 0; i < cell.size(); ++i) {
      lines += cell[i] == '\n' || (cell[i] == '\r' && text_[open + i + 2] != '\n') ? 1 : 0;
    }
    const size_t end = cell_end(close + 1);
    if (!trim(text_.substr(close + 1, end - close - 1)).empty()) {
      stray_quote = true;
      cell = text_.substr(open, end - open);
    } else if (escapes) {
      std::string& plain = unescaped_.emplace_back();
      for (size_t i = 0; i < cell.size(); i += cell[i] == '"' ? 2 : 1) plain += cell[i];
      cell = plain;
    }
    cell = trim(cell);
    return end;
  }

  std::string_view text_;
  char separator_;
  bool at_end_;
  std::deque<std::string> unescaped_;
};

struct Fit {
  size_t agreeing_records = 0;
  bool header_lacks_row_names = false;
};

// How many of the first records agree on their number of cells when they are split at this separator.
Fit try_separator(std::string_view sample, char separator, bool at_end) {
  Splitter splitter(sample, separator, at_end);
  std::map<size_t, size_t> records_by_width;
  std::vector<size_t> widths;
  bool all_quoted = true;
  while (widths.size() < kSampleRecords && splitter.next() == Splitter::Result::record) {
    const size_t width = splitter.cells.size();
    if (width == 1 && splitter.cells.front().text.empty()) continue;
    widths.push_back(width);
    all_quoted = all_quoted && splitter.starts_quoted;
    if (width > 1 && !splitter.stray_quote) ++records_by_width[width];
  }
  Fit fit;
  for (const auto& [width, records] : records_by_width) fit.agreeing_records = std::max(fit.agreeing_records, records);
  // R's write.table quotes its row names and gives them no header cell.
  fit.header_lacks_row_names =
      all_quoted && widths.size() > 2 && splitter.cells.size() <= limits::kColumns && widths[0] > 1 &&
      std::all_of(widths.begin() + 1, widths.end(), [&](size_t width) { return width == widths[0] + 1; });
  return fit;
}

}  // namespace

void CsvReader::feed(std::string_view text) {
  if (text.contains('\0')) {
    refuse({Cause::unreadable_file, "input.encoding", name_}, name_,
           " holds zero bytes, so it is not plain text. If it was saved as UTF-16 or ",
           "\"Unicode text\", set the encoding (--encoding) to utf-16le; else export it as CSV, .xlsx or Parquet.");
  }
  pending_ += text;
  if (!grid_ && pending_.size() > kSampleBytes) choose_dialect(false);
  if (grid_) read_records(false);
}

Table CsvReader::finish() {
  if (!grid_) choose_dialect(pending_.size() <= kSampleBytes);
  read_records(true);
  return grid_.value().finish();  // NOLINT(bugprone-unchecked-optional-access): value() checks
}

void CsvReader::choose_dialect(bool at_end) {
  // This is how the byte order mark of a UTF-8 file looks when the file is read as windows-1252.
  if (pending_.starts_with("ï»¿"))
    refuse({Cause::unreadable_file, "input.encoding", name_, {{"input.encoding", "utf-8"}}}, name_,
           " is UTF-8 text. Set the encoding (--encoding) to utf-8.");
  std::string wanted = options_.separator;
  const std::string_view first_line = std::string_view(pending_).substr(0, pending_.find_first_of("\r\n"));
  const size_t quote = first_line.starts_with('"') ? 1 : 0;
  if (first_line.size() > quote + 4 && first_line.size() < kLongestSepLine &&
      fold(first_line.substr(quote, 4)) == "sep=" &&
      first_line.find_first_not_of("\",;|\t ", quote + 5) == std::string_view::npos) {
    const auto declared = std::ranges::find(kSeparators, first_line[quote + 4], &Separator::mark);
    if (wanted.empty() && declared != kSeparators.end()) wanted = declared->name;
    pending_.erase(0, first_line.size());
  }
  const std::string_view sample = std::string_view(pending_).substr(0, kSampleBytes - kLongestSepLine);
  const bool whole = at_end && sample.size() == pending_.size();
  Separator best = kSeparators.back();
  Fit best_fit;
  for (const Separator& candidate : kSeparators) {
    if (wanted.empty() ? candidate.mark == ' ' : wanted != candidate.name) continue;
    const Fit fit = try_separator(sample, candidate.mark, whole);
    if (!wanted.empty() || fit.agreeing_records > best_fit.agreeing_records) {
      best = candidate;
      best_fit = fit;
    }
  }
  separator_ = best.mark;
  header_lacks_row_names_ = best_fit.header_lacks_row_names;
  grid_.emplace(name_, Reading{.format = "csv", .separator = std::string(best.name)}, options_);
}

void CsvReader::read_records(bool at_end) {
  Splitter splitter(pending_, separator_, at_end);
  GridReader& grid = grid_.value();  // NOLINT(bugprone-unchecked-optional-access): value() checks
  Splitter::Result result{};
  while ((result = splitter.next()) == Splitter::Result::record) {
    check_table_size(name_, 0, static_cast<double>(splitter.cells.size()));
    if (header_lacks_row_names_ && splitter.starts_quoted) {
      splitter.cells.insert(splitter.cells.begin(), Cell{});
      header_lacks_row_names_ = false;
    }
    grid.add_row(splitter.cells, line_);
    line_ += splitter.lines;
  }
  if (result == Splitter::Result::unclosed_quote) {
    refuse({Cause::unreadable_file, "", name_}, name_, ", line ", line_,
           " opens a quote that is never properly closed. ",
           "Close the quote, and double any quote inside a cell; if it is the last line, the file may be cut off.");
  }
  if (const std::string_view record = std::string_view(pending_).substr(splitter.position);
      record.size() > limits::kRecordBytes) {
    refuse({Cause::past_limit, "", name_}, name_, ", line ", line_, " starts a record that is too long: the limit is ",
           limits::kRecordBytes >> 20, " MB. ",
           record.contains('\n') ? "It runs over several lines, so check that its quotes are closed."
                                 : "Leave out the column that holds so much.");
  }
  pending_.erase(0, splitter.position);
}

}  // namespace wardcheck
