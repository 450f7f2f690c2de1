#include "outcomes/binary/binary.h"

#include "outcomes/one_risk.h"

namespace wardcheck {
namespace {

std::vector<Mend> either_order(const Strings& values) {
  if (values.size() != 2) return {};
  return {{std::string(kLabelsSetting), values}, {std::string(kLabelsSetting), Strings{values[1], values[0]}}};
}

Strings guess_labels(const OutcomeCells& cells, const ClassHints& hints, Notices& notices) {
  const Strings values = distinct_outcomes(cells, 10);
  if (Strings pair = spelt_as_in(values, {{"0", "1"}, {"n", "y"}, {"negative", "positive"}}); !pair.empty())
    return pair;
  for (const Strings& classes : hints.of_models) {
    if (classes.size() != 2 || !all_among(values, classes)) continue;
    notify(notices, OutcomeNotice::positive_class_assumed, in_quotes(classes[1]),
           " is taken as the event, because the model lists it second. ",
           "If that is wrong, set the classes (--class-labels).");
    return classes;
  }
  if (values.size() > 2) {
    // Going on with 0 and 1 gives a better refusal, which names the first stray value and its line.
    if (find_class(values, "0") && find_class(values, "1")) return {"0", "1"};
    refuse({Cause::bad_cell, "input.target_column", cells.table->name()}, cells.place(), " has the values ",
           quoted_outcomes(cells),
           ", but a binary outcome has two. Check that it is the outcome column (--target); if so, correct the others "
           "or change the task (--task).");
  }
  refuse({Cause::ambiguous, kLabelsSetting, cells.table->name(), either_order(values)}, cells.place(), " has ",
         quoted_list(values), ", and it is unclear which class is positive. ",
         "If it is the outcome column (--target), give the classes (--class-labels): negative first, then positive.");
}

constexpr Traits kTraits{.name = "binary",
                         .alias = "classification",
                         .has_column_per_label = false,
                         .has_strata = true,
                         .predicts_risks = true,
                         .has_several_outputs = false,
                         .decides_by_threshold = true,
                         .takes_any_output = false};

class Binary final : public OneRisk {
 public:
  Binary() : OneRisk(kTraits) {}

  [[nodiscard]] Strings choose_labels(const OutcomeColumns& outcome, const ClassHints& hints,
                                      Notices& notices) const override {
    return hints.given.empty() ? guess_labels(outcome.columns.front(), hints, notices)
                               : checked_labels(hints.given, hints.given.size() == 2, "two");
  }

  [[nodiscard]] Outcome read(const OutcomeColumns& outcome, const Strings& labels, const Settings& /*settings*/,
                             Notices& /*notices*/) const override {
    return {this, labels, lone_column(indicator_of(read_classes(outcome, outcome.columns.front(), labels), 1))};
  }

  [[nodiscard]] Rows classes(const Columns& truth, const FollowUp& /*follow_up*/) const override {
    return {truth.front().begin(), truth.front().end()};
  }

  [[nodiscard]] std::vector<Level> count_classes(const Outcome& outcome) const override {
    const auto events = static_cast<size_t>(std::ranges::count(outcome.truth.front(), 1.0));
    return {{outcome.labels[0], outcome.truth.front().size() - events}, {outcome.labels[1], events}};
  }

  [[nodiscard]] std::string describe(const Outcome& outcome, size_t row) const override {
    return outcome.labels[outcome.truth.front()[row] == 1 ? 1 : 0];
  }

  [[nodiscard]] const KindMetrics& metrics() const override {
    static const KindMetrics kMetrics{
        .all = risk_metrics({"auroc",
                             "auroc_delong",
                             "average_precision",
                             "oe_ratio",
                             "calibration_intercept",
                             "calibration_slope",
                             "ici",
                             "e50",
                             "e90",
                             "emax",
                             "brier",
                             "scaled_brier",
                             "log_loss",
                             "sensitivity",
                             "specificity",
                             "ppv",
                             "npv",
                             "flag_rate",
                             "net_benefit",
                             "accuracy",
                             "f1"}),
        .key = risk_metrics({"auroc", "oe_ratio", "calibration_slope", "sensitivity", "ppv", "net_benefit"}),
        .skill = &risk_metric("auroc"),
        .calibration = &risk_metric("oe_ratio"),
        .at_threshold = risk_metrics({"sensitivity", "flag_rate"}),
        .observed = &risk_metric("observed_risk")};
    return kMetrics;
  }

  [[nodiscard]] Figures figures(const Appraisal& appraisal, Notices& notices) const override {
    Figures figures = OneRisk::figures(appraisal, notices);
    if (const Estimate* auroc = appraisal.metrics.find("auroc"); auroc != nullptr && appraisal.independent_rows)
      figures.sample_size = sample_size(appraisal.scored, auroc->estimate, *appraisal.independent_rows);
    return figures;
  }
};

}  // namespace

const OutcomeKind& binary_kind() {
  static const Binary kKind;
  return kKind;
}

}  // namespace wardcheck
