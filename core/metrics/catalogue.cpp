// The table of metrics. Each kind of outcome picks its own from it, by name.
#include "metrics/censored/catalogue.h"

namespace wardcheck {
namespace {

using T = const Tally&;

const LabelTally& only(T tally) { return tally.labels.front(); }
// Dividing by the sum of the classes, and not by n, gives exactly 1 when there are no non-events, however weights
// round.
double event_rate(T tally) { return only(tally).events() / (only(tally).events() + only(tally).fp + only(tally).tn); }
double f1(const Confusion& c) { return c.tp == 0 ? 0 : 2 * c.tp / ((2 * c.tp) + c.fp + c.fn); }

double macro_auroc(T tally) {
  double sum = 0;
  double defined = 0;
  for (const LabelTally& label : tally.labels) {
    if (std::isnan(label.ranks.auroc)) continue;
    sum += label.ranks.auroc;
    ++defined;
  }
  return ratio(sum, defined);
}

double accuracy(T tally) {
  double correct = tally.labels.size() == 1 ? only(tally).tn : 0;
  for (const LabelTally& label : tally.labels) correct += label.tp;
  return ratio(correct, tally.n);
}

double mean_f1(T tally, bool by_size) {
  double sum = 0;
  for (const LabelTally& label : tally.labels) sum += f1(label) * (by_size ? label.events() : 1);
  return tally.n == 0 ? kMissing : sum / (by_size ? tally.n : static_cast<double>(tally.labels.size()));
}

constexpr std::string_view kRankingOnly =
    "It measures ranking alone, and falls when patients are more alike, even if the model is as good.";
constexpr std::string_view kFrozenRate =
    "It depends on how common each outcome is, and a stratified interval holds that fixed.";
constexpr std::string_view kFromCurve = "It rests on the smooth curve, which is unsteady with few events.";
constexpr std::string_view kMovesWithRate =
    "It changes with the event rate, so it does not carry over to other cohorts.";

constexpr Notable kFivePoints{0.05};
constexpr Notable kOneTenth{0.1};
constexpr Notable kTwentiethOfIt{0.05, Notable::Unit::share_of_value};

Metric discrimination(std::string_view name, std::string_view label, std::string_view meaning) {
  return {.name = name,
          .label = label,
          .interval = IntervalKind::stratifiable,
          .range = Range::zero_to_one,
          .needs = needs::kRanks,
          .discloses = Discloses::only_an_average,
          .value = macro_auroc,
          .if_undefined = "one_class",
          .meaning = meaning,
          .caveat = kRankingOnly};
}

Metric gap(std::string_view name, std::string_view label, double (*value)(T), std::string_view meaning) {
  return {.name = name,
          .label = label,
          .better = Better::lower,
          .interval = IntervalKind::none,
          .needs = needs::kSmooth,
          .needs_probability = true,
          .discloses = Discloses::one_patient,
          .value = value,
          .meaning = meaning,
          .caveat = kFromCurve};
}

template <double Confusion::* Part, double Confusion::* Rest>
Metric proportion(std::string_view name, std::string_view label, std::string_view if_undefined,
                  std::string_view meaning, std::string_view caveat) {
  return {.name = name,
          .label = label,
          .interval = IntervalKind::wilson,
          .notable = kFivePoints,
          .uses_threshold = true,
          .discloses = Discloses::confusion_counts,
          .is_share = true,
          .averages = Averages::rows,
          .value = [](T t) { return ratio(only(t).*Part, only(t).*Part + only(t).*Rest); },
          .denominator = [](T t) { return only(t).*Part + only(t).*Rest; },
          .if_undefined = if_undefined,
          .meaning = meaning,
          .caveat = caveat};
}

std::vector<Metric> ranking_metrics() {
  return {
      discrimination("auroc", "AUROC",
                     "The chance that a patient with the outcome scores higher than one without, ties counting half. "
                     "0.5 is a coin toss."),
      {.name = "auroc_delong",
       .label = "AUROC (DeLong)",
       .interval = IntervalKind::delong,
       .needs = needs::kRanks,
       .discloses = Discloses::only_an_average,
       .value = macro_auroc,
       .if_undefined = "one_class",
       .meaning = "The same AUROC, with DeLong's interval in place of the bootstrap's.",
       .caveat = "The interval is symmetric, so it is poor near 1, and it assumes one row per patient."},
      discrimination("macro_auroc_ovr", "Macro AUROC",
                     "Each class's AUROC against all the others, averaged over the classes that have one."),
      discrimination("macro_auroc", "Macro AUROC", "Each label's own AUROC, averaged over the labels that have one."),
      {.name = "micro_auroc",
       .label = "Micro AUROC",
       .interval = IntervalKind::stratifiable,
       .range = Range::zero_to_one,
       .needs = needs::kMicro,
       .discloses = Discloses::only_an_average,
       .value = [](T t) { return t.micro_auroc; },
       .if_undefined = "one_class",
       .meaning = "One AUROC over every pairing of a patient and a label.",
       .caveat = "Common labels dominate it, and merely knowing which labels are common raises it."},
      {.name = "average_precision",
       .label = "Average precision",
       .range = Range::zero_to_one,
       .needs = needs::kPrecision,
       .discloses = Discloses::only_an_average,
       .value = [](T t) { return only(t).ranks.average_precision; },
       .denominator = [](T t) { return only(t).events(); },
       .if_undefined = "no_events",
       .meaning = "The PPV averaged over every level of sensitivity. A useless score gets the event rate.",
       .caveat = kMovesWithRate},
  };
}

std::vector<Metric> calibration_metrics() {
  return {
      {.name = "observed_risk",
       .label = "Observed risk",
       .better = Better::neither,
       .range = Range::zero_to_one,
       .is_share = true,
       .value = event_rate,
       .denominator = [](T t) { return t.n; },
       .meaning = "The share of patients who have the outcome.",
       .caveat = "It describes the cohort, and no model."},
      {.name = "oe_ratio",
       .label = "O/E ratio",
       .better = Better::ratio_near_one,
       .interval = IntervalKind::log_ratio,
       .notable = {1.1, Notable::Unit::ratio},
       .needs = needs::kScoreSum,
       .needs_probability = true,
       .discloses = Discloses::only_an_average,
       .averages = Averages::rows,
       .value = [](T t) { return ratio(only(t).events(), t.score_sum); },
       .denominator = [](T t) { return t.score_sum; },
       .if_undefined = "no_expected_events",
       .meaning = "Observed events divided by the number that the risks add up to. Above 1, risks are too low.",
       .caveat = "It is an average: errors in opposite directions cancel."},
      {.name = "calibration_intercept",
       .label = "Calibration intercept",
       .better = Better::near_zero,
       .interval = IntervalKind::wald,
       .notable = kOneTenth,
       .needs = needs::kIntercept,
       .needs_probability = true,
       .discloses = Discloses::only_an_average,
       .value = [](T t) { return t.intercept.value; },
       .meaning = "The shift in log odds that would make the risks right on average. Above 0, risks are too low.",
       .caveat = "It is an average: errors in opposite directions cancel."},
      {.name = "calibration_slope",
       .label = "Calibration slope",
       .better = Better::near_one,
       .interval = IntervalKind::wald,
       .notable = kOneTenth,
       .needs = needs::kSlope,
       .needs_probability = true,
       .discloses = Discloses::only_an_average,
       .value = [](T t) { return t.slope.value; },
       .meaning = "How the true log odds rise with the predicted. Below 1, risks are too extreme; above 1, too timid.",
       .caveat = "A slope of 1 can go with risks that are all too high or too low."},
      gap(
          "ici", "Mean calibration gap (ICI)", [](T t) { return t.gaps.mean; },
          "The mean distance between a patient's risk and the smooth calibration curve."),
      gap(
          "e50", "Median calibration gap (E50)", [](T t) { return t.gaps.median; },
          "Half of the risks lie within this distance of the smooth calibration curve."),
      gap(
          "e90", "90th percentile gap (E90)", [](T t) { return t.gaps.ninetieth; },
          "Nine in ten risks lie within this distance of the smooth calibration curve."),
      gap(
          "emax", "Largest calibration gap (Emax)", [](T t) { return t.gaps.largest; },
          "The largest distance between a risk and the smooth calibration curve."),
      {.name = "brier",
       .label = "Brier score",
       .better = Better::lower,
       .range = Range::small_share,
       .notable = kTwentiethOfIt,
       .needs = needs::kSquaredError,
       .needs_probability = true,
       .discloses = Discloses::errors,
       .averages = Averages::rows,
       .value = [](T t) { return ratio(t.squared_error, t.n); },
       .meaning = "The mean squared difference between the risk and the outcome (0 or 1).",
       .caveat = kMovesWithRate},
      {.name = "scaled_brier",
       .label = "Scaled Brier score",
       .range = Range::at_most_one,
       .needs = needs::kSquaredError,
       .needs_probability = true,
       .discloses = Discloses::errors,
       .value = [](T t) { return 1 - ratio(t.squared_error, t.n * event_rate(t) * (1 - event_rate(t))); },
       .if_undefined = "one_class",
       .meaning = "How much the Brier score improves on giving everyone the event rate. 0 is no better; 1 is perfect.",
       .caveat = "It mixes ranking and calibration, and does not say which is at fault."},
      {.name = "log_loss",
       .label = "Log loss",
       .better = Better::lower,
       .interval = IntervalKind::stratifiable,
       .notable = kTwentiethOfIt,
       .needs = needs::kLogLoss,
       .needs_probability = true,
       .discloses = Discloses::errors,
       .averages = Averages::rows,
       .value = [](T t) { return ratio(t.loss, t.n); },
       .meaning = "The mean of minus the log of the probability given to what happened. Confident errors cost most.",
       .caveat = kFrozenRate},
  };
}

std::vector<Metric> decision_metrics() {
  using C = Confusion;
  return {
      proportion<&C::tp, &C::fn>("sensitivity", "Sensitivity", "no_events",
                                 "Of the patients with the outcome, the share who are flagged.",
                                 "A lower threshold raises it, at the cost of more false alarms."),
      proportion<&C::tn, &C::fp>("specificity", "Specificity", "no_non_events",
                                 "Of the patients without the outcome, the share who are not flagged.",
                                 "A higher threshold raises it, at the cost of more missed patients."),
      proportion<&C::tp, &C::fp>("ppv", "PPV", "none_flagged",
                                 "Of the flagged patients, the share who have the outcome. "
                                 "1/PPV patients are flagged for each one found.",
                                 kMovesWithRate),
      proportion<&C::tn, &C::fn>("npv", "NPV", "all_flagged",
                                 "Of the patients not flagged, the share who do not have the outcome.", kMovesWithRate),
      {.name = "flag_rate",
       .label = "Flag rate",
       .better = Better::neither,
       .interval = IntervalKind::wilson,
       .notable = {0.2, Notable::Unit::share_of_value},
       .uses_threshold = true,
       .discloses = Discloses::confusion_counts,
       .is_share = true,
       .averages = Averages::rows,
       .value = [](T t) { return ratio(only(t).flagged(), t.n); },
       .denominator = [](T t) { return t.n; },
       .meaning = "The share of patients at or above the threshold.",
       .caveat = "It is a workload, neither good nor bad in itself."},
      {.name = "net_benefit",
       .label = "Net benefit",
       .range = Range::any,
       .notable = kTwentiethOfIt,
       .needs_probability = true,
       .uses_threshold = true,
       .discloses = Discloses::confusion_counts,
       .averages = Averages::rows,
       .value = [](T t) { return net_benefit(only(t), t.threshold); },
       .if_undefined = "no_usable_threshold",
       .meaning = "True alarms per patient, less false alarms weighted by the odds of the threshold.",
       .caveat = "A model helps only if this beats both treating everyone and treating no one (0)."},
      {.name = "accuracy",
       .label = "Accuracy",
       .interval = IntervalKind::stratifiable,
       .uses_threshold = true,
       .discloses = Discloses::confusion_counts,
       .is_share = true,
       .averages = Averages::rows,
       .value = accuracy,
       .denominator = [](T t) { return t.n; },
       .meaning = "The share of patients whose decision matches their outcome.",
       .caveat = kFrozenRate},
      {.name = "f1",
       .label = "F1",
       .interval = IntervalKind::stratifiable,
       .uses_threshold = true,
       .discloses = Discloses::confusion_counts,
       .value = [](T t) { return mean_f1(t, false); },
       .meaning = "The harmonic mean of sensitivity and PPV. It ignores the patients rightly left alone.",
       .caveat = kFrozenRate},
      {.name = "macro_f1",
       .label = "Macro F1",
       .interval = IntervalKind::stratifiable,
       .uses_threshold = true,
       .discloses = Discloses::confusion_counts,
       .value = [](T t) { return mean_f1(t, false); },
       .meaning = "Each class's F1, averaged over all declared classes alike.",
       .caveat = kFrozenRate},
      {.name = "weighted_f1",
       .label = "Weighted F1",
       .interval = IntervalKind::stratifiable,
       .uses_threshold = true,
       .discloses = Discloses::confusion_counts,
       .value = [](T t) { return mean_f1(t, true); },
       .meaning = "Each class's F1, averaged by the size of the class.",
       .caveat = kFrozenRate},
  };
}

std::vector<Metric> metrics_of_values() {
  std::vector<Metric> family{
      {.name = "rmse",
       .label = "RMSE",
       .better = Better::lower,
       .notable = kTwentiethOfIt,
       .needs = needs::kSquaredError,
       .discloses = Discloses::only_an_average,
       .averages = Averages::squares,
       .value = [](T t) { return std::sqrt(ratio(t.squared_error, t.n)); },
       .meaning = "The root of the mean squared error, in the outcome's units.",
       .caveat = "A few large errors dominate it."},
      {.name = "mae",
       .label = "MAE",
       .better = Better::lower,
       .notable = kTwentiethOfIt,
       .needs = needs::kAbsoluteError,
       .discloses = Discloses::only_an_average,
       .averages = Averages::rows,
       .value = [](T t) { return ratio(t.loss, t.n); },
       .meaning = "The mean size of the error, in the outcome's units.",
       .caveat = "It hides rare large errors."},
      {.name = "r2",
       .label = "R²",
       .needs = needs::kSquaredError | needs::kSpread,
       .discloses = Discloses::outcome_moments,
       .value = [](T t) { return 1 - ratio(t.squared_error, t.truth_squares); },
       .if_undefined = "constant_target",
       .meaning = "The share of the outcome's variance that the model explains. 0 is no better than the cohort's mean.",
       .caveat = "It falls when patients are more alike, even if the errors stay the same."},
      {.name = "mean_error",
       .label = "Mean error",
       .better = Better::near_zero,
       .notable = {0.1, Notable::Unit::outcome_sd},
       .needs = needs::kSpread,
       .discloses = Discloses::outcome_moments,
       .averages = Averages::rows,
       .value = [](T t) { return ratio(t.error_sum, t.n); },
       .meaning = "The mean of predicted minus observed. Above 0, predictions are too high.",
       .caveat = "It is an average: errors in opposite directions cancel."},
      {.name = "calibration_slope",
       .label = "Calibration slope",
       .better = Better::near_one,
       .notable = kOneTenth,
       .needs = needs::kSpread,
       .discloses = Discloses::outcome_moments,
       .value = [](T t) { return ratio(t.products, t.score_squares); },
       .if_undefined = "constant_prediction",
       .meaning = "The least-squares slope of observed on predicted. Below 1, predictions are too extreme.",
       .caveat = "A slope of 1 can go with predictions that are all too high or too low."},
  };
  for (Metric& metric : family) {
    metric.family = Measures::values;
    metric.needs |= needs::kValues;
  }
  return family;
}

}  // namespace

const std::vector<Metric>& all_metrics() {
  static const auto kAll = [] {
    std::vector<Metric> all;
    for (const auto& family : {ranking_metrics(), calibration_metrics(), decision_metrics(), metrics_of_values()}) {
      append(all, family);
    }
    append(all, metrics_with_follow_up(all));
    return all;
  }();
  return kAll;
}

}  // namespace wardcheck
