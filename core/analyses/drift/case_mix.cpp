#include "analyses/drift/case_mix.h"

namespace wardcheck {

CaseMix split_by_case_mix(const Metric& metric, const Scored& reference, const Grouping& old_groups,
                          const Scored& current, const Grouping& new_groups) {
  const std::vector<Rows> old_members = old_groups.members();
  const std::vector<Rows> new_members = new_groups.members();
  Doubles weights(reference.size());
  Rows known;
  for (size_t group = 0; group < new_members.size(); ++group) {
    const auto old = old_groups.find(new_groups.labels[group]);
    if (!old) continue;
    append(known, new_members[group]);
    for (const uint32_t row : old_members[*old])
      weights[row] = share(new_members[group].size(), old_members[*old].size());
  }
  if (known.empty()) return {};
  const auto goodness = [&](const Scored& scored, std::span<const double> by_row = {}) {
    return metric.goodness(measure_once(metric, scored, by_row));
  };
  const double reweighted = goodness(reference, weights);
  const double all = goodness(current);
  const double of_known = known.size() == current.size() ? all : goodness(subset(current, known));
  return {goodness(reference) - reweighted, reweighted - of_known, of_known - all};
}

}  // namespace wardcheck
