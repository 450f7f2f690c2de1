#include "uncertainty/few_events.h"

namespace wardcheck {
namespace {

constexpr double kManyEvents = 100;

double units_where(const Doubles& truth, const FollowUp& follow_up, bool is_event,
                   std::span<const uint32_t> cluster_of) {
  Flags seen(cluster_of.empty() ? truth.size() : std::ranges::max(cluster_of) + 1);
  for (uint32_t row = 0; row < truth.size(); ++row) {
    if ((truth[row] == 1) == is_event && !follow_up.is_censored(row))
      seen[cluster_of.empty() ? row : cluster_of[row]] = 1;
  }
  return static_cast<double>(std::ranges::count(seen, 1));
}

}  // namespace

Support class_sizes(const Scored& scored, bool has_classes, std::span<const uint32_t> cluster_of) {
  if (!has_classes) {
    const double units = units_where(Doubles(scored.size(), 1), {}, true, cluster_of);
    return {.fewest = units, .others = units, .of_measurements = true};
  }
  double labels = 0;
  double per_fewest = 0;
  double per_others = 0;
  double most = 0;
  double events = 0;
  for (const Doubles& truth : scored.truth) {
    events = units_where(truth, scored.follow_up, true, cluster_of);
    const auto [fewest, others] =
        std::ranges::minmax({events, units_where(truth, scored.follow_up, false, cluster_of)});
    most = std::max(most, others);
    if (fewest == 0) continue;
    ++labels;
    per_fewest += 1 / fewest;
    per_others += 1 / others;
  }
  if (labels == 0) return {.fewest = 0, .others = most, .events = events};
  return {.fewest = std::round(labels / per_fewest), .others = std::round(labels / per_others), .events = events};
}

size_t degrees_of_freedom(double events) {
  // Beyond this, Student's distribution is as good as normal, and its series only takes longer.
  constexpr double kMost = 2000;
  return whole(std::clamp(1.5 * (events - 1), 0.0, kMost));
}

std::optional<MadeInterval> interval_for_few_events(double point, double standard_error, const Support& support,
                                                    double level) {
  if (support.metric == nullptr || support.fewest >= kManyEvents) return std::nullopt;
  const size_t degrees = degrees_of_freedom(support.fewest);
  // The resamples cannot show how much one lone event might differ from the next.
  if (degrees == 0 && support.metric->is_auroc()) return interval_without_variation(point, support, level);
  const double half = student_critical(level, std::max<size_t>(degrees, 1)) * standard_error;
  switch (support.metric->range) {
    case Range::unstated:
      return std::nullopt;
    case Range::any:
      return MadeInterval{{point - half, point + half}, "bootstrap_t"};
    case Range::positive:
    case Range::small_share: {
      const double factor = std::exp(half / point);
      const double most = support.metric->range == Range::positive ? HUGE_VAL : 1;
      return MadeInterval{{point / factor, std::min(point * factor, most)}, "log_bootstrap_t"};
    }
    case Range::at_most_one: {
      const double factor = std::exp(half / (1 - point));
      return MadeInterval{{1 - ((1 - point) * factor), 1 - ((1 - point) / factor)}, "log_bootstrap_t"};
    }
    case Range::zero_to_one: {
      if (point == 0 || point == 1) return interval_without_variation(point, support, level);
      const double reach = half / (point * (1 - point));
      return MadeInterval{{expit(logit(point) - reach), expit(logit(point) + reach)}, "logit_bootstrap_t"};
    }
  }
  std::unreachable();
}

std::optional<MadeInterval> interval_without_variation(double point, const Support& support, double level) {
  const Metric* const metric = support.metric;
  if (metric == nullptr || metric->interval == IntervalKind::delong) return std::nullopt;
  if (metric->is_auroc()) return MadeInterval{newcombe(point, support.fewest, support.others, level), "newcombe"};
  if (metric->range == Range::positive && point == 0)
    return MadeInterval{with_no_events(support.denominator, level), "exact_poisson"};
  if (!metric->is_share && metric->range != Range::zero_to_one) return std::nullopt;
  // A patient's rows may all be alike, so they count as no more than one trial.
  return MadeInterval{wilson(point, std::min(support.denominator, support.fewest + support.others), level), "wilson"};
}

}  // namespace wardcheck
