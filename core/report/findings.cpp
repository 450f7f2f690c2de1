#include "report/findings.h"

#include "uncertainty/formulas.h"

namespace wardcheck {
namespace {

std::string tone_of(std::string_view verdict) {
  if (verdict == "inconclusive") return "unsure";
  return verdict == "better" ? "good" : "bad";
}

class Findings {
 public:
  Findings(const Report& report, const ModelReport& model, std::vector<Finding>& all)
      : report_(&report), model_(&model), all_(&all) {}

  void about_trust() {
    if (model_->parity)
      add("trust", model_->parity->beyond_tolerance > 0 ? "parity_mismatch" : "parity_match",
          model_->parity->beyond_tolerance > 0 ? "bad" : "good");
    if (model_->membership_audit)
      add("trust", "membership_risk", model_->membership_audit->status == "fail" ? "bad" : "plain");
  }

  void about_performance() {
    const Estimate& primary = metric(report_->primary_metric);
    const bool ranks = report_->primary_metric.contains("auroc");
    if (!primary.exists()) {
      add("good", "no_primary_metric", "bad", report_->primary_metric, "", primary);
    } else if (ranks && primary.lower <= 0.5) {
      add("good", primary.upper < 0.5 ? "worse_than_chance" : "not_shown_above_chance", "bad", report_->primary_metric,
          "", primary);
    } else {
      add("good", "primary_metric", "plain", report_->primary_metric, "", primary);
    }
    against_target("oe_ratio", 1, "risks_too_high", "risks_too_low");
    against_target("mean_error", 0, "predictions_too_low", "predictions_too_high");
    against_target("calibration_slope", 1, metric("calibration_slope").upper < 0 ? "runs_backwards" : "too_extreme",
                   "too_timid");
    about_labels();
    if (model_->at_threshold && !model_->threshold_is_default) add("good", "at_threshold", "plain");
    if (const auto& benefit = model_->benefit; benefit && benefit->gain.has_interval()) {
      const std::string verdict = verdict_on(benefit->gain);
      add("good", "net_benefit_" + verdict, tone_of(verdict), "net_benefit", benefit->best_without_model,
          benefit->gain);
    }
    const auto [column, label, slice] = worst_of(
        model_->slices, [](const Slice& one) { return one.verdict == "worse" ? -one.gap.estimate : kMissing; });
    if (slice != nullptr)
      add("good", "subgroup_worse", "bad", column, label, slice->metrics.at(report_->primary_metric));
    if (const auto& size = model_->sample_size; size && size->required > 0 && !size->enough) {
      const char* const other = size->required == size->for_oe_ratio ? "oe_ratio" : "auroc";
      add("good", "cohort_too_small", "unsure",
          size->required == size->for_calibration_slope ? "calibration_slope" : other);
    }
  }

  void about_stress() {
    const std::string& feature = report_->stressed.feature;
    const Effect* const total = model_->stress_effects.find("total_blackout");
    if (total != nullptr) {
      about_effect("total_blackout", feature, *total);
    } else if (const Effect* partial = model_->stress_effects.find("blackout")) {
      about_effect("blackout", feature, *partial);
    }
    if (!model_->scan.empty() && model_->scan.front().first != feature)
      about_effect("scan", model_->scan.front().first, model_->scan.front().second.effect);
    if (const Effect* units = model_->stress_effects.find("unit_mix_up")) about_effect("unit_mix_up", feature, *units);

    std::string noisiest = feature;
    const std::string_view score = rests_on_own_threshold() ? "decision_flip_rate" : "jitter_stability";
    Estimate value = model_->stress.at(score);
    double lowest = HUGE_VAL;
    for (const auto& [name, input] : model_->scan) {
      if (!feature.empty() || !(input.jitter_stability.estimate < lowest)) continue;
      lowest = input.jitter_stability.estimate;
      noisiest = name;
      value = rests_on_own_threshold() ? input.decision_flip_rate : input.jitter_stability;
    }
    if (value.exists()) add("holds", std::string(score), "plain", noisiest, "", value);
  }

  void about_drift(const Drift& drift) {
    const std::string& primary = report_->primary_metric;
    const JudgedChange& overall = drift.changes.overall.at(primary);
    add("changed", overall.has_interval() ? "drift_" + overall.verdict : "drift_without_interval",
        tone_of(overall.verdict), primary, "", overall);
    for (const auto* name : {"oe_ratio", "mean_error"}) {
      const JudgedChange* const change = drift.changes.overall.find(name);
      if (change != nullptr && name != primary && change->verdict == "worse")
        add("changed", "drift_worse", "bad", name, "", *change);
    }
    const auto [column, label, changes] = worst_of(drift.changes.slices, [&](const Named<JudgedChange>& one) {
      return one.at(primary).verdict == "worse" ? one.at(primary).estimate : kMissing;
    });
    if (changes != nullptr)
      add("changed", overall.verdict == "worse" ? "group_worse" : "hidden_group_worse", "bad", column, label,
          changes->at(primary));
    for (const auto& [name, parts] : drift.case_mix) {
      if (overall.verdict == "worse" && parts.composition + parts.new_groups > overall.estimate / 2)
        add("changed", "mostly_case_mix", "plain", name);
    }
    for (const auto& [name, slices] : drift.degradation_summary.slices) {
      const bool over_time = std::ranges::find(report_->subgroups, name, &Subgrouping::column)->over_time;
      const auto first_new =
          std::ranges::find(slices, "new_slice", [](const auto& slice) { return slice.second.status; });
      if (!over_time && first_new != slices.end() && model_ == &report_->models.front())
        add("changed", "new_groups", "plain", name);
    }
    if (model_ == &report_->models.front()) about_missing_values(drift.degradation_summary.distributions);
  }

 private:
  void add(std::string question, std::string code, std::string tone, std::string subject = "", std::string detail = "",
           Estimate value = {}) {
    all_->push_back({std::move(question), std::move(code), std::move(tone), model_->name, std::move(subject),
                     std::move(detail), std::move(value)});
  }

  [[nodiscard]] const Estimate& metric(std::string_view name) const {
    static const Estimate kNotRun;
    const Estimate* const found = model_->metrics.find(name);
    return found == nullptr ? kNotRun : *found;
  }

  [[nodiscard]] bool rests_on_own_threshold() const {
    return !report_->kind->decides_by_threshold ||
           (!model_->threshold_is_default && !std::isnan(model_->thresholds.front()));
  }

  void against_target(const std::string& name, double target, const char* if_below, const char* if_above) {
    const Estimate& value = metric(name);
    if (!value.has_interval()) return;
    if (value.upper < target || value.lower > target) {
      add("good", value.upper < target ? if_below : if_above, "bad", name, "", value);
    } else if (name != "calibration_slope") {
      add("good", "average_not_shown_off", "plain", name, "", value);
    }
  }

  // An average over the labels hides the one that fails.
  void about_labels() {
    for (const std::string name : {"auroc", "oe_ratio", "calibration_slope"}) {
      const Metric& measure = risk_metric(name);
      const bool ranks = name == "auroc";
      const std::pair<std::string, Estimates>* worst = nullptr;
      for (const auto& label : model_->per_label) {
        const Estimate& value = label.second.at(name);
        if (!(ranks ? value.exists() : value.upper < 1 || value.lower > 1)) continue;
        if (worst == nullptr || measure.goodness(value.estimate) < measure.goodness(worst->second.at(name).estimate))
          worst = &label;
      }
      if (worst == nullptr) continue;
      const Estimate& value = worst->second.at(name);
      add("good", ranks ? "weakest_label" : "label_miscalibrated", !ranks || value.lower <= 0.5 ? "bad" : "plain", name,
          worst->first, value);
    }
  }

  void about_missing_values(const Named<Distribution>& distributions) {
    constexpr double kWorthSaying = 0.05;
    const double level = report_->study.confidence_level;
    for (const auto& [name, one] : distributions) {
      const double before = share(one.missing_reference, one.n_reference);
      const double now = share(one.missing_current, one.n_current);
      const Interval old_bounds = wilson(before, static_cast<double>(one.n_reference), level);
      const Interval new_bounds = wilson(now, static_cast<double>(one.n_current), level);
      if (std::abs(now - before) >= kWorthSaying &&
          (old_bounds.upper < new_bounds.lower || new_bounds.upper < old_bounds.lower))
        add("changed", "missing_share_changed", "plain", name);
    }
  }

  void about_effect(const std::string& stress, const std::string& feature, const Effect& effect) {
    if (!effect.primary_change.exists()) return;
    // A metric that rests on the default threshold supports no finding.
    if (find_metric(report_->kind->metrics().all, report_->primary_metric)->uses_threshold && !rests_on_own_threshold())
      return;
    add("holds", "stress_" + effect.verdict, effect.verdict == "worse" ? "bad" : "plain", feature, stress,
        effect.primary_change);
    if (verdict_on(effect.calibration_change) != "inconclusive")
      add("holds", "stress_shifts_scores", "plain", feature, stress, effect.calibration);
  }

  // The column, label and value with the largest `badness`, if any has one.
  template <typename Value, typename Badness>
  static std::tuple<std::string, std::string, const Value*> worst_of(const Named<Named<Value>>& slices,
                                                                     Badness badness) {
    std::tuple<std::string, std::string, const Value*> worst{"", "", nullptr};
    double largest = -HUGE_VAL;
    for (const auto& [column, labels] : slices) {
      for (const auto& [label, value] : labels) {
        if (!(badness(value) > largest)) continue;
        largest = badness(value);
        worst = {column, label, &value};
      }
    }
    return worst;
  }

  const Report* report_;
  const ModelReport* model_;
  std::vector<Finding>* all_;
};

}  // namespace

std::vector<Finding> draw_findings(const Report& report) {
  std::vector<Finding> all;
  if (const auto& gate = report.quality_gate)
    all.push_back({"trust", "gate_" + gate->status, gate->status == "pass" ? "good" : "bad"});
  const bool on_default_threshold = find_metric(report.kind->metrics().all, report.primary_metric)->uses_threshold &&
                                    std::ranges::any_of(report.models, &ModelReport::threshold_is_default);
  if (on_default_threshold) all.push_back({"trust", "primary_needs_threshold", "unsure", "", report.primary_metric});
  for (const ModelReport& model : report.models) {
    Findings findings(report, model, all);
    findings.about_trust();
    if (on_default_threshold) continue;
    findings.about_performance();
    findings.about_stress();
    if (model.drift) findings.about_drift(*model.drift);
  }
  for (const Comparison& pair : report.comparisons) {
    const Estimate& difference = pair.metrics.at(report.primary_metric);
    if (on_default_threshold || !difference.exists()) continue;
    all.push_back({"compare", pair.verdict, pair.verdict == "inconclusive" ? "unsure" : "plain", pair.a,
                   report.primary_metric, pair.b, difference});
    if (pair.a_noninferior)
      all.push_back({"compare", *pair.a_noninferior ? "noninferior" : "not_shown_noninferior", "plain", pair.a,
                     report.primary_metric, pair.b, difference});
  }
  return all;
}

}  // namespace wardcheck
