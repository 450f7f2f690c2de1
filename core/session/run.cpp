#include "session/run.h"

#include <array>

#include "models/columns/columns.h"
#include "report/findings.h"

namespace wardcheck {
namespace {

// Kept alive by the steps that use it, and no longer: replicates are large.
struct Resampling {
  std::optional<Measurements> current;
  std::optional<Measurements> reference;
  std::deque<Resampler> others;
};

void keep_rows(ScoredCohort& cohort, const Rows& positions) {
  for (SharedScored& scored : cohort.scored) scored = std::make_shared<Scored>(subset(*scored, positions));
}

}  // namespace

void Run::score(ScoredCohort& cohort, Steps& steps) {
  const bool infers = std::ranges::any_of(study().models, &Model::can_be_stressed);
  steps.stage("Scoring the patients", infers ? 2 : 0.2, [this, &cohort] {
    const Pass pass{cohort.unaltered(),
                    [this, &cohort](ScoresByModel scores) { keep_scores(cohort, std::move(scores)); }};
    return score_passes(study().models, std::vector{pass}, study().notices);
  });
}

void Run::keep_scores(ScoredCohort& cohort, ScoresByModel scores) {
  for (size_t i = 0; i < scores.size(); ++i) {
    const Model& model = study().models[i];
    const bool probabilities = !model.kind->predicts_risks || are_probabilities(scores[i]);
    cohort.scored.push_back(std::make_shared<Scored>(
        model.kind->scored(cohort.outcome.truth, std::move(scores[i]), model.thresholds, probabilities)));
  }
}

void Run::check_thresholds() {
  Study& s = study();
  const bool some_rank = !std::ranges::all_of(s.current.scored, &Scored::probabilities);
  for (size_t i = 0; i < s.models.size(); ++i) {
    const Scored& scored = *s.current.scored[i];
    const Model& model = s.models[i];
    if (s.reference && s.reference->scored[i]->probabilities != scored.probabilities) {
      refuse({Cause::mismatch, "diagnostics.reference_path"}, model.name,
             " has scores from 0 to 1 in one cohort and not in the other. Put both on the same scale.");
    }
    if (model.threshold_is_default) {
      notify(s.notices, StudyNotice::default_threshold,
             "No decision threshold (--threshold) was given. Numbers that need one use 0.5, which may suit no clinical "
             "use.");
    }
    const double threshold = scored.thresholds.front();
    if (!s.kind().predicts_risks || !scored.probabilities || !(threshold < 0 || threshold > 1)) continue;
    if (!some_rank)
      refuse({Cause::invalid_setting, "evaluation.threshold"}, "The threshold (--threshold) is ", threshold, ", but ",
             model.name, "'s risks lie between 0 and 1. For 15%, give 0.15.");
    notify(s.notices, StudyNotice::threshold_out_of_range, "The threshold ", threshold, " is outside ", model.name,
           "'s risks, which lie between 0 and 1. Give it a threshold of its own.");
  }
}

void Run::narrow(ScoredCohort& cohort) {
  const Settings& settings = study().settings;
  if (settings.per_id == "max") keep_rows(cohort, keep_highest_per_id(cohort, cohort.scored.front()->scores.front()));
  if (!settings.split_column.empty() &&
      (&cohort == &study().current || cohort.table->find(settings.split_column) != nullptr)) {
    std::vector<std::optional<MembershipAudit>> audits(report_.models.size());
    const Rows others = &cohort == &study().current
                            ? audit_models(study(), audits)
                            : held_out_rows(read_membership(cohort, *cohort.table->find(settings.split_column)));
    for (size_t i = 0; i < audits.size() && &cohort == &study().current; ++i)
      report_.models[i].membership_audit = audits[i];
    cohort.keep(others, "a training row");
    keep_rows(cohort, others);
  }
  for (const auto& slice : settings.slices) {
    Grouping grouping = make_grouping(cohort, slice, settings.slice_groups, study().notices);
    if (std::ranges::count(cohort.groupings, grouping.name, &Grouping::name) > 0)
      refuse({Cause::invalid_setting, "input.slice_columns"}, "The subgroups (--slice) list ", in_quotes(grouping.name),
             " twice.");
    cohort.groupings.push_back(std::move(grouping));
    // The reference may spell the column in another letter case.
    cohort.groupings.back().name = study().current.groupings[cohort.groupings.size() - 1].name;
  }
}

void Run::analyse(Steps& steps) {
  Study& s = study();
  const auto work = std::make_shared<Resampling>();
  Measurements& current = work->current.emplace(s, s.current, "current");
  if (s.reference) work->reference.emplace(s, *s.reference, "reference");
  std::vector<std::function<void()>> readers;
  for (size_t i = 0; i < s.models.size(); ++i) {
    ModelReport& model = report_.models[i];
    readers.emplace_back(
        [&model, read = measure_performance(s, s.current, i, current)] { static_cast<Performance&>(model) = read(); });
    readers.emplace_back(
        [&model, read = stress_->measure(i, current, work->others)] { static_cast<StressResult&>(model) = read(); });
    if (!s.reference || !work->reference) continue;
    readers.emplace_back([&model, read = diagnose_drift(s, *s.reference, i, *work->reference, current, work->others)] {
      model.drift = read(model);
    });
  }
  readers.emplace_back([this, read = compare_models(s, current, work->others)] { report_.comparisons = read(); });

  steps.then(s.settings.uncertainty ? "Working out the intervals" : "Measuring", 10, [work, &steps, &current] {
    current.schedule(steps);
    if (work->reference) work->reference->schedule(steps);
    schedule_all(work->others, steps);
  });
  for (auto& read : readers)
    steps.then("Drawing the curves", 1.0 / static_cast<double>(readers.size()),
               [work, read = std::move(read)] { read(); });
}

void Run::describe(const Cohort& cohort, CohortTable& table, Steps& steps) {
  table = count_cohort(cohort);
  Strings names = study().input_columns();
  for (const Strings* more :
       {&study().settings.metadata_columns, &study().settings.numeric_metadata, &study().settings.categorical_metadata})
    append(names, *more);
  std::vector<const Column*> columns;
  for (const auto& name : names) {
    const Column& column = cohort.table->column(name, "input.metadata_columns");
    if (std::ranges::count(columns, &column) > 0) continue;
    columns.push_back(&column);
    steps.then("", 1, [&cohort, &table, &column] { table.columns.push_back(summarise_column(cohort, column)); });
  }
}

void Run::finish_report() {
  const Study& s = study();
  const Workspace& workspace = prepared_.workspace;
  for (size_t i = 0; i < s.models.size(); ++i) {
    const Model& model = s.models[i];
    ModelReport& about = report_.models[i];
    about.name = model.name;
    about.source = model.source->name;
    about.sha256 = model.scorer->claims().sha256;
    about.inputs = model.feeds;
    about.null_fill = model.fill;
    about.thresholds = model.thresholds;
    about.threshold_is_default = model.threshold_is_default;
    about.probabilities = s.current.scored[i]->probabilities;
    about.parity = check_parity(study(), i);
    if (!scans_.empty()) about.scan = std::move(scans_[i]);
    if (!sweeps_.empty()) about.sweep = std::move(sweeps_[i]);
  }
  for (const Need& need : needed_files(prepared_.given, workspace.bundle_files)) {
    const File* const file = workspace.find(need.path);
    const auto is_listed = [&](const InputFile& input) {
      return input.role == need.role && input.sha256 == file->sha256 && input.name == file_name(need.path);
    };
    if (file == nullptr || std::ranges::any_of(report_.inputs, is_listed)) continue;
    report_.inputs.push_back({need.role, file_name(need.path), file->sha256});
    append(report_.inputs, file->side_files);
  }
  std::ranges::stable_partition(report_.inputs, [](const InputFile& input) { return input.role == "cohort"; });
  for (size_t i = 0; i < s.current.groupings.size(); ++i) {
    const Grouping& groups = s.current.groupings[i];
    report_.subgroups.push_back({groups.name,
                                 s.reference ? labels_of_both(s.reference->groupings[i], groups) : groups.labels,
                                 groups.over_time});
  }
  const StressPlan& plan = stress_->plan();
  const bool scanned =
      std::ranges::any_of(report_.models, [](const ModelReport& model) { return !model.scan.empty(); });
  report_.stressed = {plan.feature, plan.jitter_sd, plan.jitter.size(), plan.flipper ? plan.flipper->pairs.size() : 0,
                      scanned ? std::min(kScanRows, s.current.size()) : 0};
  report_.study = prepared_.given;
  report_.kind = &s.kind();
  report_.task_source = s.task_source;
  report_.labels = s.current.outcome.labels;
  report_.primary_metric = s.primary->name;
  report_.notices = s.notices;
  if (!prepared_.quality_rules.empty()) report_.quality_gate = apply_quality_gate(prepared_.quality_rules, report_);
  report_.findings = draw_findings(report_);
}

void Run::schedule(Steps& steps) {
  Study& s = study();
  const Settings& settings = s.settings;
  const bool infers = !s.input_columns().empty();
  report_.models.resize(s.models.size());
  score(s.current, steps);
  if (s.reference) score(*s.reference, steps);
  steps.then("", 0.1, [this, &s] {
    check_thresholds();
    narrow(s.current);
    if (s.reference) narrow(*s.reference);
    stress_ = std::make_unique<StressTest>(s, prepared_.stress_plan());
  });
  steps.stage("Stressing the inputs", infers && !settings.feature.empty() ? 2 + (2 * settings.jitter_draws) : 0.2,
              [this, &s] { return score_passes(s.models, stress_->passes(), s.notices); });
  if (settings.scan && infers) {
    const double passes = static_cast<double>(s.input_columns().size()) * (1 + settings.jitter_draws);
    steps.then("Scanning every input", 3 * passes * std::min(1.0, share(kScanRows, s.current.size())),
               [this, &s, &steps] {
                 scans_.resize(s.models.size());
                 schedule_scan(s, stress_->plan().feature, steps, scans_);
               });
  }
  if (settings.sweep && infers) {
    steps.then("Sweeping the input", 1, [this, &s, &steps] {
      schedule_sweep(s, s.current.table->column(s.settings.feature, "stress.feature").name(),
                     select_sample(s.current, kSweepRows, s.seed()), steps, sweeps_);
    });
  }
  steps.then("Describing the cohort", 0.2, [this, &s, &steps] { describe(s.current, report_.cohort, steps); });
  if (s.reference)
    steps.then("", 0.2, [this, &reference = *s.reference, &steps] {
      describe(reference, report_.reference_cohort.emplace(), steps);
    });
  steps.then("Measuring", settings.uncertainty ? 1 + (settings.resamples / 100) : 1,
             [this, &steps] { analyse(steps); });
  steps.then("", 0.1, [this] { finish_report(); });
}

}  // namespace wardcheck
