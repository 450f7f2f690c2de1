#include "session/settings.h"

#include "models/scorers.h"
#include "pasteur/adapter.h"
#include "release/policy.h"
#include "report/report.h"
#include "session/analyses.h"

namespace wardcheck {
namespace {

std::vector<OptionGroup> option_groups() {
  std::vector groups{option_group<CohortOptions>(), option_group<TaskOptions>(), option_group<EvaluationOptions>(),
                     option_group<BundleOptions>()};
  for (const ScorerKind* kind : scorer_kinds()) groups.push_back(kind->options);
  append(groups,
         std::vector{option_group<SubgroupOptions>(), option_group<AboutOptions>(), option_group<ReadOptions>(),
                     option_group<IntervalOptions>(), option_group<GateOptions>(), option_group<ReleaseOptions>()});
  for (const AnalysisKind& kind : analyses()) groups.push_back(kind.options);
  return groups;
}

}  // namespace

const StudyFormat& study_format() {
  static const StudyFormat kFormat(option_groups());
  return kFormat;
}

std::vector<Need> needed_files(const Settings& settings, const Strings& bundle_files) {
  const auto cohort = settings.get<CohortOptions>();
  const auto bundle = settings.get<BundleOptions>();
  if (cohort.path.empty() == bundle.root.empty()) {
    refuse({Cause::invalid_setting, "input.path"},
           "A study needs either a cohort table (input.path) or a bundle (--sim-root), and this has ",
           cohort.path.empty() ? "neither." : "both.");
  }
  std::vector<Need> needs = bundle_needs(bundle, bundle_files);
  append(needs,
         std::vector<Need>{{cohort.path, "cohort", "input.path", NeedKind::table, true},
                           {cohort.compare_path, "second_table", "input.compare_path", NeedKind::table, true},
                           {cohort.reference_path, "reference", "diagnostics.reference_path", NeedKind::table, true},
                           {cohort.outcomes_path, "outcomes", "input.outcomes_path"},
                           {bundle.labels_path, "groups", "bundle.labels"},
                           {bundle.targets_path, "targets", "bundle.targets"}});
  std::vector<Need> of_models;
  for (const ScorerKind* kind : scorer_kinds()) append(of_models, kind->needs(settings));
  if (of_models.empty()) of_models = contract_needs(settings.model_defaults.get<ModelOptions>(), "model_defaults.");
  // A model is quick to refuse and a table may be slow to read, so the models' files come first, unless they are
  // tables.
  const auto tables =
      std::ranges::stable_partition(of_models, [](const Need& need) { return need.kind != NeedKind::table; });
  needs.insert(needs.begin(), of_models.begin(), tables.begin());
  append(needs, tables);
  std::erase_if(needs, [](const Need& need) { return need.path.empty(); });
  return needs;
}

ReadOptions read_options(const Settings& settings, bool like_the_cohort) {
  const auto cohort = settings.get<CohortOptions>();
  auto options = settings.get<ReadOptions>();
  options.expected_names = cohort.targets.empty() ? Strings{std::string(kUsualTarget)} : cohort.targets;
  options.expected_names.emplace(options.expected_names.begin(),
                                 cohort.id_column.empty() ? kUsualId : cohort.id_column);
  if (like_the_cohort) return options;
  options.separator.clear();
  options.header_row.reset();
  return options;
}

}  // namespace wardcheck
