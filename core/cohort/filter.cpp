#include "cohort/filter.h"

#include <cmath>
#include <compare>

#include "table/date.h"
#include "table/number.h"

namespace wardcheck {
namespace {

struct Test {
  std::string_view column;
  std::string_view relation;
  std::string_view value;

  [[nodiscard]] bool orders() const { return relation.starts_with('<') || relation.starts_with('>'); }

  [[nodiscard]] bool passes(std::partial_ordering order) const {
    if (relation == "!=") return order != 0;
    return (order == 0 && relation.ends_with('=')) || (order < 0 && relation[0] == '<') ||
           (order > 0 && relation[0] == '>');
  }
};

std::string_view unquoted(std::string_view text) {
  text = trim(text);
  const bool quoted = text.size() >= 2 && text.front() == text.back() && (text.front() == '"' || text.front() == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

// A column's name may itself hold < or =, so the relation is the first one that leaves a column on its left.
Test parse_test(const Table& table, std::string_view text, std::string_view setting) {
  std::optional<Test> first;
  for (size_t at = 1; at < text.size(); ++at) {
    for (const std::string_view relation : {"<=", ">=", "!=", "==", "<", ">", "="}) {
      if (!text.substr(at).starts_with(relation)) continue;
      const Test test{unquoted(text.substr(0, at)), relation, unquoted(text.substr(at + relation.size()))};
      if (table.find(test.column) != nullptr) return test;
      if (!first) first = test;
      break;
    }
  }
  if (!first)
    refuse({Cause::invalid_setting, setting}, "The filter ", in_quotes(text),
           " needs a column, one of = != < <= > >=, and a value, as in age>=18.");
  return *first;
}

// Finds a second comparison inside the value, as in "ICU and age>18", which would otherwise be taken for one label.
bool holds_another_test(const Table& table, std::string_view value) {
  const std::string folded = fold(value);
  for (const std::string_view joint : {" and ", " or ", "&", "|", ",", ";"}) {
    const size_t at = folded.rfind(joint);
    if (at == std::string::npos) continue;
    const std::string_view rest = std::string_view(folded).substr(at + joint.size());
    const size_t relation = rest.find_first_of("<>=!");
    if (relation != std::string_view::npos && table.find(unquoted(rest.substr(0, relation))) != nullptr) return true;
  }
  return false;
}

// All the filters of one setting.
struct Filters {
  const Table& table;
  const Strings& tests;
  std::string_view setting;
  Notices& notices;
};

bool has_label(const Column& column, std::string_view label) {
  const std::string wanted = fold(label);
  for (size_t row = 0; row < column.size(); ++row) {
    if (fold(column.text(row)) == wanted) return true;
  }
  return false;
}

// "ward!=A,B" looks like a list, but compares with one label, which no row has.
void refuse_list(const Filters& filters, std::string_view test, const Test& parsed, const Column& column) {
  std::string listed(parsed.value);
  for (const std::string_view joint : {" or ", " OR ", " and ", " AND ", ";", "|", "(", ")"}) {
    for (size_t at = listed.find(joint); at != std::string::npos; at = listed.find(joint))
      listed.replace(at, joint.size(), ",");
  }
  Strings labels = collect(split(listed, ','), [](const std::string& label) { return std::string(unquoted(label)); });
  std::erase(labels, "");
  if (labels.size() < 2 || std::ranges::none_of(labels, [&](const auto& label) { return has_label(column, label); }))
    return;
  Strings apart = filters.tests;
  std::erase(apart, test);
  for (const auto& label : labels) apart.push_back(concat(column.name(), "!=", label));
  const bool excludes = parsed.relation == "!=";
  refuse({Cause::invalid_setting, filters.setting, "",
          excludes ? std::vector<Mend>{{std::string(filters.setting), apart}} : std::vector<Mend>{}},
         "The filter ", in_quotes(test), " lists several labels, and a filter takes one. ",
         excludes ? "Give each a filter of its own." : "To keep several, leave out each of the others with !=.");
}

void apply_filter(const Filters& filters, std::string_view test, Rows& rows, Exclusions& exclusions) {
  const Table& table = filters.table;
  const Test parsed = parse_test(table, test, filters.setting);
  const Column& column = table.column(parsed.column, filters.setting);
  const std::string reason = concat("not ", trim(test));
  const auto missing = [&](uint32_t row) { return table.label(column, row).empty(); };
  if (parsed.value.empty() && !parsed.orders()) {
    exclude(rows, exclusions, reason, [&](uint32_t row) { return missing(row) == (parsed.relation == "!="); });
    return;
  }
  const auto keep_by = [&](auto is_missing, auto order_of) {
    exclude(rows, exclusions, concat(column.name(), " is missing, so ", trim(test), " cannot be tested"), is_missing);
    exclude(rows, exclusions, reason, [&](uint32_t row) { return !parsed.passes(order_of(row)); });
  };
  // A number with a comma is not accepted, because 1,500 can be read in two ways.
  const double number = parsed.value.contains(',') ? kMissing : read_number(parsed.value).with_point;
  const auto [first_day, last_day] = read_day_or_month(parsed.value);
  constexpr size_t kDateLength = 10;
  const bool starts_with_date =
      read_unambiguous_date(parsed.value) != 0 || read_unambiguous_date(parsed.value.substr(0, kDateLength)) != 0;
  const bool several = holds_another_test(table, parsed.value) || (first_day == 0 && starts_with_date);
  if (!std::isnan(number) && (parsed.orders() || table.is_numeric(column))) {
    const auto values = table.checked_numbers(column, rows);
    keep_by([&](uint32_t row) { return std::isnan(values[row]); },
            [&](uint32_t row) { return values[row] <=> number; });
  } else if (!std::isnan(number) && table.is_mostly_numeric(column)) {
    // The column mixes numbers with text, such as 250 beside V45 or 0.0 beside <5. The text is not missing: it just
    // equals no number.
    const Numbers& read = table.numbers(column);
    keep_by([&](uint32_t row) { return std::isnan(read.values[row]) && !std::ranges::binary_search(read.unread, row); },
            [&](uint32_t row) { return read.values[row] <=> number; });
  } else if (first_day != 0 && !several) {
    std::vector<Date> dates(table.size());
    const auto read = read_dates(table, column, rows, filters.setting, filters.notices);
    for (size_t i = 0; i < rows.size(); ++i) dates[rows[i]] = read[i];
    keep_by([&](uint32_t row) { return dates[row] == 0; },
            [&](uint32_t row) { return dates[row] <=> std::clamp(dates[row], first_day, last_day); });
  } else if (several || parsed.orders() || table.is_numeric(column)) {
    refuse({Cause::invalid_setting, filters.setting}, "The filter ", in_quotes(test),
           " needs one number, or one date written as 2024-07-31, on its right. ",
           parsed.value.contains(',') ? "Write a number with no comma. " : "",
           "Give each comparison as a filter of its own.");
  } else {
    if (!has_label(column, parsed.value)) {
      refuse_list(filters, test, parsed, column);
      notify(filters.notices, FilterNotice::filter_matches_nothing, "No row of ", table.name(), " has ",
             in_quotes(parsed.value), " in column ", in_quotes(column.name()), ", so the filter ", in_quotes(test),
             " matches nothing. Check its spelling.");
    }
    const std::string wanted = fold(parsed.value);
    keep_by(missing, [&](uint32_t row) { return fold(column.text(row)) <=> wanted; });
  }
}

}  // namespace

std::vector<Level> count_untested(const Table& table, const Strings& tests, std::string_view setting) {
  std::vector<Level> untested;
  for (const auto& test : tests) {
    const Test parsed = parse_test(table, test, setting);
    const Column& column = table.column(parsed.column, setting);
    const size_t blank =
        std::ranges::count_if(all_rows(table.size()), [&](uint32_t row) { return table.label(column, row).empty(); });
    if (blank > 0 && !parsed.value.empty()) untested.push_back({column.name(), blank});
  }
  return untested;
}

void apply_filters(const Table& table, const Strings& tests, std::string_view setting, Rows& rows,
                   Exclusions& exclusions, Notices& notices) {
  Problems problems;
  for (const auto& test : tests) {
    problems.attempt([&] {
      Rows kept = rows;
      apply_filter({table, tests, setting, notices}, test, kept, exclusions);
      if (kept.empty())
        refuse({Cause::no_rows, setting, table.name()}, "No row of ", table.name(), " passes the filter ",
               in_quotes(test), ". Change or remove it.");
      rows = std::move(kept);
    });
  }
  problems.raise_if_any();
}

}  // namespace wardcheck
