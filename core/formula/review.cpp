#include "formula/review.h"

#include "formula/tokens.h"
#include "metrics/describe.h"

namespace wardcheck {
namespace {

// It is asked at each key press, so a large table is judged by its first rows.
constexpr size_t kRowsReviewed = 20'000;
constexpr size_t kMostWords = 30;

void describe_column(const Table& cohort, const Column& column, ReviewedInput& input) {
  input.column = column.name();
  if (!cohort.is_mostly_numeric(column)) {
    for (const std::string_view label : cohort.distinct_labels(column, kMostWords, kRowsReviewed))
      input.words.emplace_back(label);
  } else {
    const auto values = cohort.numbers(column).values;
    const Doubles sorted = sorted_observed(values.first(std::min(values.size(), kRowsReviewed)));
    if (!sorted.empty()) input.spread = {quantile(sorted, 0.05), quantile(sorted, 0.5), quantile(sorted, 0.95)};
  }
  for (size_t row = 0; row < column.size(); ++row) input.missing += cohort.is_missing(column, row) ? 1 : 0;
}

// As a run would, for this one use of the column.
void try_column(const Program& program, const Input& use, const Table& cohort, ReviewedInput& input) {
  Notices notices;
  try {
    const Evaluator alone(program, use);
    const Binding binding(alone, cohort, {}, {"The formula"});
    binding.check_numbers(all_rows(std::min(cohort.size(), kRowsReviewed)), notices);
    binding.check_texts(notices);
  } catch (const Refusal& refusal) {
    input.problem = refusal.problems.front().message;
  }
  std::erase_if(notices, [](const Notice& notice) { return notice.code == name_of(TableNotice::category_respelt); });
  append(input.notes, collect(notices, &Notice::message));
}

}  // namespace

FormulaReview review_formula(const FormulaText& text, const Table* cohort) {
  const Formula formula(text);
  FormulaReview review{formula.flaws(), formula.flaws().empty() ? formula.unused_definitions() : Strings{}};
  for (const Column& column : cohort == nullptr ? std::span<const Column>() : cohort->columns()) {
    if (!column.unnamed()) review.columns.push_back({column.name(), written_name(column.name())});
  }
  for (const std::string& name : formula.input_names()) {
    ReviewedInput& input = review.inputs.emplace_back(name);
    const Column* const column = cohort == nullptr ? nullptr : cohort->find(name);
    if (column == nullptr) input.nearest = nearest_names(name, collect(review.columns, &ColumnName::name));
    if (column != nullptr) describe_column(*cohort, *column, input);
    for (const Input& use : formula.evaluator().inputs()) {
      if (use.name != name) continue;
      for (const Span& span : use.spans) input.places.push_back(formula.evaluator().program().place_of(span));
      for (const auto& word : use.tested) {
        if (!includes(collect(input.words, fold), fold(word))) input.tested.push_back(word);
      }
      if (column != nullptr && column->size() == cohort->size())
        try_column(formula.evaluator().program(), use, *cohort, input);
    }
  }
  for (const WorkedExample& example : review.flaws.empty() ? text.examples : std::vector<WorkedExample>{})
    review.examples.push_back(formula.work_out(example));
  return review;
}

}  // namespace wardcheck
