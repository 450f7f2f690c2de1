#include "table/table.h"

#include <cmath>
#include <set>

#include "base/limits.h"
#include "table/number.h"

namespace wardcheck {
namespace {

size_t count_finite(std::span<const double> values) {
  return std::ranges::count_if(values, [](double value) { return std::isfinite(value); });
}

}  // namespace

void check_table_size(std::string_view name, double rows, double columns) {
  if (columns > limits::kColumns) {
    refuse({Cause::past_limit, "", name}, name, " has more than ", limits::kColumns,
           " columns, which is the limit. Keep only those in use.");
  }
  if (rows > limits::kRows) {
    refuse({Cause::past_limit, "", name}, name, " has more than ", limits::kRows,
           " rows, which is the limit. Use a sample or a shorter period.");
  }
  if (rows * columns > limits::kCells) {
    refuse({Cause::past_limit, "", name}, name, " has more than ", limits::kCells,
           " cells, which is the limit. Keep only the columns in use.");
  }
}

Table::Table(std::string name, std::vector<Column> columns, Rows lines, Reading reading, ReadOptions options)
    : name_(std::move(name)),
      columns_(std::move(columns)),
      lines_(std::move(lines)),
      reading_(std::move(reading)),
      options_(std::move(options)),
      declared_text_(columns_.size()),
      typed_(columns_.size()) {
  size_ = lines_.size();
  for (const Column& column : columns_) size_ = std::max(size_, column.size());
  if (columns_.empty() || size() == 0)
    refuse({Cause::no_rows, "", name_}, name_, " has no rows of data. Export it again with the patients in it.");
  for (const auto& word : options_.missing_values) {
    missing_words_.push_back(fold(word));
    if (const double code = plain_number(trim(word)); !std::isnan(code)) missing_numbers_.push_back(code);
  }
  for (const auto& text_column : options_.text_columns) {
    if (const Column* found = find(text_column)) declared_text_[found - columns_.data()] = true;
  }
}

Table Table::with_column(Column column) const {
  Table wider = *this;
  const auto values = column.values();
  wider.declared_text_.push_back(includes(collect(options_.text_columns, fold), fold(column.name())));
  wider.columns_.push_back(std::move(column));
  wider.typed_.push_back(values.empty()
                             ? nullptr
                             : std::make_shared<Typed>(Typed{
                                   .numbers = {.values = values, .observed = count_finite(values)}, .settled = true}));
  return wider;
}

double Table::bytes() const {
  double total = 0;
  for (const Column& column : columns_) {
    total += column.bytes() + (column.values().empty() ? 8.0 * static_cast<double>(column.size()) : 0);
  }
  return total;
}

const Column* Table::find(std::string_view name) const {
  for (const bool exactly : {true, false}) {
    const std::string folded = fold(name);
    const Column* found = nullptr;
    for (const Column& column : columns_) {
      if (exactly ? column.name() != name : fold(column.name()) != folded) continue;
      if (found != nullptr) {
        refuse({Cause::ambiguous, "", name_}, name_, " has more than one column named ", in_quotes(name),
               ". Rename or remove all but one.");
      }
      found = &column;
    }
    if (found != nullptr) return found;
  }
  return nullptr;
}

const Column& Table::column(std::string_view name, std::string_view setting) const {
  if (const Column* found = find(name)) {
    if (!found->flaw().empty())
      refuse({Cause::bad_cell, setting, name_}, name_, ", column ", in_quotes(found->name()), " ", found->flaw());
    if (found->size() < size_) throw std::logic_error(concat("column ", found->name(), " was not read whole"));
    return *found;
  }
  throw Refusal({absence_of(name, setting)});
}

Refused Table::absence_of(std::string_view name, std::string_view setting) const {
  const std::string complaint = concat(name_, " has no column ", in_quotes(name));
  if (const std::string& only = columns_.front().name();
      columns_.size() == 1 && reading_.format == "csv" && only.contains(' ')) {
    return {Cause::missing_column,
            "input.separator",
            name_,
            concat(complaint, ", and only one in all: ", in_quotes(only),
                   ". If spaces divide its cells, set the separator (--separator) to space."),
            {{"input.separator", "space"}}};
  }
  const std::string doubt = concat(" The names were taken from row ", reading_.header_row,
                                   "; if that is wrong, set the header row (--header-row).");
  return {
      Cause::missing_column, std::string(setting), name_,
      concat(complaint, ". The nearest names are ", quoted_list(nearest_names(name, collect(columns_, &Column::name))),
             ".", reading_.title_rows > 0 ? doubt : "")};
}

bool Table::suffices_for(const ReadOptions& options) const {
  const auto is_new_and_absent = [&](const std::string& name) {
    return !includes(options_.expected_names, name) &&
           std::ranges::count(columns_, fold(name), [](const Column& column) { return fold(column.name()); }) == 0;
  };
  if (reading_.header_row > 0 && std::ranges::any_of(options.expected_names, is_new_and_absent)) return false;
  return std::ranges::all_of(columns_, [&](const Column& column) {
    return column.size() == size_ || !column.flaw().empty() || !options.wants(column.name());
  });
}

std::string Table::place(size_t row) const {
  return concat(reading_.format == "csv" ? "line " : "row ", lines_.empty() ? row + 1 : lines_[row]);
}

bool Table::declared_text(const Column& column) const { return declared_text_[&column - columns_.data()]; }

bool Table::takes_limits(const Column& column) const {
  return std::ranges::count(options_.limit_columns, fold(column.name()), fold) > 0;
}

bool Table::is_listed_missing(std::string_view cell) const {
  return !missing_words_.empty() && std::ranges::count(missing_words_, fold(cell)) > 0;
}

// Takes the values that the column already holds. False if it has none, or if a decimal comma might change them.
bool Table::take_values(const Column& column, Typed& typed) const {
  const auto values = column.values();
  const auto places = column.places();
  if (values.empty() || (!places.empty() && options_.decimal_mark == "comma")) return false;
  bool has_points = false;
  for (size_t row = 0; row < places.size() && typed.point_only == 0; ++row) {
    if (places[row] == 0 || is_listed_missing(column.text(row))) continue;
    has_points = true;
    typed.point_only += std::isnan(read_number(column.text(row)).with_comma) ? 1 : 0;
  }
  if (has_points && typed.point_only == 0) return false;
  if (!missing_words_.empty()) typed.numbers.storage.assign(values.begin(), values.end());
  // An infinity cannot be a measurement, so it is treated as text that could not be read.
  for (size_t row = 0; places.empty() && row < values.size(); ++row) {
    if (!std::isinf(values[row])) continue;
    if (is_listed_missing(column.text(row))) {
      typed.numbers.storage[row] = kMissing;
    } else {
      typed.numbers.unread.push_back(static_cast<uint32_t>(row));
    }
  }
  return true;
}

void Table::read_cells(const Column& column, bool decimal_comma, Typed& typed) const {
  typed = {};
  Numbers& numbers = typed.numbers;
  numbers.decimal_comma = decimal_comma;
  numbers.storage.assign(column.size(), kMissing);
  const bool reads_limits = takes_limits(column);
  for (size_t row = 0; row < column.size(); ++row) {
    std::string_view cell = column.text(row);
    if (cell.empty() || is_listed_missing(cell)) continue;
    if (const auto bound = reads_limits ? bound_of_limit(cell) : ""; !bound.empty()) {
      cell = bound;
      numbers.limits.push_back(static_cast<uint32_t>(row));
    }
    NumberReadings readings = read_number(cell);
    if (column.is_number(row)) readings.with_comma = readings.with_point;
    const bool point = !std::isnan(readings.with_point);
    const bool comma = !std::isnan(readings.with_comma);
    typed.point_only += point && !comma ? 1 : 0;
    typed.comma_only += comma && !point ? 1 : 0;
    if (point && comma && readings.with_point != readings.with_comma && !numbers.ambiguous_row) {
      numbers.ambiguous_row = row;
    }
    if (decimal_comma ? comma : point) {
      numbers.storage[row] = decimal_comma ? readings.with_comma : readings.with_point;
      numbers.percent = numbers.percent || cell.back() == '%';
    } else if (!means_missing(cell)) {
      numbers.unread.push_back(static_cast<uint32_t>(row));
    }
  }
}

Table::Typed& Table::typed(const Column& column) const {
  auto& slot = typed_[&column - columns_.data()];
  if (slot) return *slot;
  Typed& typed = *(slot = std::make_shared<Typed>());
  if (take_values(column, typed)) return typed;
  read_cells(column, options_.decimal_mark == "comma", typed);
  if (options_.decimal_mark.empty() && typed.comma_only > typed.point_only) read_cells(column, true, typed);
  if (!options_.decimal_mark.empty() || typed.point_only + typed.comma_only > 0) typed.numbers.ambiguous_row.reset();
  return typed;
}

// A column of values such as 1,200 follows the other numeric columns, if they agree.
void Table::settle_decimal_mark(const Column& column, Typed& own) const {
  bool point = false;
  bool comma = false;
  for (const Column& other : columns_) {
    const Typed& evidence = typed(other);
    if (!evidence.numbers.unread.empty() || declared_text(other)) continue;
    point = point || evidence.point_only > 0;
    comma = comma || evidence.comma_only > 0;
  }
  // A program that separates cells with commas almost always writes decimals with points.
  const bool dotted = column.text(own.numbers.ambiguous_row.value_or(0)).contains('.');
  if (!comma && dotted && reading_.separator == "comma") point = true;
  if (point == comma) return;
  if (comma) read_cells(column, true, own);
  own.numbers.ambiguous_row.reset();
}

const Numbers& Table::numbers(const Column& column) const {
  Typed& own = typed(column);
  Numbers& numbers = own.numbers;
  if (own.settled) return numbers;
  if (numbers.ambiguous_row) settle_decimal_mark(column, own);
  for (const double code : missing_numbers_) std::ranges::replace(numbers.storage, code, kMissing);
  numbers.values = numbers.storage.empty() ? column.values() : numbers.storage;
  numbers.observed = count_finite(numbers.values);
  own.settled = true;
  return numbers;
}

void Table::refuse_other_text(const Column& column, std::span<const uint32_t> used_rows) const {
  const Numbers& read = numbers(column);
  struct Tokens {
    std::map<std::string_view, size_t> counts;
    size_t first_row = SIZE_MAX;
  } limits, words;
  for (const uint32_t row : used_rows) {
    if (!std::ranges::binary_search(read.unread, row)) continue;
    Tokens& tokens = takes_limits(column) || bound_of_limit(column.text(row)).empty() ? words : limits;
    ++tokens.counts[column.text(row)];
    tokens.first_row = std::min<size_t>(tokens.first_row, row);
  }
  constexpr size_t kShown = 5;
  const auto complaint = [&](const Tokens& tokens) {
    Strings shown;
    for (const auto& [token, count] : tokens.counts) {
      if (shown.size() < kShown) shown.push_back(concat(in_quotes(token), " (", counted(count, "time"), ")"));
    }
    return concat(name_, ", column ", in_quotes(column.name()), " must hold numbers with a decimal ",
                  read.decimal_comma ? "comma" : "point", " but has ", join(shown, ", "),
                  tokens.counts.size() > kShown ? " and other text" : "", ", first at ", place(tokens.first_row), ". ");
  };
  Problems problems;
  if (!limits.counts.empty()) {
    Strings columns = options_.limit_columns;
    columns.push_back(column.name());
    problems.add({Cause::bad_cell, "input.limit_as_value", name_, {{"input.limit_as_value", columns}}},
                 complaint(limits),
                 "Read each limit as its number (--limit-as-value), or list it as missing (--missing-value).");
  }
  if (!words.counts.empty()) {
    const Strings tokens = collect(words.counts, [](const auto& entry) { return std::string(entry.first); });
    // A mend must not declare a word missing that the message does not show.
    std::vector<Mend> mends;
    if (words.counts.size() <= kShown) mends.push_back(taking_as_missing(tokens));
    const bool may_be_units = read.unread == Rows{0} && reading_.header_row > 0;
    if (may_be_units) mends.push_back(options_.skipping(name_, {lines_.front()}));
    problems.add({Cause::bad_cell, "input.missing_values", name_, mends}, complaint(words),
                 "Correct those cells, or list the words that mean missing (--missing-value).",
                 may_be_units ? " If that row holds units and is no patient, skip it (--skip-line)." : "");
  }
  problems.raise_if_any();
}

std::span<const double> Table::checked_numbers(const Column& column, std::span<const uint32_t> used_rows) const {
  const Numbers& read = numbers(column);
  const std::string where = concat(name_, ", column ", in_quotes(column.name()));
  if (declared_text(column)) {
    refuse({Cause::invalid_setting, "input.text_columns", name_}, where,
           " is needed as numbers but is set to be text (--text-column). Unset that.");
  }
  if (!read.unread.empty()) refuse_other_text(column, used_rows);
  if (read.ambiguous_row) {
    refuse({Cause::ambiguous,
            "input.decimal_mark",
            name_,
            {{"input.decimal_mark", "point"}, {"input.decimal_mark", "comma"}}},
           where, " is ambiguous: in ", in_quotes(column.text(*read.ambiguous_row)), " at ", place(*read.ambiguous_row),
           " the mark may separate decimals or thousands, and nothing else in the file ",
           "settles it. Set the decimal mark (--decimal-mark).");
  }
  return read.values;
}

void Table::note_percent(const Column& column, Notices& notices) const {
  if (!numbers(column).percent) return;
  notify(notices, TableNotice::percent_read_as_fraction, "Column ", in_quotes(column.name()),
         " has % signs, so 12% is sent as 0.12. If the model expects 12, remove the signs.");
}

std::vector<std::string_view> Table::distinct_labels(const Column& column, size_t most, size_t rows) const {
  std::set<std::string_view> seen;
  for (size_t row = 0; row < std::min(column.size(), rows) && seen.size() <= most; ++row) {
    if (const auto cell = label(column, row); !cell.empty()) seen.insert(cell);
  }
  return {seen.begin(), seen.end()};
}

Mend Table::taking_as_missing(const Strings& words) const {
  Strings missing = options_.missing_values;
  append(missing, words);
  return {"input.missing_values", missing};
}

bool Table::is_numeric(const Column& column) const {
  if (declared_text(column)) return false;
  const Numbers& read = numbers(column);
  return read.unread.empty() && read.observed > 0;
}

bool Table::is_mostly_numeric(const Column& column) const {
  return !declared_text(column) && numbers(column).observed > numbers(column).unread.size();
}

bool Table::is_missing(const Column& column, size_t row) const {
  return is_numeric(column) ? std::isnan(numbers(column).values[row]) : column.text(row).empty();
}

std::string_view Table::label(const Column& column, size_t row) const {
  return is_missing(column, row) ? "" : column.text(row);
}

}  // namespace wardcheck
