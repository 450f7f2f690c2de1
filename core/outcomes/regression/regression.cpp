#include "outcomes/regression/regression.h"

#include "table/number.h"

namespace wardcheck {
namespace {

Doubles read_values(const OutcomeColumns& outcome, const OutcomeCells& cells) {
  Rows present = cells.rows;
  std::erase(present, OutcomeCells::kAbsent);
  const auto numbers = cells.table->checked_numbers(*cells.column, present);
  Doubles values;
  for (const uint32_t row : cells.rows) {
    values.push_back(row == OutcomeCells::kAbsent ? plain_number(cells.absent_value) : numbers[row]);
    if (std::isnan(values.back())) {
      refuse({Cause::bad_cell, "input.target_column", cells.table->name()}, outcome.place_of_patient(values.size() - 1),
             " has no number for its outcome in column ", in_quotes(cells.column->name()),
             ". Fill it in, or remove the row.");
    }
  }
  return values;
}

constexpr Traits kTraits{.name = "regression",
                         .has_column_per_label = false,
                         .has_strata = false,
                         .predicts_risks = false,
                         .has_several_outputs = false,
                         .decides_by_threshold = true,
                         .takes_any_output = true};

class Regression final : public OutcomeKind {
 public:
  Regression() : OutcomeKind(kTraits) {}

  [[nodiscard]] Strings choose_labels(const OutcomeColumns& outcome, const ClassHints& /*hints*/,
                                      Notices& /*notices*/) const override {
    return {outcome.columns.front().column->name()};
  }

  [[nodiscard]] Outcome read(const OutcomeColumns& outcome, const Strings& labels, const Settings& /*settings*/,
                             Notices& /*notices*/) const override {
    return {this, labels, lone_column(read_values(outcome, outcome.columns.front()))};
  }

  [[nodiscard]] Strings output_names(const Strings& labels) const override { return labels; }
  [[nodiscard]] Rows classes(const Columns& /*truth*/, const FollowUp& /*follow_up*/) const override { return {}; }
  [[nodiscard]] std::vector<Level> count_classes(const Outcome& /*outcome*/) const override { return {}; }

  [[nodiscard]] EventCounts count_events(const Outcome& /*outcome*/, const Rows& rows) const override {
    return {.fewest = static_cast<double>(rows.size())};
  }

  [[nodiscard]] std::string describe(const Outcome& outcome, size_t row) const override {
    return rounded(outcome.truth.front()[row]);
  }

  [[nodiscard]] OutputMap match_outputs(const DeclaredOutputs& declared, const Strings& /*labels*/,
                                        LabelOrder /*order*/, Notices& /*notices*/) const override {
    if (!declared.own_classes.empty()) {
      refuse({Cause::mismatch, "input.task_type"}, declared.model,
             " is a classification model, or has several outputs, but the task is regression. Change the task "
             "(--task), or name one output in a contract (--contract).");
    }
    return {{0}};
  }

  [[nodiscard]] std::optional<AnswerLayout> layout(const OutputMap& /*outputs*/, size_t width) const override {
    return width == 1 ? std::optional(AnswerLayout{{0}}) : std::nullopt;
  }

  [[nodiscard]] const KindMetrics& metrics() const override {
    static const Metrics kAll = metrics_of(Measures::values, {"rmse", "mae", "r2", "mean_error", "calibration_slope"});
    static const KindMetrics kMetrics{.all = kAll,
                                      .key = kAll,
                                      .skill = &metric_of(Measures::values, "r2"),
                                      .calibration = &metric_of(Measures::values, "mean_error"),
                                      .under_blackout = metrics_of(Measures::values, {"r2", "rmse"})};
    return kMetrics;
  }

  [[nodiscard]] Doubles losses(const Scored& scored) const override { return absolute_errors(scored); }

  [[nodiscard]] Figures figures(const Appraisal& appraisal, Notices& /*notices*/) const override {
    return {.value_curves = value_curves(appraisal.scored)};
  }

  [[nodiscard]] Contrast contrast(const Outcome& outcome, size_t output, double cutoff) const override {
    return split_at(outcome.truth[output], cutoff);
  }

  [[nodiscard]] std::vector<CountTable> count_tables(const Scored& scored) const override {
    const Doubles& truth = scored.truth.front();
    const Doubles& scores = scored.scores.front();
    return {
        {Count::outcome_value, [&](uint32_t row) { return std::pair{truth[row], 0.0}; }, {&truth}},
        {Count::score_by_outcome, [&](uint32_t row) { return std::pair{truth[row], scores[row]}; }, {&truth, &scores}}};
  }
};

}  // namespace

const OutcomeKind& regression_kind() {
  static const Regression kKind;
  return kKind;
}

}  // namespace wardcheck
