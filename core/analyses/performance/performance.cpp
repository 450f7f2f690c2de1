#include "analyses/performance/performance.h"

namespace wardcheck {
namespace {

constexpr double kFewEvents = 20;

Flags missing_an_input(const Cohort& cohort, const Model& model) {
  Flags missing(cohort.size());
  for (const auto& name : model.input_columns()) {
    const Column& column = cohort.table->column(name, "");
    for (size_t i = 0; i < missing.size(); ++i) missing[i] |= cohort.table->is_missing(column, cohort.rows[i]) ? 1 : 0;
  }
  return missing;
}

Slice count_slice(const Outcome& outcome, const Rows& rows, const Flags& missing) {
  Slice slice{.n = rows.size(), .status = "skipped_min_slice_size"};
  for (const uint32_t row : rows) slice.missing_an_input += missing[row];
  const auto n = static_cast<double>(rows.size());
  slice.few_events = n < kFewEvents;
  if (outcome.task == Task::regression) return slice;
  for (const Doubles& truth : outcome.truth) {
    const auto events = static_cast<double>(std::ranges::count(gather(truth, rows), 1.0));
    slice.few_events = slice.few_events || std::min(events, n - events) < kFewEvents;
    if (outcome.task == Task::binary) slice.events = events;
  }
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
      Slice& slice = column.add(grouping.labels[group], count_slice(cohort.outcome, members[group], missing));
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

Pending<std::optional<Benefit>> measure_benefit(const Study& study, const Model& model, const Scored& scored,
                                                Resampler& resampler) {
  const double threshold = scored.thresholds.front();
  if (scored.task != Task::binary || !scored.probabilities || model.threshold_is_default || threshold <= 0 ||
      threshold >= 1) {
    return [] { return std::nullopt; };
  }
  const Doubles& truth = scored.truth.front();
  const auto if_treated = [&](double outcome) { return net_benefit({.tp = outcome, .fp = 1 - outcome}, threshold); };
  const double treat_all = if_treated(moments(truth).mean);
  Doubles gains(truth.size());
  for (size_t row = 0; row < gains.size(); ++row) {
    gains[row] = (scored.flagged.front()[row] - (treat_all > 0 ? 1 : 0)) * if_treated(truth[row]);
  }
  const Measured& gain = resampler.average(std::make_shared<Columns>(Columns{std::move(gains)}));
  return [&study, &gain, treat_all] {
    return Benefit{treat_all > 0 ? "treat_all" : "treat_none", treat_all, study.estimate(gain.front().second)};
  };
}

void note_oddities(Study& study, const ScoredCohort& cohort, size_t model, const Performance& performance) {
  const Scored& scored = *cohort.scored[model];
  const std::string name = concat(study.models[model].name, &cohort == &study.current ? "" : " on the reference");
  if (!performance.excluded_labels.empty()) {
    notify(study.notices, PerformanceNotice::labels_excluded, quoted_list(performance.excluded_labels), " of ",
           cohort.table->name(),
           " cannot have an AUROC, since every patient or none has it. The macro average leaves it out.");
  }
  if (scored.task != Task::binary) return;
  const Estimate* const auroc = performance.metrics.find("auroc");
  if (auroc != nullptr && auroc->status == "one_class") {
    notify(study.notices, OutcomeNotice::one_class, "Every patient of ", cohort.table->name(),
           " has the same outcome, so there is no AUROC. ",
           "Check the outcome column (--target) and any filter, or use a cohort with both outcomes.");
  }
  if (auroc != nullptr && auroc->estimate < 0.5) {
    notify(study.notices, OutcomeNotice::auroc_below_chance, name,
           " has an AUROC below 0.5: it scores patients with the outcome lower. ",
           "Check which class is positive (--class-labels).");
  }
  const Doubles& scores = scored.scores.front();
  if (moments(scores).constant())
    notify(study.notices, OutcomeNotice::constant_scores, name, " gives every patient the same score.");
  const auto certain = static_cast<size_t>(std::ranges::count(scores, 0.0) + std::ranges::count(scores, 1.0));
  if (certain > 0 && scored.probabilities) {
    notify(study.notices, OutcomeNotice::risks_clipped, name, " gives ", counted(certain, "risk"),
           " of exactly 0 or 1. For the calibration slope, intercept and curve alone, they are moved in by 1e-8.");
  }
}

void add_label(const Study& study, const ScoredCohort& cohort, const Scored& binary, std::string label,
               Performance& performance) {
  const Thresholds thresholds(binary.truth.front(), binary.scores.front(), binary.probabilities);
  performance.risk_curves.push_back(
      risk_curves(binary, thresholds, cohort.cluster_of, study.settings.confidence_level));
  performance.risk_curves.back().label = std::move(label);
  if (study.task() != Task::binary) return;
  performance.at_threshold = thresholds.at(binary.thresholds.front());
  if (const Estimate* auroc = performance.metrics.find("auroc")) {
    performance.sample_size =
        sample_size(binary, auroc->estimate, cohort.cluster_of.empty() ? cohort.size() : cohort.cluster_names.size());
  }
}

}  // namespace

Estimates estimates(const Study& study, const Measured& measured) {
  Estimates all;
  for (const auto& [name, statistic] : measured) all.add(name, study.estimate(statistic));
  return all;
}

Columns confusion_matrix(const Scored& multiclass) {
  Columns counts(multiclass.labels(), Doubles(multiclass.labels()));
  for (size_t row = 0; row < multiclass.size(); ++row) {
    const auto truth = std::ranges::find_if(multiclass.truth, [&](const Doubles& is) { return is[row] == 1; });
    const auto decided = std::ranges::find_if(multiclass.flagged, [&](const Flags& is) { return is[row] == 1; });
    ++counts[truth - multiclass.truth.begin()][decided - multiclass.flagged.begin()];
  }
  return counts;
}

Pending<Performance> measure_performance(Study& study, const ScoredCohort& cohort, size_t model,
                                         Measurements& measurements) {
  const Scored& scored = *cohort.scored[model];
  auto benefit = measure_benefit(study, study.models[model], scored, measurements.resampler());
  return [&study, &cohort, &scored, &measured = measurements.of(model), model, benefit] {
    Performance performance{.metrics = estimates(study, *measured.overall),
                            .slices = slices_of(study, cohort, model, measured),
                            .benefit = benefit()};
    const Strings labels = cohort.outcome.output_names();
    for (size_t label = 0; label < measured.by_label.size(); ++label) {
      const Estimates& own = performance.per_label.add(labels[label], estimates(study, *measured.by_label[label]));
      if (!own.at("auroc").exists()) performance.excluded_labels.push_back(labels[label]);
      add_label(study, cohort, label_view(scored, label), labels[label], performance);
    }
    if (scored.task == Task::binary) add_label(study, cohort, scored, labels.front(), performance);
    if (scored.task == Task::multiclass) performance.confusion = confusion_matrix(scored);
    if (scored.task == Task::regression) performance.value_curves = value_curves(scored);
    note_oddities(study, cohort, model, performance);
    return performance;
  };
}

}  // namespace wardcheck
