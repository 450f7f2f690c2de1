#include "analyses/performance/performance.h"

namespace wardcheck {
namespace {

Flags missing_an_input(const Cohort& cohort, const Model& model) {
  Flags missing(cohort.size());
  for (const auto& name : model.input_columns()) {
    const Column& column = cohort.table->column(name, "");
    for (size_t i = 0; i < missing.size(); ++i) missing[i] |= cohort.table->is_missing(column, cohort.rows[i]) ? 1 : 0;
  }
  return missing;
}

// One patient's event gives many rows of a log the outcome.
double fewest_patients(const Cohort& cohort, const Rows& rows) {
  size_t fewest = SIZE_MAX;
  for (const Doubles& truth : cohort.outcome.truth) {
    Contrast sides = split_at(gather(truth, rows), 1);
    std::erase_if(sides.without, [&](uint32_t i) { return cohort.outcome.follow_up.is_censored(rows[i]); });
    fewest = std::min(
        {fewest, cohort.count_patients(gather(rows, sides.with)), cohort.count_patients(gather(rows, sides.without))});
  }
  return static_cast<double>(fewest);
}

Slice count_slice(const Cohort& cohort, const Rows& rows, const Flags& missing) {
  Slice slice{.n = rows.size(), .status = "skipped_min_slice_size"};
  for (const uint32_t row : rows) slice.missing_an_input += missing[row];
  const OutcomeKind& kind = *cohort.outcome.kind;
  const EventCounts counts = kind.count_events(cohort.outcome, rows);
  slice.events = counts.events;
  slice.few_events = counts.fewest < kFewEvents;
  if (cohort.timeline.empty()) return slice;
  slice.stays = count_numbers(gather(cohort.timeline.stay_of, rows));
  slice.few_events = (kind.predicts_risks ? fewest_patients(cohort, rows)
                                          : static_cast<double>(cohort.count_patients(rows))) < kFewEvents;
  return slice;
}

Named<Named<Slice>> slices_of(const Study& study, const ScoredCohort& cohort, size_t model,
                              const ModelMeasurements& measured) {
  Named<Named<Slice>> slices;
  const Flags missing = cohort.groupings.empty() ? Flags{} : missing_an_input(cohort, study.models[model]);
  const std::string_view primary = study.primary->name;
  for (size_t i = 0; i < cohort.groupings.size(); ++i) {
    const Grouping& grouping = cohort.groupings[i];
    const std::vector<Rows> members = grouping.members();
    Named<Slice>& column = slices.add(grouping.name);
    for (size_t group = 0; group < members.size(); ++group) {
      Slice& slice = column.add(grouping.labels[group], count_slice(cohort, members[group], missing));
      const Measured* const own = measured.by_group[i][group];
      if (own == nullptr) continue;
      slice.status = kEvaluated;
      slice.metrics = estimates(study, *own);
      if (measured.overall_beside_groups[i] == nullptr) continue;
      slice.gap =
          study.estimate(improvement(*study.primary, own->at(primary), measured.overall_beside_groups[i]->at(primary)));
      if (!slice.few_events) slice.verdict = verdict_on(slice.gap);
    }
  }
  return slices;
}

Pending<std::optional<Benefit>> measure_benefit(const Study& study, const Model& model, const SharedScored& scored,
                                                Resampler& resampler) {
  const Metric* const observed = study.kind().metrics().observed;
  if (model.threshold_is_default || observed == nullptr) return [] { return std::nullopt; };
  const Measured& both =
      resampler.measure({scored, {find_metric(study.kind().metrics().all, "net_benefit"), observed}});
  return [&study, &own = both.front().second, &risk = both.back().second,
          threshold = scored->thresholds.front()]() -> std::optional<Benefit> {
    if (own.status != kEvaluated) return std::nullopt;
    const auto of_treating_all = [=](double rate) { return net_benefit({.tp = rate, .fp = 1 - rate}, threshold); };
    const double treat_all = of_treating_all(risk.point);
    const Statistic gain = derive({&own, &risk}, [&](auto values) {
      const double beyond = values[0] - (treat_all > 0 ? of_treating_all(values[1]) : 0);
      // A model that flags everyone differs from treating everyone only by rounding.
      return std::abs(beyond) < 1e-13 ? 0 : beyond;
    });
    return Benefit{treat_all > 0 ? "treat_all" : "treat_none", treat_all, study.estimate(gain)};
  };
}

class PerformanceAnalysis final : public Analysis {
 public:
  PerformanceAnalysis(const Study& study, Notices& notices) : study_(&study), notices_(&notices) {}

  void schedule(Steps& /*steps*/, Resampling& resampling) override {
    measurements_ = &resampling.current;
    for (size_t model = 0; model < study_->models.size(); ++model)
      pending_.push_back(measure_performance(*study_, study_->current, model, resampling.current, *notices_));
  }

  void conclude(size_t model, Conclusions& conclusions) override {
    Performance performance = pending_[model]();
    find_in_performance(*study_, model, measurements_->of(model), performance, conclusions);
    conclusions.report.add(std::move(performance));
  }

  void conclude(Conclusions& /*conclusions*/) override {}

 private:
  const Study* study_;
  Notices* notices_;
  const Measurements* measurements_ = nullptr;
  std::vector<Pending<Performance>> pending_;
};

}  // namespace

Pending<Performance> measure_performance(const Study& study, const ScoredCohort& cohort, size_t model,
                                         Measurements& measurements, Notices& notices) {
  const Scored& scored = *cohort.scored[model];
  auto benefit = measure_benefit(study, study.models[model], cohort.scored[model], measurements.resampler());
  return [&study, &notices, &cohort, &scored, &measured = measurements.of(model), model, benefit] {
    const Estimates metrics = estimates(study, *measured.overall);
    const Strings labels = study.kind().output_names(cohort.outcome.labels);
    const std::string name =
        concat(study.models[model].name, cohort.role == CohortRole::current ? "" : " on the reference");
    // The formulas for a sample's size count independent rows, which says nothing of how many stays a log needs.
    const bool is_log = !cohort.timeline.empty() && cohort.independent_rows() < cohort.size();
    const Appraisal appraisal{name,
                              cohort.table->name(),
                              scored,
                              labels,
                              metrics,
                              cohort.cluster_of,
                              is_log ? std::nullopt : std::optional(cohort.independent_rows()),
                              study.intervals.level};
    Performance performance{study.kind().figures(appraisal, notices), metrics};
    performance.slices = slices_of(study, cohort, model, measured);
    performance.benefit = benefit();

    Named<Estimates> per_label;
    for (size_t label = 0; label < measured.by_label.size(); ++label) {
      const Estimates& own = per_label.add(labels[label], estimates(study, *measured.by_label[label]));
      if (!own.at("auroc").exists()) performance.excluded_labels.push_back(labels[label]);
    }
    if (!per_label.empty()) performance.per_label = per_label;
    if (!performance.excluded_labels.empty()) {
      notify(notices, PerformanceNotice::labels_excluded, quoted_list(performance.excluded_labels), " of ",
             cohort.table->name(),
             " cannot have an AUROC, since every patient or none has it. The macro average leaves it out.");
    }
    return performance;
  };
}

AnalysisKind performance_analysis() {
  return {.start = [](const Study& study, const Settings& /*settings*/,
                      Notices& notices) { return std::make_unique<PerformanceAnalysis>(study, notices); },
          .model_part = part_type<Performance>,
          .findings = declaration_of(PerformanceFinding{}),
          .notices = declaration_of(PerformanceNotice{})};
}

}  // namespace wardcheck
