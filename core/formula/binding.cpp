#include "formula/binding.h"

#include <ranges>

#include "formula/tokens.h"
#include "outcomes/classes.h"
#include "table/number.h"

namespace wardcheck {
namespace {

constexpr size_t kMostSpellingsOfFlags = 20;

bool holds_flags(const Table& table, const Column& column) {
  auto labels = table.distinct_labels(column, kMostSpellingsOfFlags);
  const bool are_few = labels.size() <= kMostSpellingsOfFlags;
  std::erase_if(labels, [&](std::string_view label) { return means_missing(label) || table.is_listed_missing(label); });
  return are_few && are_flags(labels);
}

const Column& column_of_input(const Table& table, const Program& program, const Input& input, const Owner& owner) {
  if (table.find(input.name) != nullptr) return table.column(input.name, owner.setting);
  Refused absence = table.absence_of(input.name, owner.setting);
  if (program.definitions().find(input.name) != nullptr)
    absence.message += " A definition can use only those above it.";
  if (input.name == "e") absence.message += " For a power of e, write exp(…).";
  absence.message = concat(owner.name, ", ", program.flaw_at(input.spans.front(), absence.message).in_full());
  throw Refusal({absence});
}

}  // namespace

const std::string* Fills::of(std::string_view input) const {
  const auto found = std::ranges::find(by_input, fold(input), [](const auto& fill) { return fold(fill.first); });
  return found == by_input.end() ? nullptr : &found->second;
}

Rows without_value(const Doubles& values) {
  Rows lost;
  for (uint32_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) lost.push_back(i);
  }
  return lost;
}

double number_or_flag(std::string_view text) { return plain_number(as_flag(text)); }

bool holds_words(const Table& table, const Column& column) {
  return !table.is_mostly_numeric(column) && !holds_flags(table, column);
}

Binding::Binding(const Evaluator& evaluator, const Table& table, const Fills& fills, Owner owner)
    : evaluator_(&evaluator), table_(&table), owner_(std::move(owner)), texts_(evaluator.program().texts()) {
  for (size_t i = 0; i < texts_.size(); ++i) position_of_text_[texts_[i]] = i;
  Problems problems;
  for (const Input& input : evaluator.inputs()) {
    problems.attempt([&] {
      const Column& column = column_of_input(table, evaluator.program(), input, owner_);
      const Numbers& numbers = table.numbers(column);
      const bool reads_words =
          input.type == ValueType::text ||
          (!numbers.unread.empty() && (input.type == ValueType::open || holds_flags(table, column)));
      const auto is_fraction = [](double value) { return std::abs(value - std::round(value)) > 0; };
      Source& source =
          sources_.emplace_back(&input, &column, reads_words,
                                input.is_exact && !reads_words && std::ranges::none_of(numbers.values, is_fraction));
      if (input.type == ValueType::number) source.fill = fills.any_number;
      if (const std::string* fill = input.type == ValueType::open ? nullptr : fills.of(input.name))
        source.fill = value_of_word(source, *fill);
    });
  }
  problems.raise_if_any();
}

std::string_view Binding::as_tested(const Source& source, std::string_view label) const {
  const Strings& tested = source.input->tested;
  // R tests a stage as "3", where pandas may have written 3.0.
  const auto as_number =
      table_->is_numeric(*source.column) && !includes(tested, label) ? find_class(tested, label) : std::nullopt;
  if (as_number) return tested[*as_number];
  return as_model_spells(tested.empty() ? evaluator_->program().texts() : tested, label);
}

double Binding::value_of_word(const Source& source, std::string_view label) {
  if (label.empty()) return kMissing;
  if (source.input->type == ValueType::number)
    return table_->is_listed_missing(label) ? kMissing : number_or_flag(label);
  if (source.input->type == ValueType::open) {
    const bool is_gap =
        (means_missing(label) || table_->is_listed_missing(label)) && !holds_words(*table_, *source.column);
    return is_gap ? kMissing : 0;
  }
  const auto [found, is_new] = position_of_text_.try_emplace(std::string(as_tested(source, label)), texts_.size());
  if (is_new) texts_.push_back(found->first);
  return static_cast<double>(found->second);
}

void Binding::read(Source& source, const Variant& rows, size_t begin, std::span<double> values) {
  if (source.reads_words) {
    for (size_t i = 0; i < values.size(); ++i) {
      const auto [found, is_new] = source.value_of_label.try_emplace(rows.text(*source.column, begin + i));
      if (is_new) found->second = value_of_word(source, found->first);
      values[i] = found->second;
    }
  } else {
    rows.numbers(*source.column, begin, values, source.is_whole);
  }
  if (source.is_whole) std::ranges::transform(values, values.begin(), [](double value) { return std::round(value); });
  if (!std::isnan(source.fill))
    std::ranges::replace_if(values, [](double value) { return std::isnan(value); }, source.fill);
}

Evaluator::Reader Binding::reader_of(const Variant& rows) {
  return [this, &rows](size_t input, size_t begin, std::span<double> room) {
    read(sources_[input], rows, begin, room);
    return room.data();
  };
}

Evaluator::Reader Binding::reader_in_table_order(const Variant& rows) {
  return [this, &rows](size_t input, size_t begin, std::span<double> room) -> const double* {
    Source& source = sources_[input];
    const bool is_as_stored =
        !source.reads_words && !source.is_whole && std::isnan(source.fill) && !rows.alters(source.column->name());
    if (is_as_stored) return table_->numbers(*source.column).values.data() + begin;
    Variant stretch = rows;
    stretch.rows = std::make_shared<Rows>(std::from_range, std::views::iota(begin, begin + room.size()));
    read(source, stretch, 0, room);
    return room.data();
  };
}

// A cohort is in the order of its IDs, which is seldom the file's. Fetching every input in that order takes far longer
// than working out the whole table as it lies, and then picking from the answers.
Doubles Binding::evaluate(const Variant& rows) {
  const bool depends_on_position = rows.alter || !rows.far_rows.empty();
  if (depends_on_position || rows.size() < table_->size() / 4)
    return evaluator_->evaluate(rows.size(), reader_of(rows));
  Doubles values = evaluator_->evaluate(table_->size(), reader_in_table_order(rows));
  if (rows.is_whole_table()) return values;
  return gather(values, *rows.rows);
}

Binding::Loss Binding::explain(const Variant& rows, size_t position) {
  const Program& program = evaluator_->program();
  const uint32_t culprit = evaluator_->culprit(position, reader_of(rows));
  const Node& node = program.nodes()[culprit];
  if (node.op == Op::input) return {true, concat(in_quotes(node.name), " is missing")};
  if (node.op == Op::constant) return {true, concat(program.place_of(node.span).key, " gives NA")};
  Strings values;
  for (const Evaluator step(program, culprit); const Input& input : step.inputs())
    values.push_back(
        concat(in_quotes(input.name), " is ", in_quotes(rows.text(table_->column(input.name, ""), position))));
  return {false, concat(in_quotes(program.text_of(node.span)), " has no finite value, since ", join(values, " and "))};
}

void Binding::check_numbers(std::span<const uint32_t> rows, Notices& notices) const {
  Problems problems;
  for (const Source& source : sources_) {
    if (source.input->type != ValueType::number || source.reads_words) continue;
    const Column& column = *source.column;
    if (const Numbers& read = table_->numbers(column); read.observed == 0 && !read.unread.empty()) {
      const std::string_view word = column.text(read.unread.front());
      problems.add({Cause::bad_cell, owner_.setting, table_->name()}, owner_.name, " takes ", in_quotes(column.name()),
                   " as a number, but in ", table_->name(), " it holds words such as ", in_quotes(word),
                   ". Test for one in quotes, as in (", written_name(source.input->name), " == ", in_quotes(word),
                   ").");
      continue;
    }
    problems.attempt([&] { std::ignore = table_->checked_numbers(column, rows); });
    table_->note_percent(column, notices);
  }
  problems.raise_if_any();
}

void Binding::check_texts_of(const Source& source, Notices& notices) const {
  constexpr size_t kMostLabels = 100'000;
  const Strings& tested = source.input->tested;
  Strings absent = tested;
  Strings others;
  Strings respelt;
  for (const std::string_view label : table_->distinct_labels(*source.column, kMostLabels)) {
    const std::string_view spelt = as_tested(source, label);
    if (!includes(tested, spelt)) others.emplace_back(label);
    if (spelt != label) respelt.push_back(concat(in_quotes(label), " as ", in_quotes(spelt)));
    std::erase(absent, spelt);
  }
  const std::string where = concat("column ", in_quotes(source.column->name()), " of ", table_->name());
  if (absent.size() == tested.size() && !others.empty()) {
    refuse({Cause::mismatch, owner_.setting, table_->name()}, owner_.name, " tests ", where, " for ",
           quoted_list(tested), ", but its values are ", quoted_list(others),
           ". Test for one of those, or put 0 in place of a test that no one here can meet.");
  }
  // Among words, "None" is mostly a real answer.
  const auto gap = std::ranges::find_if(others, [&](const std::string& label) {
    return (means_missing(label) && fold(label) != "none") || table_->is_listed_missing(label);
  });
  if (gap != others.end()) {
    const std::string name = written_name(source.input->name);
    notify(notices, FormulaNotice::gap_taken_as_value, owner_.name, " takes ", in_quotes(*gap), " in ", where,
           " as a value that is not ", quoted_list(tested), ", and not as missing. If it means unknown, write if(",
           name, " == ", in_quotes(*gap), ", NA, …) round the test.");
  }
  if (!respelt.empty())
    notify(notices, TableNotice::category_respelt, "Labels in ", where, " are read as ", owner_.name,
           " spells them: ", join(respelt, ", "), ".");
  if (!absent.empty() && !others.empty()) {
    notify(notices, FormulaNotice::tested_value_absent, owner_.name, " tests ", where, " for ", quoted_list(absent),
           ", which no row has. Check that it is not one of ", quoted_list(others), ", spelt another way.");
  } else if (others.size() > 1) {
    // One value that is not tested for is the reference group, which every model has.
    notify(notices, FormulaNotice::values_not_tested, owner_.name, " tests ", where, " only for ", quoted_list(tested),
           ", so it treats ", quoted_list(others), " alike. Check that the paper does.");
  }
}

void Binding::check_texts(Notices& notices) const {
  Problems problems;
  for (const Source& source : sources_) {
    if (!source.input->tested.empty()) problems.attempt([&] { check_texts_of(source, notices); });
  }
  problems.raise_if_any();
}

}  // namespace wardcheck
