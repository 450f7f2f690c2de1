// Each metric, declared once. The bootstrap, slices, drift, gates and views all pick it up from here.
#pragma once

#include "metrics/estimator.h"

namespace wardcheck {

WARDCHECK_ENUM(Better, higher, lower, near_zero, near_one, ratio_near_one, neither)

WARDCHECK_ENUM(IntervalKind,
               stratifiable,  // a bootstrap, within outcome classes unless the study says otherwise
               bootstrap,     // a bootstrap that must not freeze the event rate
               wilson, log_ratio, wald, delong, none)

// What could be worked back from a metric's published value. The release gate goes by this.
enum class Discloses : uint8_t {
  undeclared,        // no one has said, so it is never released
  one_patient,       // it can be a single patient's value, so it is never released
  only_an_average,   // it gives counts back only where the scores take few values, as every metric does
  confusion_counts,  // true and false positives and negatives
  errors,            // where risks lie near 0 and 1, how many patients the model gets wrong
  outcome_moments,   // the outcome's mean or spread, and so its counts if it takes few values
};

// The values that a metric can take. With few events, its interval is made on a scale that has no such ends.
enum class Range : uint8_t {
  unstated,  // it keeps the percentile interval
  any,
  positive,
  small_share,  // from 0 to 1, and never near 1 in practice
  at_most_one,
  zero_to_one,
};

// Whether a metric is a mean of its values on single rows, each weighted by its denominator if it has one.
enum class Averages : uint8_t { nothing, rows, squares };

// The smallest change in a metric that is worth a warning.
struct Notable {
  enum class Unit : uint8_t { own, ratio, share_of_value, outcome_sd };
  double size = 0.02;
  Unit unit = Unit::own;
};

// One name may be declared in several families, each with its own interval and words.
enum class Measures : uint8_t { risks, values, follow_up };

struct Metric {
  std::string_view name;
  std::string_view label;
  Measures family = Measures::risks;

  Better better = Better::higher;
  IntervalKind interval = IntervalKind::bootstrap;
  Range range = Range::unstated;
  Notable notable;
  unsigned needs = 0;
  bool needs_probability = false;
  bool uses_threshold = false;
  bool rests_on_events = false;  // events are compared with each other, so few non-events do not unsettle it
  Discloses discloses = Discloses::undeclared;
  bool is_share = false;  // it is shown as a percentage
  Averages averages = Averages::nothing;
  double (*value)(const Tally&) = nullptr;
  double (*denominator)(const Tally&) = nullptr;  // of a proportion or a ratio
  std::string_view if_undefined = "undefined";
  std::string_view meaning;
  std::string_view caveat;

  // Why `value` gave kMissing.
  [[nodiscard]] std::string_view reason_undefined(const Tally& tally) const;

  // Larger is better, whatever the metric: a metric with a target is judged by its distance from it.
  [[nodiscard]] double goodness(double estimate) const;

  // The ideal value, such as 1 for O/E. kMissing if more or less is always better.
  [[nodiscard]] double target() const;
  [[nodiscard]] bool is_auroc() const { return name.contains("auroc"); }
  // Whether two models or cohorts can be judged by it.
  [[nodiscard]] bool comparable() const;
  [[nodiscard]] bool may_be_released() const {
    return discloses != Discloses::undeclared && discloses != Discloses::one_patient;
  }
};

using Metrics = std::vector<const Metric*>;

const std::vector<Metric>& all_metrics();

// A name that is not in the family is a fault of ours.
const Metric& metric_of(Measures family, std::string_view name);
Metrics metrics_of(Measures family, std::initializer_list<std::string_view> names);
inline const Metric& risk_metric(std::string_view name) { return metric_of(Measures::risks, name); }
inline Metrics risk_metrics(std::initializer_list<std::string_view> names) {
  return metrics_of(Measures::risks, names);
}
// Null if none of them has that name.
const Metric* find_metric(const Metrics& metrics, std::string_view name);

unsigned needs_of(const Metrics& metrics);

// TP/n - FP/n t/(1 - t), for a threshold t between 0 and 1 (Vickers and Elkin, Med Decis Making 2006;26:565).
double net_benefit(const Confusion& counts, double threshold);

// The metric of `scored` under `weights`, or of all its rows alike if there are none.
double measure_once(const Metric& metric, const Scored& scored, std::span<const double> weights = {});

}  // namespace wardcheck
