#include "session/settings.h"

#include "formula/derive.h"
#include "models/scorers.h"
#include "pasteur/adapter.h"
#include "release/policy.h"
#include "report/report.h"
#include "session/analyses.h"

namespace wardcheck {
namespace {

std::vector<OptionGroup> option_groups() {
  std::vector groups{option_group<CohortOptions>(), option_group<DeriveOptions>(), option_group<TimeOptions>(),
                     option_group<PeriodOptions>(), option_group<TaskOptions>(),   option_group<EvaluationOptions>(),
                     option_group<BundleOptions>()};
  for (const OutcomeKind* kind : outcome_kinds()) groups.push_back(kind->options());
  for (const ScorerKind* kind : scorer_kinds()) groups.push_back(kind->options);
  append(groups,
         std::vector{option_group<SubgroupOptions>(), option_group<AboutOptions>(), option_group<ReadOptions>(),
                     option_group<IntervalOptions>(), option_group<GateOptions>(), option_group<ReleaseOptions>()});
  for (const AnalysisKind& kind : analyses()) groups.push_back(kind.options);
  return groups;
}

void add_texts(const SettingValues& values, Strings& texts) {
  for (const auto& [path, value] : values.given) {
    if (const auto* text = std::get_if<std::string>(&value)) texts.push_back(*text);
    if (const auto* list = std::get_if<Strings>(&value)) append(texts, *list);
    if (const auto* groups = std::get_if<SliceGroups>(&value))
      append(texts, collect(*groups, [](const auto& column) { return column.first; }));
  }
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
  const auto reading = settings.get<ReadOptions>();
  const std::string outcomes_path = cohort.outcomes_file(reading);
  append(needs,
         std::vector<Need>{{.path = cohort.path, .role = "cohort", .setting = "input.path", .sheet = reading.sheet},
                           {.path = cohort.compare_path,
                            .role = "second_table",
                            .setting = "input.compare_path",
                            .sheet = reading.sheet},
                           {.path = cohort.reference_path,
                            .role = "reference",
                            .setting = "diagnostics.reference_path",
                            .sheet = reading.sheet},
                           {.path = outcomes_path,
                            .role = "outcomes",
                            .setting = std::string(cohort.outcomes_setting()),
                            .sheet = reading.outcomes_sheet,
                            .key = sheet_key(outcomes_path, reading.outcomes_sheet)},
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
  for (Need& need : needs) {
    if (need.key.empty()) need.key = need.path;
  }
  return needs;
}

ReadOptions read_options(const Settings& settings, std::string_view role) {
  const auto cohort = settings.get<CohortOptions>();
  auto options = settings.get<ReadOptions>();
  options.expected_names = cohort.targets.empty() ? Strings{std::string(kUsualTarget)} : cohort.targets;
  options.expected_names.emplace(options.expected_names.begin(),
                                 cohort.id_column.empty() ? kUsualId : cohort.id_column);
  // Timed events take the place of an outcome column.
  if (settings.get<TimeOptions>().has_events()) options.expected_names.resize(1);
  if (role == "outcomes" && !cohort.outcomes_id.empty()) options.expected_names.push_back(cohort.outcomes_id);
  options.is_the_cohort = role == "cohort";
  if (role == "cohort" || role == "second_table" || role == "reference") return options;
  options.separator.clear();
  options.header_row.reset();
  return options;
}

std::optional<Strings> column_mentions(const Settings& settings, const Workspace& workspace) {
  if (const auto bundle = settings.get<BundleOptions>();
      !(bundle.root + bundle.labels_path + bundle.targets_path).empty())
    return std::nullopt;
  Strings mentions{std::string(kUsualId), std::string(kUsualTarget), std::string(kUsualScores)};
  add_texts(settings, mentions);
  for (const SettingValues& model : settings.models) add_texts(model, mentions);
  for (const ScorerKind* kind : scorer_kinds()) {
    const auto read = kind->reads == nullptr ? Strings{} : kind->reads(settings, workspace);
    if (!read) return std::nullopt;
    append(mentions, *read);
  }
  return mentions;
}

Settings with_contracts_named(Settings settings, const Workspace& workspace) {
  for (SettingValues& model : settings.models) {
    const std::string path = contract_path(workspace, model.get<ModelOptions>());
    if (!path.empty()) model.given["contract"] = path;
  }
  return settings;
}

}  // namespace wardcheck
