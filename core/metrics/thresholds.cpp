#include "metrics/thresholds.h"

#include <algorithm>

#include "metrics/describe.h"
#include "metrics/estimator.h"
#include "metrics/metric.h"

namespace wardcheck {

namespace {

double whole_among(double base, double count, const Confusion& counts) {
  return std::round(base * count / counts.total());
}

Workload workload_of(const Confusion& counts) {
  constexpr double kLargestBase = 1e7;
  constexpr double kEventsWorthShowing = 10;
  double base = 1000;
  const auto is_lost = [&](double count, double least) {
    return count > 0 && whole_among(base, count, counts) < least;
  };
  while (base < kLargestBase && (is_lost(counts.events(), kEventsWorthShowing) || is_lost(counts.tp, 1) ||
                                 is_lost(counts.fn, 1) || is_lost(counts.fp, 1)))
    base *= 10;
  return workload_for(counts, base);
}

}  // namespace

Workload workload_for(const Confusion& counts, double base) {
  return {base, whole_among(base, counts.flagged(), counts), whole_among(base, counts.tp, counts),
          whole_among(base, counts.fn, counts)};
}

Thresholds::Thresholds(const Scored& scored, size_t output) : probabilities_(scored.probabilities) {
  const Doubles& scores = scored.scores[output];
  const Rows order = ascending_order(scores);
  scores_ = gather(scores, order);
  counts_ = scored.estimator().counts(scored, output, order);
}

size_t Thresholds::first_at_least(double threshold) const {
  return std::ranges::lower_bound(scores_, threshold) - scores_.begin();
}

OperatingPoint Thresholds::at(double threshold) const {
  constexpr double kNear = 1e-6;
  const Confusion counts = counts_->expected_from(first_at_least(threshold));
  const Tally tally{.n = counts.total(), .threshold = probabilities_ ? threshold : kMissing, .labels = {{counts, {}}}};
  const auto metric = [&](std::string_view name) { return risk_metric(name).value(tally); };
  const Workload per_thousand = workload_for(counts, 1000);
  return {
      .threshold = threshold,
      .counts = counts,
      .sensitivity = metric("sensitivity"),
      .specificity = metric("specificity"),
      .ppv = metric("ppv"),
      .npv = metric("npv"),
      .flag_rate = metric("flag_rate"),
      .flagged_per_event_found = ratio(counts.flagged(), counts.tp),
      .net_benefit = metric("net_benefit"),
      .net_benefit_treat_all = net_benefit(counts_from(0), tally.threshold),
      .flagged_per_thousand = per_thousand.flagged,
      .found_per_thousand = per_thousand.found,
      .missed_per_thousand = per_thousand.missed,
      .workload = workload_of(counts),
      .near_threshold = first_at_least(std::nextafter(threshold + kNear, HUGE_VAL)) - first_at_least(threshold - kNear),
  };
}

double Thresholds::shortest_flagging(double score) const {
  const size_t position = first_at_least(score);
  // Below the lowest risk any threshold would do, but 0 has no net benefit.
  const double lowest = probabilities_ && score > 0 ? 0 : -HUGE_VAL;
  const double unflagged = position == 0 ? lowest : scores_[position - 1];
  double scale = 1;
  for (int decimals = 0; decimals <= std::numeric_limits<double>::digits10; ++decimals, scale *= 10) {
    // The product may round either way, so the nearest decimal is tried as well as the one below.
    for (const double digits : {std::round(score * scale), std::round(score * scale) - 1}) {
      if (digits / scale > unflagged && digits / scale <= score) return digits / scale;
    }
  }
  return score;
}

double Thresholds::for_sensitivity(double sensitivity) const {
  const auto reaches = [&](double score) {
    const Confusion counts = counts_->expected_from(first_at_least(score));
    return counts.tp >= (std::clamp(sensitivity, 0.0, 1.0) * counts.events()) - 1e-9;
  };
  // Expected counts may rise a little as the threshold does. The search still ends on one that reaches it.
  size_t low = 0;
  for (size_t high = scores_.size(); high - low > 1;) {
    const size_t middle = (low + high) / 2;
    (reaches(scores_[middle]) ? low : high) = middle;
  }
  return shortest_flagging(scores_[low]);
}

double Thresholds::for_capacity(double capacity) const {
  // 0.29 of 100 comes to just under 29.
  const size_t most = whole(std::floor((capacity * static_cast<double>(scores_.size())) + 1e-7));
  if (most >= scores_.size()) return shortest_flagging(scores_.front());
  const double highest_unflagged = scores_[scores_.size() - most - 1];
  const auto lowest_flagged = std::ranges::upper_bound(scores_, highest_unflagged);
  return lowest_flagged == scores_.end() ? std::floor(highest_unflagged) + 1 : shortest_flagging(*lowest_flagged);
}

double Thresholds::for_flag_rate(double rate) const {
  const double unflagged = (1 - std::clamp(rate, 0.0, 1.0)) * static_cast<double>(scores_.size());
  const double score = scores_[std::min(static_cast<size_t>(unflagged), scores_.size() - 1)];
  const auto [first, last] = std::ranges::equal_range(scores_, score);
  const auto miss = [&](auto position) {
    return std::abs(static_cast<double>(position - scores_.begin()) - unflagged);
  };
  return shortest_flagging(last != scores_.end() && miss(last) < miss(first) ? *last : score);
}

}  // namespace wardcheck
