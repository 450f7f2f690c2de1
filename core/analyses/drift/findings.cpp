#include "analyses/drift/drift.h"

namespace wardcheck {
namespace {

using Code = DriftFinding;

Finding& find(Conclusions& conclusions, Code code, Tone tone, std::string subject, std::string detail = "",
              Estimate value = {}) {
  return conclusions.find({Question::changed, code, tone, std::move(subject), std::move(detail), std::move(value)});
}

// The flag rate has no direction, and so no degradation. Its value in a finding is its plain change.
Estimate degradation_of(const Suspicion& member, const Named<JudgedChange>& changes) {
  const Estimate* const change = changes.find(member.shift.metric);
  return change == nullptr ? member.shift.change : *change;
}

class Changes {
 public:
  Changes(const Study& study, size_t model, const CohortPairs& pairs, Drift& drift, Conclusions& conclusions)
      : study_(&study),
        metrics_(study.judged_metrics(study.models[model])),
        drift_(&drift),
        conclusions_(&conclusions) {
    std::erase_if(metrics_, [&](const Metric* metric) {
      return metric != study.primary && pairs.overall.now->at(metric->name).status != kEvaluated;
    });
    if (!may_be_subtracted()) return;
    for (const Metric* metric : metrics_)
      overall_.push_back(suspect(*metric, pairs.overall, drift.changes.overall).at(std::string(metric->name), ""));
    for (const auto& [column, labels] : pairs.slices) {
      for (const auto& [label, pair] : labels) {
        for (const Metric* metric : metrics_)
          in_groups_.push_back(suspect(*metric, pair, drift.changes.slices.at(column).at(label)).at(column, label));
      }
    }
    judge_together(study, overall_);
    judge_together(study, in_groups_);
  }

  void mark_concerns() {
    JudgedChanges& changes = drift_->changes;
    for (const Suspicion& member : overall_) {
      if (member.is_concern()) changes.overall.get_or_add(member.subject).concern = true;
    }
    for (const Suspicion& member : in_groups_) {
      if (member.is_concern())
        changes.slices.get_or_add(member.subject).get_or_add(member.detail).get_or_add(member.shift.metric).concern =
            true;
    }
  }

  void about_whole_cohort() {
    const std::string primary(study_->primary->name);
    const Estimate& degradation = drift_->changes.overall.at(primary);
    if (!degradation.has_interval())
      find(*conclusions_, Code::drift_without_interval, Tone::unsure, primary, "", degradation);
    for (const Suspicion& member : overall_) {
      if (member.is_shown()) say(member, code_of(member), tone_of(member));
    }
    for (const Suspicion& member : overall_) {
      if (member.stands_out && !member.is_shown())
        say(member, Code::drift_unclear, member.standing == Standing::too_small ? Tone::plain : Tone::unsure);
    }
    if (!degradation.has_interval() || overall_.front().stands_out) return;
    const bool is_steady = std::ranges::none_of(overall_, &Suspicion::stands_out) &&
                           std::ranges::none_of(in_groups_, &Suspicion::is_shown);
    Finding& finding = say(overall_.front(), is_steady ? Code::drift_inconclusive : Code::drift_of_primary,
                           is_steady ? Tone::unsure : Tone::plain);
    if (is_steady) finding.judged = collect(overall_, &Suspicion::subject);
  }

  // With no interval for any change, a large one would otherwise go unsaid.
  void about_unsubtracted(const ThenAndNow& pair) {
    if (!overall_.empty()) return;
    for (const Metric* metric : metrics_) {
      const Estimate then = study_->estimate(pair.then->at(metric->name));
      const Estimate now = study_->estimate(pair.now->at(metric->name));
      const Estimate* const change = drift_->changes.overall.find(metric->name);
      if (metric != study_->primary && change != nullptr && (then.upper < now.lower || now.upper < then.lower))
        find(*conclusions_, Code::drift_without_interval, Tone::unsure, std::string(metric->name), "apart", *change);
    }
  }

  void about_groups() {
    for (size_t i = 0; i < overall_.size(); ++i) {
      Worst worst = worst_of(in_groups_, *metrics_[i], &Suspicion::is_concern);
      Code code = overall_[i].is_concern() ? Code::group_worse : Code::hidden_group_worse;
      // A change for the better, or for neither, is news only where the whole cohort does not show it.
      if (worst.member == nullptr && !overall_[i].is_shown()) {
        worst = worst_of(in_groups_, *metrics_[i], &Suspicion::is_shown);
        code = Code::group_moved;
      }
      if (worst.member == nullptr) continue;
      const Suspicion& member = *worst.member;
      const Estimate value = degradation_of(member, drift_->changes.slices.at(member.subject).at(member.detail));
      if (member.course == Course::crossed) code = Code::group_moved;
      conclusions_->find(member.finding(Question::changed, code, member.is_harmful() ? Tone::bad : Tone::plain, value))
          .more = worst.more;
    }
  }

  void about_unjudged_groups() {
    if (overall_.empty()) return;
    size_t unjudged = 0;
    for (const auto& [column, slices] : drift_->degradation_summary.slices) {
      for (const auto& [label, slice] : slices) unjudged += slice.n_reference > 0 && slice.n_current > 0 ? 1 : 0;
    }
    for (const Suspicion& member : in_groups_)
      unjudged -= member.metric == study_->primary && !std::isnan(member.p) ? 1 : 0;
    if (unjudged == 0) return;
    find(*conclusions_, Code::group_changes_not_judged, Tone::plain, std::string(study_->primary->name),
         study_->intervals.include_slices ? "few_events" : "disabled")
        .more = unjudged;
  }

  void about_case_mix() {
    if (overall_.empty() || !overall_.front().is_shown() || overall_.front().course != Course::worse) return;
    const double degradation = drift_->changes.overall.at(study_->primary->name).estimate;
    for (const auto& [name, parts] : drift_->case_mix) {
      // Every later period is a new group, whoever its patients are.
      const bool is_period = std::ranges::find(study_->current.groupings, name, &Grouping::name)->over_time;
      if (!is_period && parts.composition + parts.new_groups > degradation / 2)
        find(*conclusions_, Code::mostly_case_mix, Tone::plain, name);
    }
  }

 private:
  [[nodiscard]] bool may_be_subtracted() const {
    const DeltaUncertainty& design = drift_->degradation_summary.uncertainty;
    return design.enabled &&
           (drift_->joint_intervals || (design.independent_cohorts_declared && !design.overlapping_sample_ids));
  }

  // A margin that the user gave takes the place of our own idea of what matters, and the whole interval must clear it.
  [[nodiscard]] Suspicion suspect(const Metric& metric, const ThenAndNow& pair,
                                  const Named<JudgedChange>& changes) const {
    Suspicion suspicion = suspect_shift(*study_, metric, pair.then->at(metric.name), pair.now->at(metric.name));
    const Change* const change = drift_->degradation_summary.overall.find(metric.name);
    if (change != nullptr && change->practical_threshold > 0)
      suspicion.matters = changes.at(metric.name).verdict != Verdict::inconclusive;
    return suspicion;
  }

  static Code code_of(const Suspicion& member) {
    if (member.course == Course::worse) return Code::drift_worse;
    return member.course == Course::better ? Code::drift_better : Code::drift_moved;
  }

  static Tone tone_of(const Suspicion& member) {
    if (member.is_harmful()) return Tone::bad;
    return member.course == Course::better ? Tone::good : Tone::plain;
  }

  Finding& say(const Suspicion& member, Code code, Tone tone) {
    return conclusions_->find(
        member.finding(Question::changed, code, tone, degradation_of(member, drift_->changes.overall)));
  }

  const Study* study_;
  Metrics metrics_;
  Drift* drift_;
  Conclusions* conclusions_;
  Family overall_;  // in the order of `metrics_`, or empty if the changes have no intervals
  Family in_groups_;
};

void about_patients(const Study& study, const DegradationSummary& summary, Conclusions& conclusions) {
  constexpr double kWorthSaying = 0.05;
  for (const Grouping& grouping : study.current.groupings) {
    const auto is_new = [](const auto& slice) { return slice.second.status == "new_slice"; };
    // Later periods are new as a matter of course.
    if (!grouping.over_time && std::ranges::any_of(summary.slices.at(grouping.name), is_new))
      find(conclusions, Code::new_groups, Tone::plain, grouping.name);
  }
  const double level = 1 - (kFamilyErrorRate / static_cast<double>(summary.distributions.size()));
  for (const auto& [name, one] : summary.distributions) {
    const double before = share(one.missing_reference, one.n_reference);
    const double now = share(one.missing_current, one.n_current);
    const Interval old_bounds = wilson(before, static_cast<double>(one.n_reference), level);
    const Interval new_bounds = wilson(now, static_cast<double>(one.n_current), level);
    if (std::abs(now - before) >= kWorthSaying &&
        (old_bounds.upper < new_bounds.lower || new_bounds.upper < old_bounds.lower))
      find(conclusions, Code::missing_share_changed, Tone::plain, name);
  }
}

}  // namespace

void find_in_drift(const Study& study, size_t model, const CohortPairs& pairs, Drift& drift, Conclusions& conclusions) {
  Changes changes(study, model, pairs, drift, conclusions);
  changes.mark_concerns();
  changes.about_whole_cohort();
  changes.about_unsubtracted(pairs.overall);
  changes.about_groups();
  changes.about_case_mix();
  // The patients are the same for every model, so what holds for them is said once.
  if (model > 0) return;
  changes.about_unjudged_groups();
  about_patients(study, drift.degradation_summary, conclusions);
}

}  // namespace wardcheck
