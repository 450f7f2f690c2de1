#include "outcomes/binary/binary.h"

#include "outcomes/classification.h"
#include "table/number.h"

namespace wardcheck {
namespace {

std::vector<Mend> either_order(const Strings& values) {
  if (values.size() != 2) return {};
  return {{std::string(kLabelsSetting), values}, {std::string(kLabelsSetting), Strings{values[1], values[0]}}};
}

Strings guess_labels(const OutcomeCells& cells, const ClassHints& hints, Notices& notices) {
  const Strings values = distinct_outcomes(cells, 10);
  for (Strings pair : {Strings{"0", "1"}, Strings{"n", "y"}, Strings{"negative", "positive"}}) {
    if (!all_among(values, pair)) continue;
    for (const auto& value : values) pair[find_class(pair, value).value_or(0)] = value;
    return pair;
  }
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

void note_oddities(const Appraisal& appraisal, Notices& notices) {
  const Estimate* const auroc = appraisal.metrics.find("auroc");
  if (auroc != nullptr && auroc->status == "one_class") {
    notify(notices, OutcomeNotice::one_class, "Every patient of ", appraisal.file,
           " has the same outcome, so there is no AUROC. ",
           "Check the outcome column (--target) and any filter, or use a cohort with both outcomes.");
  }
  if (auroc != nullptr && auroc->estimate < 0.5) {
    notify(notices, OutcomeNotice::auroc_below_chance, appraisal.model,
           " has an AUROC below 0.5: it scores patients with the outcome lower. ",
           "Check which class is positive (--class-labels).");
  }
  const Doubles& scores = appraisal.scored.scores.front();
  if (moments(scores).constant())
    notify(notices, OutcomeNotice::constant_scores, appraisal.model, " gives every patient the same score.");
  const auto certain = static_cast<size_t>(std::ranges::count(scores, 0.0) + std::ranges::count(scores, 1.0));
  if (certain > 0 && appraisal.scored.probabilities) {
    notify(notices, OutcomeNotice::risks_clipped, appraisal.model, " gives ", counted(certain, "risk"),
           " of exactly 0 or 1. For the calibration slope, intercept and curve alone, they are moved in by 1e-8.");
  }
  // Chance hardly ever brings O/E this near. Only made-up rows give exactly 1.
  const Estimate* const oe_ratio = appraisal.metrics.find("oe_ratio");
  if (const double gap = oe_ratio == nullptr ? kMissing : std::abs(oe_ratio->estimate - 1); gap > 1e-12 && gap < 5e-6) {
    notify(notices, OutcomeNotice::fitted_here, appraisal.model,
           " has an O/E ratio of 1 to five decimals, as it would if it had been fitted or updated on the patients of ",
           appraisal.file, ". If so, its calibration here shows nothing. Check it on other patients.");
  }
}

constexpr Traits kTraits{.name = "binary",
                         .alias = "classification",
                         .has_column_per_label = false,
                         .has_strata = true,
                         .predicts_risks = true,
                         .has_several_outputs = false,
                         .decides_by_threshold = true};

class Binary final : public Classification {
 public:
  Binary() : Classification(kTraits) {}

  [[nodiscard]] Strings choose_labels(const OutcomeColumns& outcome, const ClassHints& hints,
                                      Notices& notices) const override {
    return hints.given.empty() ? guess_labels(outcome.columns.front(), hints, notices)
                               : checked_labels(hints.given, hints.given.size() == 2, "two");
  }

  [[nodiscard]] Columns read_truth(const OutcomeColumns& outcome, const Strings& labels) const override {
    return lone_column(indicator_of(read_classes(outcome, outcome.columns.front(), labels), 1));
  }

  [[nodiscard]] Strings output_names(const Strings& labels) const override { return {labels.back()}; }

  [[nodiscard]] Rows strata(const Columns& truth) const override {
    return {truth.front().begin(), truth.front().end()};
  }

  [[nodiscard]] std::vector<Level> count_classes(const Outcome& outcome) const override {
    const auto events = static_cast<size_t>(std::ranges::count(outcome.truth.front(), 1.0));
    return {{outcome.labels[0], outcome.truth.front().size() - events}, {outcome.labels[1], events}};
  }

  [[nodiscard]] std::string describe(const Outcome& outcome, size_t row) const override {
    return outcome.labels[outcome.truth.front()[row] == 1 ? 1 : 0];
  }

  [[nodiscard]] OutputMap match_outputs(const DeclaredOutputs& declared, const Strings& labels, LabelOrder /*order*/,
                                        Notices& notices) const override {
    const Strings& names = declared.classes();
    const std::optional<uint32_t> index = declared.positive_index;
    Rows by_name = positions_by_name(names, labels);
    // One shared word settles both classes. A shared number does not, since 1 is the event beside 0 but seldom
    // beside 2.
    if (by_name.size() == 1 && names.size() == 2 && !index && std::isnan(plain_number(class_key(names[by_name[0]])))) {
      const uint32_t positive = find_class(names, labels[1]) ? by_name[0] : 1 - by_name[0];
      by_name = {1 - positive, positive};
    }
    if (by_name.size() == 2 && names.size() == 2 && (!index || !counts_from_zero(names)))
      return {{by_name[1]}, by_name[1] == 0};
    if (!index && names.size() == 2 && !counts_from_zero(names)) {
      notify(notices, OutcomeNotice::positive_output_assumed, declared.model, "'s classes ", quoted_list(names),
             " are not the outcome's, so its second, ", in_quotes(names[1]),
             ", is taken as the event. If that is wrong, set the positive output (--positive-class-index) to 0.");
    }
    return {{index.value_or(1)}};
  }

  [[nodiscard]] std::optional<AnswerLayout> layout(const OutputMap& outputs, size_t width) const override {
    if (width == 1) return AnswerLayout{.positions = {0}, .inverted = outputs.lone_output_is_negative};
    if (width == 2) return AnswerLayout{.positions = outputs.output_of, .sums_to_one = true};
    return std::nullopt;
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
        .at_threshold = risk_metrics({"sensitivity", "flag_rate"})};
    return kMetrics;
  }

  [[nodiscard]] Doubles losses(const Scored& scored) const override { return label_log_losses(scored); }

  [[nodiscard]] Figures figures(const Appraisal& appraisal, Notices& notices) const override {
    note_oddities(appraisal, notices);
    const Scored& scored = appraisal.scored;
    const Thresholds thresholds(scored.truth.front(), scored.scores.front(), scored.probabilities);
    Figures figures{.at_threshold = thresholds.at(scored.thresholds.front()),
                    .risk_curves = {risk_curves(scored, thresholds, appraisal.cluster_of, appraisal.level)}};
    figures.risk_curves.front().label = appraisal.output_names.front();
    if (const Estimate* auroc = appraisal.metrics.find("auroc"))
      figures.sample_size = sample_size(scored, auroc->estimate, appraisal.independent_rows);
    return figures;
  }

  // Where risks lie near 0 and 1, the sum of squared errors counts the patients on the wrong side of one half, whatever
  // the threshold is.
  [[nodiscard]] std::vector<CountTable> count_tables(const Scored& scored) const override {
    std::vector<CountTable> tables = Classification::count_tables(scored);
    if (!scored.probabilities) return tables;
    const Doubles& truth = scored.truth.front();
    const Doubles& risks = scored.scores.front();
    const auto blur = [&](uint32_t row) {
      return std::abs(std::pow(truth[row] - risks[row], 2) - std::abs(truth[row] - std::round(risks[row])));
    };
    tables.push_back({.count = Count::rounded_risk,
                      .cell_of = [&](uint32_t row) { return std::pair{truth[row], std::round(risks[row])}; },
                      .blur = collect(all_rows(scored.size()), blur)});
    return tables;
  }

  [[nodiscard]] std::optional<NetGains> net_gains(const Scored& scored) const override {
    const double threshold = scored.thresholds.front();
    if (!scored.probabilities || threshold <= 0 || threshold >= 1) return std::nullopt;
    const Doubles& truth = scored.truth.front();
    const auto if_treated = [&](double outcome) { return net_benefit({.tp = outcome, .fp = 1 - outcome}, threshold); };
    const double treat_all = if_treated(moments(truth).mean);
    Doubles gains(truth.size());
    for (size_t row = 0; row < gains.size(); ++row) {
      gains[row] = (scored.flagged.front()[row] - (treat_all > 0 ? 1 : 0)) * if_treated(truth[row]);
    }
    return NetGains{treat_all, std::move(gains)};
  }
};

}  // namespace

const OutcomeKind& binary_kind() {
  static const Binary kKind;
  return kKind;
}

}  // namespace wardcheck
