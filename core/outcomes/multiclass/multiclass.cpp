#include "outcomes/multiclass/multiclass.h"

#include "base/limits.h"
#include "outcomes/classification.h"

namespace wardcheck {
namespace {

Strings counting_labels(size_t count) {
  Strings labels;
  for (size_t i = 0; i < count; ++i) labels.push_back(concat(i));
  return labels;
}

Strings guess_labels(const OutcomeCells& cells, const ClassHints& hints, Notices& notices) {
  Strings values = distinct_outcomes(cells, limits::kClasses);
  if (hints.any_order && hints.of_models.empty()) return values;
  for (const Strings& classes : hints.of_models) {
    if (all_among(values, classes)) return classes;
  }
  if (Strings named = classes_named_by(hints.score_columns, values); !named.empty()) return named;
  if (Strings counting = counting_labels(std::max(values.size(), hints.score_columns.size()));
      hints.of_models.empty() && values.size() <= limits::kClasses && all_among(values, counting)) {
    notify(notices, OutcomeNotice::class_order_assumed,
           "The scores are taken to be for classes 0, 1, 2 and so on, in that order. ",
           "If that is wrong, set the classes (--class-labels).");
    return counting;
  }
  refuse({Cause::ambiguous, kLabelsSetting, cells.table->name()}, cells.place(), " has the classes ",
         quoted_outcomes(cells),
         hints.of_models.empty() ? "" : concat(", but the model has ", quoted_list(hints.of_models.front())),
         ". Give the classes (--class-labels) in the order of the scores.");
}

Columns confusion_matrix(const Scored& multiclass) {
  Columns counts(multiclass.labels(), Doubles(multiclass.labels()));
  for (size_t row = 0; row < multiclass.size(); ++row) {
    const auto truth = std::ranges::find_if(multiclass.truth, [&](const Doubles& is) { return is[row] == 1; });
    const auto decided = std::ranges::find_if(multiclass.flagged, [&](const Flags& is) { return is[row] == 1; });
    ++counts[truth - multiclass.truth.begin()][decided - multiclass.flagged.begin()];
  }
  return counts;
}

constexpr Traits kTraits{.name = "multiclass",
                         .has_column_per_label = false,
                         .has_strata = true,
                         .predicts_risks = true,
                         .has_several_outputs = true,
                         .decides_by_threshold = false,
                         .takes_any_output = false};

class Multiclass final : public SeveralRisks {
 public:
  Multiclass() : SeveralRisks(kTraits) {}

  [[nodiscard]] Strings choose_labels(const OutcomeColumns& outcome, const ClassHints& hints,
                                      Notices& notices) const override {
    return hints.given.empty() ? guess_labels(outcome.columns.front(), hints, notices)
                               : checked_labels(hints.given, hints.given.size() >= 2, "two or more");
  }

  [[nodiscard]] Outcome read(const OutcomeColumns& outcome, const Strings& labels, const Settings& /*settings*/,
                             Notices& /*notices*/) const override {
    const Rows class_of = read_classes(outcome, outcome.columns.front(), labels);
    return {this, labels,
            collect(all_rows(labels.size()), [&](uint32_t label) { return indicator_of(class_of, label); })};
  }

  [[nodiscard]] Rows classes(const Columns& truth, const FollowUp& /*follow_up*/) const override {
    Rows class_of(truth.front().size());
    for (uint32_t label = 0; label < truth.size(); ++label) {
      for (size_t row = 0; row < class_of.size(); ++row) {
        if (truth[label][row] == 1) class_of[row] = label;
      }
    }
    return class_of;
  }

  [[nodiscard]] OutputMap match_outputs(const DeclaredOutputs& declared, const Strings& labels, LabelOrder order,
                                        Notices& notices) const override {
    return match_by_name(declared, declared.classes(), labels, order, counts_from_zero(declared.classes()), notices);
  }

  [[nodiscard]] std::optional<AnswerLayout> layout(const OutputMap& outputs, size_t width) const override {
    if (width != outputs.output_of.size()) return std::nullopt;
    return AnswerLayout{.positions = outputs.output_of, .sums_to_one = true};
  }

  [[nodiscard]] const KindMetrics& metrics() const override {
    static const KindMetrics kMetrics =
        with_labels(risk_metrics({"macro_auroc_ovr", "micro_auroc", "log_loss", "accuracy", "macro_f1", "weighted_f1"}),
                    risk_metrics({"macro_auroc_ovr", "micro_auroc", "accuracy"}));
    return kMetrics;
  }

  [[nodiscard]] Doubles losses(const Scored& scored) const override { return class_log_losses(scored); }

  [[nodiscard]] Figures figures(const Appraisal& appraisal, Notices& notices) const override {
    Figures figures = SeveralRisks::figures(appraisal, notices);
    figures.confusion = confusion_matrix(appraisal.scored);
    return figures;
  }
};

}  // namespace

const OutcomeKind& multiclass_kind() {
  static const Multiclass kKind;
  return kKind;
}

}  // namespace wardcheck
