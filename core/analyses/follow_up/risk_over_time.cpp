#include "analyses/follow_up/follow_up.h"

namespace wardcheck {
namespace {

constexpr size_t kRiskGroups = 4;
constexpr size_t kTimeSteps = 60;

// Five years are best read in fifths, and eighteen months in sixths.
size_t round_parts(double length) {
  for (const size_t parts : {4, 5, 6, 3}) {
    if (std::fmod(length, static_cast<double>(parts)) == 0) return parts;
  }
  return 4;
}

RiskGroup follow_group(const Scored& group, double stated_horizon) {
  const FollowUp& follow_up = group.follow_up;
  const RiskSets sets(follow_up);
  const Doubles times = gather(follow_up.times, sets.rows());
  const Doubles weights = sets.reweighted(Doubles(sets.size(), 1));
  const Moments scores = moments(group.scores.front());
  RiskGroup result{scores.min, scores.max, scores.mean};
  const double last_known = ends_early(follow_up) ? times.back() : follow_up.horizon;
  double events = 0;
  for (size_t step = 0, next = 0; step <= kTimeSteps; ++step) {
    const double time = follow_up.horizon * share(step, kTimeSteps);
    if (time > last_known) break;
    for (; next < times.size() && times[next] <= time; ++next)
      events += sets.endings()[next] == Ending::event ? weights[next] : 0;
    result.observed.push_back({stated_horizon * share(step, kTimeSteps), events / static_cast<double>(times.size())});
  }
  if (last_known == follow_up.horizon) result.observed_risk = result.observed.back().y;
  for (size_t part = 0, parts = round_parts(stated_horizon); part <= parts; ++part) {
    const double time = follow_up.horizon * static_cast<double>(part) / static_cast<double>(parts);
    result.at_risk.push_back(times.end() - std::ranges::lower_bound(times, std::min(time, follow_up.horizon)));
  }
  return result;
}

}  // namespace

RiskOverTime risk_over_time(const Scored& scored, double stated_horizon) {
  const size_t parts = round_parts(stated_horizon);
  RiskOverTime result{
      collect(all_rows(parts + 1), [&](uint32_t part) { return stated_horizon * part / static_cast<double>(parts); })};
  const Rows order = ascending_order(scored.scores.front());
  size_t begin = 0;
  for (const uint32_t end : group_ends(gather(scored.scores.front(), order), kRiskGroups)) {
    result.groups.push_back(follow_group(subset(scored, std::span(order).subspan(begin, end - begin)), stated_horizon));
    begin = end;
  }
  return result;
}

}  // namespace wardcheck
