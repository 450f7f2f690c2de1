#include "session/run.h"

#include "base/limits.h"
#include "pasteur/adapter.h"
#include "release/release.h"
#include "session/analyses.h"
#include "session/settings.h"
#include "study/finish.h"

namespace wardcheck {
namespace {

// A rough figure, on the high side: the tables, the scores, the replicates, and each worker's copy of the models.
void check_memory(const Draft& draft, size_t groups, const Cost& cost) {
  double bytes = 300e6;
  for (const auto& [path, file] : draft.files.files) bytes += file.table ? file.table->bytes() : 4 * file.bytes;
  const auto rows = static_cast<double>(draft.current.size() + (draft.reference ? draft.reference->size() : 0));
  const auto outputs = static_cast<double>(draft.current.outcome.truth.size());
  const auto models = static_cast<double>(draft.models.size());
  const auto copies = static_cast<double>(estimator_for(draft.current.outcome.follow_up).copies);
  bytes += rows * outputs * copies * ((models * (30 + cost.bytes_per_score)) + 150);
  // Equity resamples a few of the metrics in every subgroup, whatever is asked.
  const double per_group = draft.intervals.include_slices ? 1.25 : 0.25;
  const double series = 1 + outputs + cost.resampled_series + (per_group * static_cast<double>(groups));
  // With clusters, the two cohorts may also be resampled jointly.
  const double cohorts = draft.reference ? 2 + (draft.current.cluster_of.empty() ? 0 : 2) : 1;
  if (draft.intervals.enabled)
    bytes += 8 * series * cohorts * models * static_cast<double>(draft.intervals.resamples * draft.metrics.size());
  if (bytes <= limits::kStudyBytes) return;
  refuse({Cause::past_limit}, "This study would need about ", rounded(bytes / 1e9), " GB of memory, and the limit is ",
         limits::kStudyBytes / 1e9, " GB. Use fewer rows, columns, models, subgroups or resamples (--resamples).");
}

// Only the steps hold this, so the replicates, which are large, are freed when the run is over.
struct Work {
  Resampling resampling;
  std::vector<std::unique_ptr<Analysis>> analyses;
};

// Gives the number of subgroups.
size_t check_columns(const Cohort& cohort, const Settings& settings, Problems& problems) {
  size_t groups = 0;
  Notices given_later;
  const auto subgroups = settings.get<SubgroupOptions>();
  for (const auto& slice : subgroups.slices)
    problems.attempt(
        [&] { groups += make_subgroups(cohort, slice, subgroups.slice_groups, given_later).labels.size(); });
  for (const auto& name : subgroups.metadata_columns)
    problems.attempt([&] { std::ignore = cohort.table->column(name, "input.metadata_columns"); });
  for (const AnalysisKind& kind : analyses()) {
    if (kind.check_columns) kind.check_columns(cohort, settings, problems);
  }
  return groups;
}

void keep_findings(Conclusions& conclusions, const std::string& model, Report& report) {
  for (Finding& finding : conclusions.findings) {
    if (finding.model.empty()) finding.model = model;
    report.findings.push_back(std::move(finding));
  }
}

void schedule_conclusions(Run& run, const std::shared_ptr<Work>& work, Steps& steps) {
  for (size_t model = 0; model < run.report.models.size(); ++model) {
    for (const auto& analysis : work->analyses) {
      steps.then("", 1, [&run, work, &analysis, model] {
        Conclusions conclusions{run.report.models[model].parts, run.kept};
        analysis->conclude(model, conclusions);
        keep_findings(conclusions, run.report.models[model].name, run.report);
      });
    }
  }
  for (const auto& analysis : work->analyses) {
    steps.then("", 1, [&run, work, &analysis] {
      Conclusions conclusions{run.report.parts, run.kept};
      analysis->conclude(conclusions);
      keep_findings(conclusions, "", run.report);
    });
  }
}

void schedule_analyses(Run& run, Steps& steps) {
  const Study& study = *run.study;
  const auto work = std::make_shared<Work>(Resampling(study));
  for (const AnalysisKind& kind : analyses()) {
    if (auto analysis = kind.start(study, run.settings, run.notices)) work->analyses.push_back(std::move(analysis));
  }
  for (const auto& analysis : work->analyses) analysis->schedule(steps, work->resampling);
  start_report(study, run.settings, needed_files(run.settings, study.files.bundle_files), run.report, steps);
  const IntervalOptions& intervals = study.intervals;
  const double weight = intervals.enabled ? 1 + share(intervals.resamples, 100) : 1;
  steps.then(intervals.enabled ? "Working out the intervals" : "Measuring", weight,
             [work, &steps] { work->resampling.schedule(steps); });
  steps.then("Drawing the curves", weight / 10, [&run, work, &steps] { schedule_conclusions(run, work, steps); });
}

}  // namespace

CheckedDraft check_study(const Workspace& files, const Settings& settings) {
  CheckedDraft checked;
  size_t groups = 0;
  Problems problems;
  problems.attempt([&] { checked.quality_rules = read_quality_policy(settings.get<GateOptions>().policy); });
  const bool has_draft = problems.attempt([&] {
    Recipe recipe(files, settings, true);
    adapt_recipe(recipe, checked.notices);
    if (recipe.cohort.targets.empty()) recipe.cohort.targets.emplace_back(kUsualTarget);
    recipe.check_columns = [&](const Cohort& cohort, Problems& found) {
      groups = std::max(groups, check_columns(cohort, settings, found));
    };
    checked.draft = make_draft(std::move(recipe), checked.notices);
    choose_metrics(checked.draft, settings.get<EvaluationOptions>());
  });
  if (!has_draft) problems.raise_if_any();
  problems.attempt([&] { released_model(settings.get<ReleaseOptions>(), checked.draft.models); });
  Cost total;
  for (const AnalysisKind& kind : analyses()) {
    problems.attempt([&] {
      const Cost cost = kind.check ? kind.check(checked.draft, settings) : Cost{};
      total.bytes_per_score += cost.bytes_per_score;
      total.resampled_series += cost.resampled_series;
    });
  }
  problems.raise_if_any();
  check_memory(checked.draft, groups, total);
  return checked;
}

void schedule_run(const Workspace& files, const Settings& settings, Steps& steps,
                  std::function<void(std::shared_ptr<Run>)> done) {
  steps.then("Making the cohort", 1, [files, settings, &steps, done = std::move(done)] {
    CheckedDraft checked = check_study(files, settings);
    const auto run = std::make_shared<Run>(Run{.settings = settings, .notices = checked.notices});
    schedule_finish(std::move(checked.draft), steps, run->notices,
                    [run](auto study) { run->study = std::move(study); });
    steps.then("", 12, [run, &steps] { schedule_analyses(*run, steps); });
    steps.then("", 0.1, [run, rules = std::move(checked.quality_rules), done] {
      run->report.study = study_format().write(with_contracts_named(run->settings, run->study->files));
      run->report.notices = run->notices;
      finish_report(rules, run->report);
      done(run);
    });
  });
}

}  // namespace wardcheck
