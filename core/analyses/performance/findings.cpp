#include "analyses/performance/performance.h"

namespace wardcheck {
namespace {

using Code = PerformanceFinding;

class Findings {
 public:
  Findings(const Performance& performance, Conclusions& conclusions)
      : performance_(&performance), conclusions_(&conclusions) {}

  void about_primary(const std::string& name) {
    const Estimate& value = metric(name);
    if (!value.exists()) return add(Code::no_primary_metric, Tone::bad, name, "", value);
    if (!name.contains("auroc") || !(value.lower <= 0.5))
      return add(Code::primary_metric, Tone::plain, name, "", value);
    add(value.upper < 0.5 ? Code::worse_than_chance : Code::not_shown_above_chance, Tone::bad, name, "", value);
  }

  void about_calibration() {
    against_target("oe_ratio", 1, Code::risks_too_high, Code::risks_too_low);
    against_target("mean_error", 0, Code::predictions_too_low, Code::predictions_too_high);
    against_target("calibration_slope", 1,
                   metric("calibration_slope").upper < 0 ? Code::runs_backwards : Code::too_extreme, Code::too_timid);
  }

  // An average over the labels would hide the one that fails, so the worst is named.
  void about_labels(const Named<Estimates>& per_label) {
    for (const std::string name : {"auroc", "oe_ratio", "calibration_slope"}) {
      const Metric& measure = risk_metric(name);
      const bool ranks = name == "auroc";
      const std::pair<std::string, Estimates>* worst = nullptr;
      for (const auto& label : per_label) {
        const Estimate& value = label.second.at(name);
        if (!(ranks ? value.exists() : value.upper < 1 || value.lower > 1)) continue;
        if (worst == nullptr || measure.goodness(value.estimate) < measure.goodness(worst->second.at(name).estimate))
          worst = &label;
      }
      if (worst == nullptr) continue;
      const Estimate& value = worst->second.at(name);
      add(ranks ? Code::weakest_label : Code::label_miscalibrated,
          !ranks || value.lower <= 0.5 ? Tone::bad : Tone::plain, name, worst->first, value);
    }
  }

  void about_threshold() {
    if (performance_->at_threshold) add(Code::at_threshold, Tone::plain);
    const auto& benefit = performance_->benefit;
    if (!benefit || !benefit->gain.has_interval()) return;
    const Verdict verdict = verdict_on(benefit->gain);
    add(code_for(verdict, Code::net_benefit_better, Code::net_benefit_worse, Code::net_benefit_inconclusive),
        tone_of(verdict), "net_benefit", benefit->best_without_model, benefit->gain);
  }

  void about_subgroups(std::string_view primary) {
    const auto [column, label, slice] = worst_of(performance_->slices, [](const Slice& one) {
      return one.verdict == Verdict::worse ? -one.gap.estimate : kMissing;
    });
    if (slice != nullptr) add(Code::subgroup_worse, Tone::bad, column, label, slice->metrics.at(primary));
  }

  void about_size() {
    const auto& size = performance_->sample_size;
    if (!size || !(size->required > 0) || size->enough) return;
    const char* const other = size->required == size->for_oe_ratio ? "oe_ratio" : "auroc";
    add(Code::cohort_too_small, Tone::unsure,
        size->required == size->for_calibration_slope ? "calibration_slope" : other);
  }

 private:
  void add(Code code, Tone tone, std::string subject = "", std::string detail = "", Estimate value = {}) {
    conclusions_->find({Question::good, code, tone, std::move(subject), std::move(detail), std::move(value)});
  }

  [[nodiscard]] const Estimate& metric(std::string_view name) const {
    static const Estimate kNotRun;
    const Estimate* const found = performance_->metrics.find(name);
    return found == nullptr ? kNotRun : *found;
  }

  void against_target(const std::string& name, double target, Code if_below, Code if_above) {
    const Estimate& value = metric(name);
    if (!value.has_interval()) return;
    if (value.upper < target || value.lower > target) {
      add(value.upper < target ? if_below : if_above, Tone::bad, name, "", value);
    } else if (name != "calibration_slope") {
      add(Code::average_not_shown_off, Tone::plain, name, "", value);
    }
  }

  const Performance* performance_;
  Conclusions* conclusions_;
};

}  // namespace

void find_in_performance(const Study& study, size_t model, const Performance& performance, Conclusions& conclusions) {
  Findings findings(performance, conclusions);
  findings.about_primary(std::string(study.primary->name));
  findings.about_calibration();
  if (performance.per_label) findings.about_labels(*performance.per_label);
  if (!study.models[model].threshold_is_default) findings.about_threshold();
  findings.about_subgroups(study.primary->name);
  findings.about_size();
}

}  // namespace wardcheck
