#include "outcomes/outcome_kind.h"

#include "outcomes/classes.h"

namespace wardcheck {

const Strings& DeclaredOutputs::classes() const {
  return own_classes.empty() || (!listed_classes.empty() && counts_from_zero(own_classes)) ? listed_classes
                                                                                           : own_classes;
}

Contrast split_at(const Doubles& values, double cutoff) {
  Contrast sides;
  for (uint32_t row = 0; row < values.size(); ++row)
    (values[row] >= cutoff ? sides.with : sides.without).push_back(row);
  return sides;
}

// An outcome of two classes can be taken as binary or as multiclass, whichever the contract says.
bool OutcomeKind::takes_model_for(const OutcomeKind& declared, const Strings& labels) const {
  return &declared == this || (labels.size() == 2 && has_strata && declared.has_strata);
}

bool OutcomeKind::makes_decisions(const Scored& scored) const {
  return !decides_by_threshold || !std::isnan(scored.thresholds.front());
}

std::vector<Flags> OutcomeKind::decide(const Columns& scores, std::span<const double> thresholds) const {
  return decides_by_threshold ? flag_by_threshold(scores, thresholds) : flag_top_class(scores);
}

Scored OutcomeKind::scored(SharedColumns truth, Columns scores, Doubles thresholds, bool probabilities,
                           FollowUp follow_up) const {
  auto flagged = decide(scores, thresholds);
  return {std::move(truth),      std::move(scores), std::move(flagged),
          std::move(thresholds), probabilities,     std::move(follow_up)};
}

Scored OutcomeKind::rescored(const Scored& before, Columns scores) const {
  return scored(before.truth, std::move(scores), before.thresholds, before.probabilities, before.follow_up);
}

}  // namespace wardcheck
