// What the kinds with classes or labels have in common.
#pragma once

#include "outcomes/classes.h"
#include "outcomes/outcome_kind.h"

namespace wardcheck {

class Classification : public OutcomeKind {
 public:
  using OutcomeKind::OutcomeKind;

  [[nodiscard]] EventCounts count_events(const Outcome& outcome, const Rows& rows) const override;
  [[nodiscard]] std::vector<CountTable> count_tables(const Scored& scored) const override;
  [[nodiscard]] Contrast contrast(const Outcome& outcome, size_t output, double cutoff) const override;

 protected:
  // The classes that the user gave. Refuses a repeat, and a number of them that is not `enough`, which `needed` words.
  [[nodiscard]] Strings checked_labels(const Strings& given, bool enough, std::string_view needed) const;
};

// A model gives a risk for each label, and each is also measured alone, against the rest.
class SeveralRisks : public Classification {
 public:
  using Classification::Classification;

  [[nodiscard]] Strings output_names(const Strings& labels) const override { return labels; }
  [[nodiscard]] std::vector<Level> count_classes(const Outcome& outcome) const override;
  [[nodiscard]] std::string describe(const Outcome& outcome, size_t row) const override;
  [[nodiscard]] Figures figures(const Appraisal& appraisal, Notices& notices) const override;

 protected:
  // Matches the model's `names` to the labels, or failing that takes the outputs in the user's order. `confirmed` says
  // that the order then needs no notice.
  static OutputMap match_by_name(const DeclaredOutputs& declared, const Strings& names, const Strings& labels,
                                 LabelOrder order, bool confirmed, Notices& notices);
  static KindMetrics with_labels(Metrics all, Metrics key);
};

// The labels that hold for a row, in words.
template <typename Values>
std::string labels_held(const Strings& labels, const Values& columns, size_t row) {
  Strings held;
  for (size_t output = 0; output < columns.size(); ++output) {
    if (columns[output][row] == 1) held.push_back(labels[output]);
  }
  return held.empty() ? "none" : join(held, ", ");
}

}  // namespace wardcheck
