#include "pasteur/result.h"

#include "analyses/performance/performance.h"
#include "analyses/stress/stress.h"
#include "base/json.h"
#include "pasteur/bundle.h"

namespace wardcheck {
namespace {

double value_of(const Estimates& estimates, std::string_view name) {
  const Estimate* const found = estimates.find(name);
  return found == nullptr ? kMissing : found->estimate;
}

const Estimates& metrics_of(const ModelReport& model) { return model.parts.at<Performance>().metrics; }
const Estimates& stress_of(const ModelReport& model) { return model.parts.at<StressResult>().stress; }

Json multi_section(const Report& report, const ModelReport& model) {
  Json json{{"task", report.kind->name}, {"roc_auc_micro", value_of(metrics_of(model), "micro_auroc")}};
  for (const auto* name : {"worst_label_resiliency", "decision_flip_rate", "flipper_never_flipped"})
    json[name] = value_of(stress_of(model), name);
  if (const double detours = value_of(stress_of(model), "flipper_detour_rate"); !std::isnan(detours))
    json["flipper_detour_rate"] = detours;
  const auto& performance = model.parts.at<Performance>();
  json["excluded_labels"] = performance.excluded_labels;
  const Named<Estimates> stress_by_label = model.parts.at<StressResult>().per_label.value_or(Named<Estimates>{});
  for (const auto& [label, metrics] : performance.per_label.value_or(Named<Estimates>{})) {
    const Estimates& stress = stress_by_label.at(label);
    json["per_label"].push_back({{"label", label},
                                 {"roc_auc", value_of(metrics, "auroc")},
                                 {"resiliency", value_of(stress, "resiliency")},
                                 {"jitter_stability", std::fmin(value_of(stress, "jitter_stability"), 1.0)},
                                 {"flipper_stability", value_of(stress, "flipper_stability")}});
  }
  return json;
}

Json regression_section(const Report& report, const ModelReport& model) {
  const auto n = static_cast<double>(report.cohort.n);
  Json json{{"target", report.labels.front()},
            {"n_rows", report.cohort.n},
            {"target_sd", report.cohort.columns.front().sd * std::sqrt((n - 1) / n)}};
  for (const auto* name : {"blackout_rmse", "blackout_r2", "jitter_prediction_sd"})
    json[name] = value_of(stress_of(model), name);
  json.update({{"flip_threshold", model.thresholds.front()},
               {"flipper_never_flipped", value_of(stress_of(model), "flipper_never_flipped")}});
  return json;
}

}  // namespace

Json pasteur_json(const Report& report, const ModelReport& model) {
  Notices notices = report.notices;
  const auto or_neutral = [&](std::string_view name, double value, double neutral) {
    if (std::isnan(value))
      notify(notices, PasteurNotice::not_measured, name, " was not measured; ", neutral,
             " is Pasteur's neutral value.");
    return std::isnan(value) ? neutral : value;
  };
  const auto score = [&](std::string_view name) { return or_neutral(name, value_of(stress_of(model), name), 1); };
  const bool regression = !report.kind->predicts_risks;
  Json json;
  if (regression) {
    for (const auto* name : {"rmse", "mae", "r2"}) json["baselines"][name] = value_of(metrics_of(model), name);
  } else {
    json["baselines"]["roc_auc"] =
        or_neutral("roc_auc", value_of(metrics_of(model), report.kind->metrics().all.front()->name), 0.5);
  }
  json["evaluations"]["metric_invariant"] = {{"jitter_stability", score("jitter_stability")},
                                             {"flipper_stability", value_of(stress_of(model), "flipper_stability")}};
  json["evaluations"]["metric_based"][regression ? "r2" : "roc_auc"] = {
      {"resiliency", score("resiliency")}, {"generalizability", score("generalizability")}};
  if (report.kind->has_several_outputs) json["multi"] = multi_section(report, model);
  if (regression) json["regression"] = regression_section(report, model);
  json.update({{"created_at", report.created_at}, {"notices", notices}});
  return json;
}

}  // namespace wardcheck
