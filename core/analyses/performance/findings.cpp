#include "analyses/performance/performance.h"

namespace wardcheck {
namespace {

using Code = PerformanceFinding;

// An AUROC whose interval includes 0.5 is a fault only if the interval also rules out a useful model.
Tone tone_near_chance(const Estimate& auroc) {
  constexpr double kUseful = 0.7;
  return auroc.upper < kUseful ? Tone::bad : Tone::unsure;
}

RiskAndRate on_average(const Scored& scored, size_t output) {
  return {moments(scored.scores[output]).mean, scored.estimator().observed_mean(scored, output)};
}

// The groups with the lowest and the highest risks, which show what a slope means.
std::vector<RiskAndRate> at_both_ends(const RiskCurves& curves) {
  const std::vector<BandPoint>& groups = curves.calibration_groups;
  if (groups.size() < 2 || curves.lacks_a_group) return {};
  return {{groups.front().x, groups.front().y}, {groups.back().x, groups.back().y}};
}

// Of the groups whose interval leaves out their mean risk, the one furthest from it.
std::optional<RiskAndRate> furthest_group(const RiskCurves& curves) {
  std::optional<RiskAndRate> furthest;
  for (const BandPoint& group : curves.calibration_groups) {
    if (group.lower <= group.x && group.x <= group.upper) continue;
    if (!furthest || std::abs(group.y - group.x) > std::abs(furthest->observed - furthest->given))
      furthest = {group.x, group.y};
  }
  return furthest;
}

class Findings {
 public:
  Findings(const Study& study, size_t model, const ModelMeasurements& measured, Performance& performance,
           Conclusions& conclusions)
      : study_(&study),
        scored_(study.current.scored[model].get()),
        performance_(&performance),
        conclusions_(&conclusions) {
    suspect_calibration(measured);
    judge_together(study, family_);
  }

  void about_primary() {
    const std::string name(study_->primary->name);
    const Estimate& value = performance_->metrics.at(name);
    if (!value.exists()) {
      add(Code::no_primary_metric, Tone::bad, name, "", value);
    } else if (!study_->primary->is_auroc() || !(value.lower <= 0.5)) {
      add(Code::primary_metric, Tone::plain, name, "", value);
    } else {
      add(value.upper < 0.5 ? Code::worse_than_chance : Code::not_shown_above_chance, tone_near_chance(value), name, "",
          value);
    }
  }

  void about_calibration() {
    const Suspicion* const average = about_average();
    const Suspicion* const slope = member("calibration_slope");
    if (slope != nullptr && slope->is_shown()) {
      const Estimate& value = performance_->metrics.at(slope->subject);
      const Code if_below = value.upper < 0 ? Code::runs_backwards : Code::too_extreme;
      Finding& finding = add(*slope, value.estimate < 1 ? if_below : Code::too_timid, Tone::bad, value);
      if (study_->kind().gives_one_risk()) finding.risks = at_both_ends(performance_->risk_curves.front());
    } else if (const Suspicion* bend = member(kBend);
               bend != nullptr && bend->is_shown() && (average == nullptr || !average->is_shown())) {
      add(Code::curve_is_bent, Tone::bad).risks = std::vector{RiskAndRate{bend->shift.from, bend->shift.to}};
    }
  }

  // An average over the labels would hide the one that fails, so the worst is named.
  void about_labels(const Named<Estimates>& per_label) {
    const auto auroc_of = [&](const std::string& label) {
      return std::fmin(per_label.at(label).at("auroc").estimate, HUGE_VAL);
    };
    const Strings labels = collect(per_label, &std::pair<std::string, Estimates>::first);
    Strings order = labels;
    std::ranges::stable_sort(order, {}, auroc_of);
    if (const Estimate& value = per_label.at(order.front()).at("auroc"); value.exists())
      add(Code::weakest_label, value.lower <= 0.5 ? tone_near_chance(value) : Tone::plain, "auroc", order.front(),
          value);
    for (const Metric* metric : label_calibration()) {
      const auto [worst, more] = worst_of(family_, *metric, &Suspicion::is_shown);
      if (worst == nullptr) continue;
      const size_t output = std::ranges::find(labels, worst->detail) - labels.begin();
      Finding& finding =
          add(*worst, Code::label_miscalibrated, Tone::bad, per_label.at(worst->detail).at(metric->name));
      finding.risks = metric->name == "oe_ratio" ? std::vector{on_average(*scored_, output)}
                                                 : at_both_ends(performance_->risk_curves[output]);
      finding.more = more;
    }
    std::stable_partition(order.begin() + 1, order.end(), [&](const std::string& label) {
      return std::ranges::any_of(family_, [&](const Suspicion& one) { return one.detail == label && one.is_shown(); });
    });
    performance_->labels_worst_first = order;
  }

  void about_threshold() {
    if (performance_->at_threshold) add(Code::at_threshold, Tone::plain);
    const Suspicion* const harm = member(kBenefit);
    if (harm == nullptr) return;
    const Benefit& benefit = performance_->benefit.value_or(Benefit{});
    Verdict verdict = verdict_on(benefit.gain);
    if (verdict == Verdict::worse && !harm->is_shown()) verdict = Verdict::inconclusive;
    add(code_for(verdict, Code::net_benefit_better, Code::net_benefit_worse, Code::net_benefit_inconclusive),
        tone_of(verdict), "net_benefit", benefit.best_without_model, benefit.gain)
        .standing = harm->standing;
  }

  void about_size() {
    const auto& size = performance_->sample_size;
    if (!size || !(size->required > 0) || size->enough) return;
    const char* const other = size->required == size->for_oe_ratio ? "oe_ratio" : "auroc";
    add(Code::cohort_too_small, Tone::unsure,
        size->required == size->for_calibration_slope ? "calibration_slope" : other);
  }

 private:
  // The subjects of the two members that are about no one metric.
  static constexpr std::string_view kBend = "bend";
  static constexpr std::string_view kBenefit = "benefit";

  static Metrics label_calibration() { return risk_metrics({"oe_ratio", "calibration_slope"}); }

  void suspect_calibration(const ModelMeasurements& measured) {
    const auto suspect = [&](const Metric& metric, const Measured& among, const std::string& label) {
      family_.push_back(suspect_off_target(*study_, metric, among.at(metric.name)).at(std::string(metric.name), label));
    };
    for (const Metric* metric : study_->metrics) {
      if (metric == study_->kind().metrics().calibration || metric->name == "calibration_slope")
        suspect(*metric, *measured.overall, "");
    }
    const Strings labels = study_->kind().output_names(study_->current.outcome.labels);
    for (size_t label = 0; label < measured.by_label.size(); ++label) {
      for (const Metric* metric : label_calibration()) suspect(*metric, *measured.by_label[label], labels[label]);
    }
    if (study_->kind().gives_one_risk() && study_->intervals.enabled) suspect_bend(performance_->risk_curves.front());
    const auto& benefit = performance_->benefit;
    if (!benefit || !(benefit->gain.has_interval() || benefit->gain.interval_status == kNoVariation)) return;
    const size_t degrees = degrees_of_freedom(measured.overall->front().second.support.fewest);
    family_.push_back({.subject = std::string(kBenefit),
                       .p = p_against(*study_, benefit->gain, 0, degrees),
                       .stands_out = benefit->gain.upper < 0,
                       .matters = true});
  }

  void suspect_bend(const RiskCurves& curves) {
    constexpr double kLargeGap = 0.05;
    constexpr double kLargeShareOfRate = 0.25;
    const double least = std::min(kLargeGap, kLargeShareOfRate * on_average(*scored_, 0).observed);
    const auto group = furthest_group(curves);
    const auto [given, observed] = group.value_or(RiskAndRate{});
    family_.push_back({.subject = std::string(kBend),
                       .shift = {.from = given, .to = observed},
                       .p = curves.p_straight,
                       .stands_out = group.has_value(),
                       .matters = std::abs(observed - given) >= least});
  }

  const Suspicion* about_average() {
    const Metric* const metric = study_->kind().metrics().calibration;
    const Suspicion* const average = metric == nullptr ? nullptr : member(metric->name);
    if (average == nullptr || !average->shift.change.has_interval()) return nullptr;
    const Estimate& value = performance_->metrics.at(metric->name);
    const bool of_risks = study_->kind().predicts_risks;
    Code code = average->standing == Standing::too_small ? Code::average_near_target : Code::average_not_shown_off;
    if (average->is_shown() && of_risks) code = value.estimate < 1 ? Code::risks_too_high : Code::risks_too_low;
    if (average->is_shown() && !of_risks)
      code = value.estimate > 0 ? Code::predictions_too_high : Code::predictions_too_low;
    Finding& finding = add(*average, code, average->is_shown() ? Tone::bad : Tone::plain, value);
    if (of_risks) finding.risks = std::vector{on_average(*scored_, 0)};
    return average;
  }

  // Null if the study does not measure it. Those about single labels are not found this way.
  [[nodiscard]] const Suspicion* member(std::string_view subject) const {
    const auto found = std::ranges::find_if(
        family_, [&](const Suspicion& one) { return one.subject == subject && one.detail.empty(); });
    return found == family_.end() ? nullptr : &*found;
  }

  Finding& add(Code code, Tone tone, std::string subject = "", std::string detail = "", Estimate value = {}) {
    return conclusions_->find({Question::good, code, tone, std::move(subject), std::move(detail), std::move(value)});
  }

  Finding& add(const Suspicion& suspicion, Code code, Tone tone, const Estimate& value) {
    return conclusions_->find(suspicion.finding(Question::good, code, tone, value));
  }

  const Study* study_;
  const Scored* scored_;
  Performance* performance_;
  Conclusions* conclusions_;
  Family family_;  // of the warnings about calibration, and about the harm that comes of bad calibration
};

}  // namespace

void find_in_performance(const Study& study, size_t model, const ModelMeasurements& measured, Performance& performance,
                         Conclusions& conclusions) {
  Findings findings(study, model, measured, performance, conclusions);
  findings.about_primary();
  findings.about_calibration();
  if (performance.per_label) findings.about_labels(*performance.per_label);
  if (!study.models[model].threshold_is_default) findings.about_threshold();
  find_in_subgroups(study, model, measured, performance, conclusions);
  findings.about_size();
}

}  // namespace wardcheck
