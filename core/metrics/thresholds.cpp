#include "metrics/thresholds.h"

#include <algorithm>

#include "metrics/describe.h"
#include "metrics/metric.h"

namespace wardcheck {

Thresholds::Thresholds(std::span<const double> truth, std::span<const double> scores, bool probabilities)
    : events_before_{0}, probabilities_(probabilities) {
  const Rows order = ascending_order(scores);
  scores_ = gather(scores, order);
  for (const uint32_t row : order) events_before_.push_back(events_before_.back() + (truth[row] == 1 ? 1 : 0));
}

size_t Thresholds::first_at_least(double threshold) const {
  return std::ranges::lower_bound(scores_, threshold) - scores_.begin();
}

Confusion Thresholds::counts_from(size_t position) const {
  const double missed = events_before_[position];
  const double found = events_before_.back() - missed;
  return {found, static_cast<double>(scores_.size() - position) - found, missed,
          static_cast<double>(position) - missed};
}

OperatingPoint Thresholds::at(double threshold) const {
  constexpr double kNear = 1e-6;
  const Confusion counts = counts_from(first_at_least(threshold));
  const Tally tally{.n = counts.total(), .threshold = probabilities_ ? threshold : kMissing, .labels = {{counts, {}}}};
  const auto metric = [&](std::string_view name) { return risk_metric(name).value(tally); };
  const auto per_thousand = [&](double count) { return std::round(1000 * count / tally.n); };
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
      .flagged_per_thousand = per_thousand(counts.flagged()),
      .found_per_thousand = per_thousand(counts.tp),
      .missed_per_thousand = per_thousand(counts.fn),
      .near_threshold = first_at_least(std::nextafter(threshold + kNear, HUGE_VAL)) - first_at_least(threshold - kNear),
  };
}

double Thresholds::for_sensitivity(double sensitivity) const {
  const double events = events_before_.back();
  const double may_miss = events - std::ceil((std::clamp(sensitivity, 0.0, 1.0) * events) - 1e-9);
  const size_t position = std::ranges::upper_bound(events_before_, may_miss) - events_before_.begin() - 1;
  return scores_[std::min(position, scores_.size() - 1)];
}

double Thresholds::for_flag_rate(double rate) const {
  const double unflagged = (1 - std::clamp(rate, 0.0, 1.0)) * static_cast<double>(scores_.size());
  const double score = scores_[std::min(static_cast<size_t>(unflagged), scores_.size() - 1)];
  const auto [first, last] = std::ranges::equal_range(scores_, score);
  const auto miss = [&](auto position) {
    return std::abs(static_cast<double>(position - scores_.begin()) - unflagged);
  };
  return last != scores_.end() && miss(last) < miss(first) ? *last : score;
}

}  // namespace wardcheck
