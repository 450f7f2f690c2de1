// What the kinds have in common whose model gives the risk of one event.
#pragma once

#include "outcomes/classification.h"

namespace wardcheck {

// The first label is that of no event, and the second is the event's.
class OneRisk : public Classification {
 public:
  using Classification::Classification;

  // What a kind adds to two notices.
  struct Advice {
    std::string_view on_one_class;
    std::string_view on_reversed_scores;
  };
  [[nodiscard]] virtual Advice advice() const { return {}; }

  [[nodiscard]] Strings output_names(const Strings& labels) const override { return {labels[1]}; }
  [[nodiscard]] OutputMap match_outputs(const DeclaredOutputs& declared, const Strings& labels, LabelOrder order,
                                        Notices& notices) const override;
  [[nodiscard]] std::optional<AnswerLayout> layout(const OutputMap& outputs, size_t width) const override;
  [[nodiscard]] Doubles losses(const Scored& scored) const override { return label_log_losses(scored); }
  [[nodiscard]] Figures figures(const Appraisal& appraisal, Notices& notices) const override;
  [[nodiscard]] std::vector<CountTable> count_tables(const Scored& scored) const override;
};

}  // namespace wardcheck
