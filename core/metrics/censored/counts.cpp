#include "metrics/censored/counts.h"

#include <numeric>

#include "metrics/describe.h"

namespace wardcheck {

Confusion expected_counts(const RiskSets& sets, const Doubles& weights, const Flags& flagged) {
  const auto events_and_others = [&](uint8_t side) {
    Doubles own(weights.size());
    std::ranges::transform(weights, flagged, own.begin(),
                           [side](double weight, uint8_t flag) { return weight * static_cast<int>(flag == side); });
    const double patients = std::reduce(own.begin(), own.end());
    const double events = patients * sets.risk(own);
    return std::pair{events, patients - events};
  };
  const auto [tp, fp] = events_and_others(1);
  const auto [fn, tn] = events_and_others(0);
  return {tp, fp, fn, tn};
}

CensoredCounts::CensoredCounts(FollowUp by_score)
    : follow_up_(std::move(by_score)), sets_(follow_up_), events_before_(1), others_before_(1) {
  const Doubles weights = censoring_weights(follow_up_);
  for (size_t i = 0; i < weights.size(); ++i) {
    const bool is_event = follow_up_.endings[i] == Ending::event;
    events_before_.push_back(events_before_.back() + (is_event ? weights[i] : 0));
    others_before_.push_back(others_before_.back() + (is_event ? 0 : weights[i]));
  }
}

Confusion CensoredCounts::expected_from(size_t position) const {
  return expected_counts(sets_, Doubles(sets_.size(), 1), collect(sets_.rows(), [position](uint32_t own) -> uint8_t {
                           return own >= position ? 1 : 0;
                         }));
}

Confusion CensoredCounts::weighted_from(size_t position) const {
  const double missed = events_before_[position];
  const double spared = others_before_[position];
  return {events_before_.back() - missed, others_before_.back() - spared, missed, spared};
}

ObservedRisk CensoredCounts::between(size_t begin, size_t end) const {
  const FollowUp group = follow_up_.of(std::span<const uint32_t>(all_rows(end)).subspan(begin));
  if (ends_early(group)) return {};
  const double risk = risk_by_horizon(group);
  if (risk == 0 || risk == 1) return {risk, static_cast<double>(end - begin - group.count(Ending::censored_early))};
  return {risk,
          static_cast<double>(end - begin) * risk * (1 - risk) / moments(RiskSets(group).pseudo_values()).variance};
}

}  // namespace wardcheck
