#include "analyses/drift/drift.h"

namespace wardcheck {
namespace {

JointIntervals joint_intervals(const Study& study, const CohortPairs& pairs) {
  const auto degradations = [&](const ThenAndNow& pair) {
    Estimates all;
    for (const Metric* metric : study.metrics) {
      if (metric->comparable())
        all.add(metric->name,
                study.estimate(improvement(*metric, pair.then->at(metric->name), pair.now->at(metric->name))));
    }
    return all;
  };
  JointIntervals intervals{degradations(pairs.overall)};
  for (const auto& [name, labels] : pairs.slices) {
    auto& column = intervals.slices.add(name);
    for (const auto& [label, pair] : labels) column.add(label, degradations(pair));
  }
  return intervals;
}

Named<JudgedChange> judge(const Named<Change>& changes, const Estimates* joint, bool few_events) {
  Named<JudgedChange> judged;
  for (const auto& [name, change] : changes) {
    const ChangeInterval& interval = change.interval;
    const Estimate independent{change.degradation,
                               interval.lower,
                               interval.upper,
                               interval.status == kEvaluated ? "independent_percentile_bootstrap" : "none",
                               std::isnan(change.degradation) ? "undefined" : std::string(kEvaluated),
                               interval.status};
    JudgedChange& one = judged.add(name, {joint == nullptr ? independent : joint->at(name)});
    one.few_events = few_events;
    if (!few_events) one.verdict = verdict_on({.lower = -one.upper, .upper = -one.lower}, change.practical_threshold);
  }
  return judged;
}

JudgedChanges judge_all(const Drift& drift, const Performance& current) {
  const JointIntervals* const joint = drift.joint_intervals ? &*drift.joint_intervals : nullptr;
  JudgedChanges judged{judge(drift.degradation_summary.overall, joint == nullptr ? nullptr : &joint->overall, false)};
  for (const auto& [name, slices] : drift.degradation_summary.slices) {
    auto& column = judged.slices.add(name);
    const auto* const joint_column = joint == nullptr ? nullptr : joint->slices.find(name);
    for (const auto& [label, slice] : slices) {
      if (slice.status != kEvaluated) continue;
      const bool few_events =
          current.slices.at(name).at(label).few_events || drift.reference.slices.at(name).at(label).few_events;
      column.add(label,
                 judge(slice.metrics, joint_column == nullptr ? nullptr : joint_column->find(label), few_events));
    }
  }
  return judged;
}

class DriftAnalysis final : public Analysis {
 public:
  DriftAnalysis(const Study& study, const ScoredCohort& reference, DriftOptions options, Notices& notices)
      : study_(&study), reference_(&reference), options_(std::move(options)), notices_(&notices) {}

  void schedule(Steps& /*steps*/, Resampling& resampling) override {
    before_ = &resampling.of(*reference_);
    after_ = &resampling.current;
    const bool patients_return = share_clusters(*reference_, study_->current);
    for (size_t model = 0; model < study_->models.size(); ++model) {
      on_reference_.push_back(measure_performance(*study_, *reference_, model, *before_, *notices_));
      if (patients_return) joint_.push_back(request_joint_pairs(*study_, *reference_, model, resampling.others));
    }
  }

  void conclude(size_t model, Conclusions& conclusions) override {
    Drift drift = diagnose(model, conclusions.report.at<Performance>());
    const CohortPairs pairs =
        joint_.empty() ? independent_pairs(*study_, *reference_, before_->of(model), after_->of(model)) : joint_[model];
    find_in_drift(*study_, model, pairs, drift, conclusions);
    conclusions.report.add(std::move(drift));
  }

  void conclude(Conclusions& /*conclusions*/) override {}

 private:
  [[nodiscard]] Drift diagnose(size_t model, const Performance& current) const {
    const Study& study = *study_;
    const ScoredCohort& reference = *reference_;
    Drift drift{
        .degradation_summary = summarise_degradation(study, options_, reference, before_->of(model), after_->of(model)),
        .reference = on_reference_[model]()};
    // The released format has this key for the reference even when there is only one output.
    if (!drift.reference.per_label) drift.reference.per_label.emplace();
    if (const auto twin = find_respelt_patient(reference, study.current)) {
      drift.degradation_summary.uncertainty.ids_nearly_match = true;
      notify(*notices_, DriftNotice::ids_nearly_match, "The reference has the ID ", in_quotes(twin->first),
             " and the cohort has ", in_quotes(twin->second),
             ". They count as different patients. If they are one, the intervals for a change are wrong: spell the IDs "
             "alike.");
    }
    if (!joint_.empty()) drift.joint_intervals = joint_intervals(study, joint_[model]);
    drift.changes = judge_all(drift, current);
    for (size_t i = 0; i < reference.groupings.size(); ++i) {
      const Grouping& groups = study.current.groupings[i];
      note_respelt_labels(groups.name, reference.groupings[i].labels, groups.labels, *notices_);
      drift.case_mix.add(groups.name, split_by_case_mix(*study.primary, *reference.scored[model],
                                                        reference.groupings[i], *study.current.scored[model], groups));
    }
    const Named<Feature> old_features = features_of(options_, reference, model);
    for (const auto& [name, feature] : features_of(options_, study.current, model)) {
      note_respelt_labels(name, old_features.at(name).labels, feature.labels, *notices_);
      auto [distribution, overlay] = compare_distributions(old_features.at(name), feature);
      drift.degradation_summary.distributions.add(name, std::move(distribution));
      drift.overlays.add(name, std::move(overlay));
    }
    return drift;
  }

  const Study* study_;
  const ScoredCohort* reference_;
  DriftOptions options_;
  Notices* notices_;
  Measurements* before_ = nullptr;
  Measurements* after_ = nullptr;
  std::vector<Pending<Performance>> on_reference_;
  std::vector<CohortPairs> joint_;  // empty unless some patients are in both cohorts
};

void check_drift_columns(const Cohort& cohort, const Settings& settings, Problems& problems) {
  const auto options = settings.get<DriftOptions>();
  const Table& table = *cohort.table;
  for (const auto& name : options.numeric_metadata) {
    problems.attempt([&] {
      const Column& column = table.column(name, "diagnostics.numeric_metadata");
      std::ignore = table.checked_numbers(column, cohort.rows);
    });
  }
  for (const auto& name : options.categorical_metadata)
    problems.attempt([&] { std::ignore = table.column(name, "diagnostics.categorical_metadata"); });
}

}  // namespace

AnalysisKind drift_analysis() {
  return {.options = option_group<DriftOptions>(),
          .check =
              [](const Draft& draft, const Settings& settings) {
                for (const auto& [name, threshold] : settings.get<DriftOptions>().practical_thresholds)
                  std::ignore = draft.metric_named(name, "diagnostics.practical_thresholds");
                return Cost{};
              },
          .check_columns = check_drift_columns,
          .start = [](const Study& study, const Settings& settings, Notices& notices) -> std::unique_ptr<Analysis> {
            if (!study.reference) return nullptr;
            return std::make_unique<DriftAnalysis>(study, *study.reference, settings.get<DriftOptions>(), notices);
          },
          .model_part = part_type<Omittable<Drift>>,
          .findings = declaration_of(DriftFinding{}),
          .notices = declaration_of(DriftNotice{})};
}

}  // namespace wardcheck
