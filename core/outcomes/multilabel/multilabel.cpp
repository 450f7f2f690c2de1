#include "outcomes/multilabel/multilabel.h"

#include "outcomes/classification.h"

namespace wardcheck {
namespace {

constexpr Traits kTraits{.name = "multilabel",
                         .has_column_per_label = true,
                         .has_strata = false,
                         .predicts_risks = true,
                         .has_several_outputs = true,
                         .decides_by_threshold = true,
                         .takes_any_output = false};

class Multilabel final : public SeveralRisks {
 public:
  Multilabel() : SeveralRisks(kTraits) {}

  [[nodiscard]] Strings choose_labels(const OutcomeColumns& outcome, const ClassHints& /*hints*/,
                                      Notices& /*notices*/) const override {
    return collect(outcome.columns, [](const OutcomeCells& cells) { return cells.column->name(); });
  }

  [[nodiscard]] Outcome read(const OutcomeColumns& outcome, const Strings& labels, const Settings& /*settings*/,
                             Notices& /*notices*/) const override {
    const auto truth_of = [&](const OutcomeCells& cells) {
      return indicator_of(read_classes(outcome, cells, {"0", "1"}), 1);
    };
    return {this, labels, collect(outcome.columns, truth_of)};
  }

  [[nodiscard]] Rows classes(const Columns& /*truth*/, const FollowUp& /*follow_up*/) const override { return {}; }

  // The classes stored in a model are mostly each label's 0 and 1, so a list beside it names the labels. The user
  // gave the outcome's columns one by one, and so put them in order.
  [[nodiscard]] OutputMap match_outputs(const DeclaredOutputs& declared, const Strings& labels, LabelOrder order,
                                        Notices& notices) const override {
    const bool names_labels = declared.listed_classes.empty() && !counts_from_zero(declared.own_classes) &&
                              all_among(labels, declared.own_classes);
    return match_by_name(declared, names_labels ? declared.own_classes : declared.listed_classes, labels,
                         std::max(order, LabelOrder::by_name), false, notices);
  }

  [[nodiscard]] std::optional<AnswerLayout> layout(const OutputMap& outputs, size_t width) const override {
    if (width == outputs.output_of.size()) return AnswerLayout{outputs.output_of};
    if (width != 2 * outputs.output_of.size()) return std::nullopt;
    // Each label has a pair of chances, of which the second is its risk.
    return AnswerLayout{collect(outputs.output_of, [](uint32_t output) { return (2 * output) + 1; })};
  }

  [[nodiscard]] const KindMetrics& metrics() const override {
    static const Metrics kAll = risk_metrics({"macro_auroc", "micro_auroc"});
    static const KindMetrics kMetrics = with_labels(kAll, kAll);
    return kMetrics;
  }

  [[nodiscard]] Doubles losses(const Scored& scored) const override { return label_log_losses(scored); }
};

}  // namespace

const OutcomeKind& multilabel_kind() {
  static const Multilabel kKind;
  return kKind;
}

}  // namespace wardcheck
