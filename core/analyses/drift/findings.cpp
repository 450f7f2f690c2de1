#include "analyses/drift/drift.h"

namespace wardcheck {
namespace {

using Code = DriftFinding;

void find(Conclusions& conclusions, Code code, Tone tone, std::string subject, std::string detail = "",
          Estimate value = {}) {
  conclusions.find({Question::changed, code, tone, std::move(subject), std::move(detail), std::move(value)});
}

void about_changes(const Study& study, const Drift& drift, Conclusions& conclusions) {
  const std::string primary(study.primary->name);
  const JudgedChange& overall = drift.changes.overall.at(primary);
  const bool is_worse = overall.verdict == Verdict::worse;
  const Code code = code_for(overall.verdict, Code::drift_better, Code::drift_worse, Code::drift_inconclusive);
  find(conclusions, overall.has_interval() ? code : Code::drift_without_interval, tone_of(overall.verdict), primary, "",
       overall);
  if (const Metric* calibration = study.kind().metrics().calibration;
      calibration != nullptr && calibration != study.primary) {
    const JudgedChange* const change = drift.changes.overall.find(calibration->name);
    if (change != nullptr && change->verdict == Verdict::worse)
      find(conclusions, Code::drift_worse, Tone::bad, std::string(calibration->name), "", *change);
  }
  const auto [column, label, changes] = worst_of(drift.changes.slices, [&](const Named<JudgedChange>& one) {
    return one.at(primary).verdict == Verdict::worse ? one.at(primary).estimate : kMissing;
  });
  if (changes != nullptr)
    find(conclusions, is_worse ? Code::group_worse : Code::hidden_group_worse, Tone::bad, column, label,
         changes->at(primary));
  for (const auto& [name, parts] : drift.case_mix) {
    if (is_worse && parts.composition + parts.new_groups > overall.estimate / 2)
      find(conclusions, Code::mostly_case_mix, Tone::plain, name);
  }
}

void about_patients(const Study& study, const DegradationSummary& summary, Conclusions& conclusions) {
  constexpr double kWorthSaying = 0.05;
  for (const Grouping& grouping : study.current.groupings) {
    const auto is_new = [](const auto& slice) { return slice.second.status == "new_slice"; };
    // Later periods are new as a matter of course.
    if (!grouping.over_time && std::ranges::any_of(summary.slices.at(grouping.name), is_new))
      find(conclusions, Code::new_groups, Tone::plain, grouping.name);
  }
  for (const auto& [name, one] : summary.distributions) {
    const double before = share(one.missing_reference, one.n_reference);
    const double now = share(one.missing_current, one.n_current);
    const Interval old_bounds = wilson(before, static_cast<double>(one.n_reference), study.intervals.level);
    const Interval new_bounds = wilson(now, static_cast<double>(one.n_current), study.intervals.level);
    if (std::abs(now - before) >= kWorthSaying &&
        (old_bounds.upper < new_bounds.lower || new_bounds.upper < old_bounds.lower))
      find(conclusions, Code::missing_share_changed, Tone::plain, name);
  }
}

}  // namespace

void find_in_drift(const Study& study, size_t model, const Drift& drift, Conclusions& conclusions) {
  about_changes(study, drift, conclusions);
  // The patients are the same for every model, so what has changed about them is said once.
  if (model == 0) about_patients(study, drift.degradation_summary, conclusions);
}

}  // namespace wardcheck
