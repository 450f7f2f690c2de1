#include "metrics/censored/catalogue.h"

namespace wardcheck {
namespace {

double observed_risk(const Tally& tally) { return tally.censored.observed_risk; }

// What is not given stays as it is with known outcomes.
struct Rewording {
  std::string_view name;
  std::string_view meaning;
  double (*value)(const Tally&) = nullptr;
  double (*denominator)(const Tally&) = nullptr;
};

std::vector<Rewording> rewordings() {
  return {
      {"auroc",
       "The chance that a patient who has the event by the horizon scores higher than one who does not, ties counting "
       "half. 0.5 is a coin toss."},
      {"observed_risk", "The share of patients who would have the event by the horizon if none left early.",
       observed_risk},
      {"oe_ratio", "The observed risk by the horizon divided by the mean predicted risk. Above 1, risks are too low.",
       [](const Tally& t) { return ratio(t.n * observed_risk(t), t.score_sum); },
       [](const Tally& t) { return t.censored.due; }},
      {"calibration_slope",
       "How the true log cumulative hazard rises with the predicted. Below 1, risks are too extreme; above 1, too "
       "timid."},
      {"ici"},
      {"e50"},
      {"e90"},
      {"emax"},
      {"brier",
       "The mean squared difference between the risk and the outcome by the horizon (0 or 1), weighted for censoring."},
      {"scaled_brier",
       "How much the Brier score improves on giving everyone the observed risk. 0 is no better; 1 is perfect.",
       [](const Tally& t) { return 1 - ratio(t.squared_error, t.n * observed_risk(t) * (1 - observed_risk(t))); }},
      {"sensitivity", "Of the patients expected to have the event by the horizon, the share who are flagged."},
      {"specificity", "Of the patients expected not to have the event by the horizon, the share who are not flagged."},
      {"ppv", "The observed risk by the horizon among the flagged. 1/PPV patients are flagged for each one found."},
      {"npv", "One minus the observed risk by the horizon among those not flagged."},
      {"flag_rate", "", [](const Tally& t) { return ratio(t.censored.flagged, t.n); }},
      {"net_benefit"},
  };
}

Metric c_index(std::string_view name, std::string_view label, double (*value)(const Tally&), std::string_view meaning,
               std::string_view caveat) {
  return {.name = name,
          .label = label,
          .family = Measures::follow_up,
          .range = Range::zero_to_one,
          .needs = needs::kConcordance,
          .rests_on_events = true,
          .discloses = Discloses::only_an_average,
          .value = value,
          .denominator = [](const Tally& t) { return t.labels.front().events(); },
          .if_undefined = "no_comparable_pairs",
          .meaning = meaning,
          .caveat = caveat};
}

}  // namespace

std::vector<Metric> metrics_with_follow_up(const std::vector<Metric>& with_known_outcomes) {
  std::vector<Metric> family;
  for (const auto& [name, meaning, value, denominator] : rewordings()) {
    Metric& metric = family.emplace_back(*std::ranges::find(with_known_outcomes, name, &Metric::name));
    metric.family = Measures::follow_up;
    metric.averages = Averages::nothing;
    if (!meaning.empty()) metric.meaning = meaning;
    if (value != nullptr) metric.value = value;
    if (denominator != nullptr) metric.denominator = denominator;
    // The formulas that count events do not hold, except for the share flagged, which is known for all.
    if (metric.interval == IntervalKind::wald || metric.interval == IntervalKind::none || name == "flag_rate") continue;
    metric.interval = IntervalKind::bootstrap;
    if (metric.range == Range::unstated) metric.range = metric.is_share ? Range::zero_to_one : Range::positive;
  }
  family.insert(
      family.begin() + 1,
      {c_index(
           "c_index", "Harrell's C", [](const Tally& t) { return t.censored.c.harrell; },
           "Of two patients, the chance that the one who has the event first scores higher, up to the horizon.",
           "It depends on how early patients leave, so it does not carry over to cohorts with other follow-up."),
       c_index(
           "c_uno", "Uno's C", [](const Tally& t) { return t.censored.c.uno; },
           "Harrell's C, weighted so that it does not depend on how early patients leave.",
           "It is unsteady when few patients are followed to the horizon.")});
  return family;
}

}  // namespace wardcheck
