#include "analyses/drift/drift.h"

#include <unordered_map>

namespace wardcheck {
namespace {

// The reference's rows and then the current ones, with one number for a patient who is in both.
Design joint_design(const Study& study, const ScoredCohort& reference) {
  Design design{"both cohorts", reference.size() + study.current.size(), study.intervals};
  std::unordered_map<std::string_view, uint32_t> numbers;
  for (const Cohort* cohort : {&reference, &study.current}) {
    for (const uint32_t cluster : cohort->cluster_of) {
      design.cluster_of.push_back(numbers.try_emplace(cohort->cluster_names[cluster], numbers.size()).first->second);
    }
  }
  return design;
}

Pending<Estimates> request_joint(const Study& study, Resampler& resampler, const SharedScored& both, size_t old_group,
                                 size_t new_group) {
  Metrics metrics = study.metrics;
  std::erase_if(metrics, [](const Metric* metric) { return !metric->comparable(); });
  const Measured& before = resampler.measure({.scored = both, .metrics = metrics, .group = old_group, .paired = true});
  const Measured& after = resampler.measure({.scored = both, .metrics = metrics, .group = new_group, .paired = true});
  return [&study, &before, &after, metrics] {
    Estimates degradations;
    for (const Metric* metric : metrics)
      degradations.add(metric->name,
                       study.estimate(improvement(*metric, before.at(metric->name), after.at(metric->name))));
    return degradations;
  };
}

Pending<JointIntervals> request_joint_intervals(const Study& study, const ScoredCohort& reference, size_t model,
                                                std::deque<Resampler>& resamplers) {
  const auto both = std::make_shared<Scored>(concatenate(*reference.scored[model], *study.current.scored[model]));
  Design design = joint_design(study, reference);
  design.group_of.assign(reference.size(), 0);
  design.group_of.resize(design.size, 1);
  const Pending<Estimates> overall = request_joint(study, resamplers.emplace_back(design), both, 0, 1);
  Named<Named<Pending<Estimates>>> slices;
  for (size_t i = 0; study.intervals.include_slices && i < reference.groupings.size(); ++i) {
    const Grouping& old_groups = reference.groupings[i];
    const Grouping& new_groups = study.current.groupings[i];
    const auto offset = static_cast<uint32_t>(old_groups.labels.size());
    design.group_of = old_groups.group_of;
    for (const uint32_t group : new_groups.group_of) design.group_of.push_back(offset + group);
    Resampler& resampler = resamplers.emplace_back(design);
    auto& column = slices.add(new_groups.name);
    const std::vector<Rows> old_members = old_groups.members();
    const std::vector<Rows> new_members = new_groups.members();
    for (size_t now = 0; now < new_members.size(); ++now) {
      const auto then = old_groups.find(new_groups.labels[now]);
      if (!then || std::min(old_members[*then].size(), new_members[now].size()) < study.subgroups.min_slice_size)
        continue;
      column.add(new_groups.labels[now], request_joint(study, resampler, both, *then, offset + now));
    }
  }
  return [overall, slices] {
    JointIntervals intervals{overall()};
    for (const auto& [name, labels] : slices) {
      auto& column = intervals.slices.add(name);
      for (const auto& [label, read] : labels) column.add(label, read());
    }
    return intervals;
  };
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
      if (patients_return) joint_.push_back(request_joint_intervals(*study_, *reference_, model, resampling.others));
    }
  }

  void conclude(size_t model, Conclusions& conclusions) override {
    conclusions.report.add(diagnose(model, conclusions.report.at<Performance>()));
    find_in_drift(*study_, model, conclusions.report.at<Drift>(), conclusions);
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
    if (!joint_.empty()) drift.joint_intervals = joint_[model]();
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
  std::vector<Pending<JointIntervals>> joint_;  // empty unless some patients are in both cohorts
};

void check_drift_columns(const Cohort& cohort, const Settings& settings, Problems& problems) {
  const auto options = settings.get<DriftOptions>();
  const Table& table = *cohort.table;
  const bool compares = !settings.get<CohortOptions>().reference_path.empty();
  for (const auto& name : options.numeric_metadata) {
    problems.attempt([&] {
      const Column& column = table.column(name, "diagnostics.numeric_metadata");
      if (compares) std::ignore = table.checked_numbers(column, cohort.rows);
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
