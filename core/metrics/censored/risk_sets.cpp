#include "metrics/censored/risk_sets.h"

#include <numeric>

#include "metrics/describe.h"

namespace wardcheck {

RiskSets::RiskSets(const FollowUp& follow_up) {
  const Rows by_ending =
      ascending_order(collect(follow_up.endings, [](Ending one) { return static_cast<double>(one); }));
  rows_ = gather(by_ending, ascending_order(gather(follow_up.times, by_ending)));
  endings_ = gather(follow_up.endings, rows_);
  const Doubles times = gather(follow_up.times, rows_);
  before_horizon_ = std::ranges::lower_bound(times, follow_up.horizon) - times.begin();
  for (uint32_t i = 0; i < size(); ++i) {
    if (endings_[i] != Ending::event) continue;
    if (event_times_.empty() || times[event_times_.back().begin] != times[i]) event_times_.push_back({i, i});
    ++event_times_.back().end;
  }
}

Doubles RiskSets::by_row(const Doubles& values) const {
  Doubles placed(size());
  for (size_t i = 0; i < size(); ++i) placed[rows_[i]] = values[i];
  return placed;
}

Doubles RiskSets::reweighted(const Doubles& weights) const {
  Doubles result(size());
  double staying = std::reduce(weights.begin(), weights.end());
  double inverse = 1;
  // Endings come in no order that a processor could predict, so they are multiplied in and not branched on.
  for (size_t i = 0; i < size(); ++i) {
    const double leaving = weights[i] * static_cast<int>(endings_[i] == Ending::censored_early);
    result[i] = (weights[i] - leaving) * inverse;
    staying -= weights[i];
    if (staying > 0) inverse *= 1 + (leaving / staying);
  }
  return result;
}

double RiskSets::risk(const Doubles& weights, const Doubles& reweighted) const {
  double events = 0;
  for (const Tie& tie : event_times_) events = std::reduce(&reweighted[tie.begin], reweighted.data() + tie.end, events);
  const double risk = events == 0 ? 0 : events / std::reduce(weights.begin(), weights.end());
  // Rounding would otherwise leave a sliver of non-events where there are none.
  return risk > 1 - 1e-12 ? 1 : risk;
}

bool RiskSets::ends_early(const Doubles& weights) const {
  for (size_t i = size(); i-- > 0;) {
    if (weights[i] == 0) continue;
    if (i >= before_horizon_) return false;
    if (endings_[i] == Ending::censored_early) return true;
  }
  return false;
}

// Leaving a patient out changes only the risk sets before them, and each of those by one. So F without them is a sum
// over those before, and the risk of those after, who are as they were.
Doubles RiskSets::pseudo_values() const {
  const auto n = static_cast<double>(size());
  const auto is_event = [&](size_t i) { return endings_[i] == Ending::event ? 1.0 : 0.0; };
  const auto is_any_event = [&](size_t i) { return endings_[i] <= Ending::competing ? 1.0 : 0.0; };
  Doubles risk_from(size() + 1);
  for (size_t i = size(); i-- > 0;) {
    const auto at_risk = static_cast<double>(size() - i);
    risk_from[i] = (is_event(i) / at_risk) + ((1 - (is_any_event(i) / at_risk)) * risk_from[i + 1]);
  }
  Doubles values(size());
  double risk_before = 0;
  double surviving = 1;
  for (size_t i = 0; i < size(); ++i) {
    values[i] = (n * risk_from.front()) - ((n - 1) * (risk_before + (surviving * risk_from[i + 1])));
    const double others = std::max(static_cast<double>(size() - i - 1), 1.0);
    risk_before += surviving * is_event(i) / others;
    surviving *= 1 - (is_any_event(i) / others);
  }
  return values;
}

bool ends_early(const FollowUp& follow_up) {
  return RiskSets(follow_up).ends_early(Doubles(follow_up.times.size(), 1));
}

double risk_by_horizon(const FollowUp& follow_up) {
  return RiskSets(follow_up).risk(Doubles(follow_up.times.size(), 1));
}

Doubles censoring_weights(const FollowUp& follow_up) {
  const RiskSets sets(follow_up);
  return sets.by_row(sets.reweighted(Doubles(sets.size(), 1)));
}

}  // namespace wardcheck
