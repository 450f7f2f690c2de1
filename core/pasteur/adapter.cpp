#include "pasteur/adapter.h"

#include "base/json.h"
#include "models/supplied/supplied.h"
#include "outcomes/classes.h"
#include "pasteur/groups.h"

namespace wardcheck {
namespace {

std::string in_bundle(const BundleOptions& options, std::string_view file) {
  return concat(options.root, options.root.ends_with('/') ? "" : "/", file);
}

Strings jitter_draws(const Strings& bundle_files) {
  Strings draws = bundle_files;
  std::erase_if(draws, [](const std::string& file) {
    constexpr std::string_view kStart = "jitter/jitter_";
    return !file.starts_with(kStart) || !file.ends_with(".parquet") ||
           !std::ranges::all_of(file_stem(file).substr(7), is_digit);
  });
  std::ranges::sort(draws, id_before);
  return draws;
}

void add_bundle(const BundleOptions& options, const Strings& files, std::vector<Need>& needs) {
  const auto add = [&](const std::string& role, Strings wanted, bool required) {
    std::erase_if(wanted, [&](const auto& file) { return std::ranges::count(files, file) == 0; });
    if (wanted.empty() && required) {
      refuse({Cause::mismatch, "bundle.root"}, "The bundle ", in_quotes(options.root), " (--sim-root) has no ",
             role == "cohort" ? bundle::kClean : role + " rows",
             ". Give the folder that simulate wrote, or simulate again with that test.");
    }
    for (const auto& file : wanted)
      needs.push_back({in_bundle(options, file), role, "bundle.root",
                       file == bundle::kRecord ? NeedKind::document : NeedKind::table});
  };
  const auto add_part = [&](BundlePart part, Strings wanted) {
    if (options.type.value_or(part) == part) add(name_of(part), std::move(wanted), options.type.has_value());
  };
  add("cohort", {std::string(bundle::kClean)}, true);
  add("bundle", {std::string(bundle::kRecord), std::string(bundle::kOutcomes)}, false);
  add_part(BundlePart::blackout, {std::string(bundle::kBlackout)});
  add_part(BundlePart::jitter, jitter_draws(files));
  add_part(BundlePart::flipper, {std::string(bundle::kFlipper)});
}

void adopt_bundle(Recipe& recipe, const BundleOptions& options) {
  CohortOptions& cohort = recipe.cohort;
  if (cohort.timing.is_timed())
    refuse({Cause::invalid_setting, "input.score_time"},
           "A bundle has one row for each ID, and no time of each score (--score-time).");
  if (cohort.periods.is_monitored() || !cohort.reference_where.empty())
    refuse({Cause::invalid_setting, "bundle.root"},
           "A bundle (--sim-root) cannot be monitored, or split into a reference and a current cohort.");
  if (!cohort.outcomes_path.empty() && cohort.outcomes_id.empty()) cohort.outcomes_id = cohort.id_column;
  cohort.path = in_bundle(options, bundle::kClean);
  cohort.id_column = bundle::kId;
  recipe.other_roles.emplace_back(bundle::kOrdinal);
  const File* const file = recipe.files.find(in_bundle(options, bundle::kRecord));
  const Json record = file == nullptr ? Json() : parse_json(file->text, bundle::kRecord);
  if (file != nullptr && text_at(record, "schema_version") != bundle::kSchema)
    refuse({Cause::invalid_document, "bundle.root", bundle::kRecord}, "The bundle's ", bundle::kRecord, " is not a ",
           bundle::kSchema, ". Make the bundle again.");
  const std::string task = text_at(record, "task");
  if (!task.empty() && !recipe.task.task.empty() && kind_named(task) != kind_named(recipe.task.task)) {
    refuse({Cause::mismatch, "input.task_type", bundle::kRecord}, "The bundle was made for a ", task, " task, not ",
           recipe.task.task, " (--task). Make it again for this one.");
  }
  if (const Strings groups = texts_at(record, "positive_group_ids");
      !groups.empty() && !options.group_ids.empty() && groups != options.group_ids) {
    refuse({Cause::mismatch, "bundle.positive_group_ids", bundle::kRecord}, "The bundle was made for the groups ",
           quoted_list(groups), ", not ", quoted_list(options.group_ids),
           " (--positive-group-id). Make it again for these.");
  }
  if (recipe.task.task.empty()) recipe.task.task = task;
  if (const double cutoff = number_at(record, "cutoff"); !recipe.threshold && !std::isnan(cutoff))
    recipe.threshold = cutoff;
  if (!options.labels_path.empty() || !options.targets_path.empty() || !cohort.outcomes_path.empty()) return;
  cohort.outcomes_path = in_bundle(options, bundle::kOutcomes);
  if (recipe.files.find(cohort.outcomes_path) == nullptr) {
    refuse({Cause::invalid_setting, "bundle.labels"},
           "The bundle has no outcomes. Give a groups table (--labels) and its groups (--positive-group-id), or a "
           "targets table (--targets).");
  }
  if (cohort.targets.empty()) cohort.targets = texts_at(record, "targets");
  if (recipe.task.class_labels.empty()) recipe.task.class_labels = texts_at(record, "class_labels");
}

// The groups become an ordinary outcomes table, which takes the place of their file.
void adopt_groups(Recipe& recipe, const BundleOptions& options, Notices& notices) {
  const TaskHints hints = task_hints(recipe.models);
  const OutcomeKind* kind =
      kind_named(recipe.task.task.empty() && options.group_ids.size() == 1 ? "binary" : recipe.task.task);
  if (kind == nullptr) kind = hints.declared;
  if (kind == nullptr)
    refuse({Cause::ambiguous, "input.task_type"},
           "With several groups, say whether the task (--task) is multiclass or multilabel.");
  std::vector<Strings> names{recipe.task.class_labels};
  append(names, hints.classes.of_models);
  for (const Model& model : recipe.models) names.push_back(model.contract.classes);
  const auto fitting = std::ranges::find_if(
      names, [&](const Strings& list) { return list.size() == options.group_ids.size() && !counts_from_zero(list); });
  const Strings labels = fitting == names.end() ? options.group_ids : *fitting;
  const Table& cohort = recipe.files.table(recipe.cohort.path);
  GroupOutcomes outcomes =
      outcomes_from_groups(cohort, *find_id_column(cohort, recipe.cohort, true),
                           recipe.files.table(options.labels_path), options.group_ids, *kind, labels, notices);
  recipe.files.files.at(options.labels_path).table = std::make_shared<Table>(std::move(outcomes.table));
  recipe.cohort.outcomes_path = options.labels_path;
  recipe.cohort.targets = outcomes.targets;
  recipe.task = {std::string(kind->name), kind->has_strata && kind->has_several_outputs ? labels : Strings{}};
  recipe.labels_by_output = true;
}

}  // namespace

SettingTable BundleOptions::settings() {
  return {
      {"bundle.root", "--sim-root <folder>", &BundleOptions::root, "Bundle folder",
       "Perturbed rows, as simulate or Pasteur writes them.", kFile},
      {"bundle.type", "", &BundleOptions::type, "Bundle part", "Default: all that the folder holds."},
      {"bundle.labels", "--labels <file>", &BundleOptions::labels_path, "Groups table",
       "Parquet with group_id and member_ids.", kFile},
      {"bundle.positive_group_ids", "--positive-group-id <id>", &BundleOptions::group_ids, "Groups",
       "One for each class or label, in output order."},
      {"bundle.targets", "--targets <file>", &BundleOptions::targets_path, "Targets table",
       "The true values, for regression.", kFile},
      {"bundle.targets_id_column", "--targets-id-col <column>", &BundleOptions::targets_id_column,
       "ID column of the targets table", ""},
  };
}

void BundleOptions::check(const Settings& /*settings*/) const {
  check_class_count(group_ids);
  check_distinct(group_ids, "bundle.positive_group_ids");
}

std::vector<Need> bundle_needs(const BundleOptions& options, const Strings& bundle_files) {
  std::vector<Need> needs;
  if (!options.root.empty()) add_bundle(options, bundle_files, needs);
  return needs;
}

void adapt_recipe(Recipe& recipe, Notices& notices) {
  const auto options = recipe.settings.get<BundleOptions>();
  if (options.root.empty() && !recipe.settings.get<SuppliedOptions>().predictions.empty())
    refuse({Cause::invalid_setting, "bundle.predictions"},
           "Supplied predictions (--predictions) are scores of a bundle's rows, so they need its folder (--sim-root).");
  if (!options.root.empty()) adopt_bundle(recipe, options);
  const Strings ways{options.labels_path, options.targets_path, recipe.cohort.outcomes_path};
  if (std::ranges::count(ways, "") < 2 || options.labels_path.empty() != options.group_ids.empty()) {
    refuse({Cause::invalid_setting, "bundle.labels"},
           "Give the outcome one way: a groups table (--labels) with its groups (--positive-group-id), a targets table "
           "(--targets), or an outcomes table (--outcomes).");
  }
  if (!options.labels_path.empty()) adopt_groups(recipe, options, notices);
  if (options.targets_path.empty()) return;
  recipe.cohort.outcomes_path = options.targets_path;
  recipe.cohort.outcomes_id = options.targets_id_column;
  recipe.cohort.outcomes_id_setting = "bundle.targets_id_column";
  if (recipe.task.task.empty()) recipe.task.task = "regression";
}

StressPlan plan_stress_or_read_bundle(const StressRequest& request, const Settings& settings) {
  const auto options = settings.get<BundleOptions>();
  if (options.root.empty()) return plan_stress(request);
  const Workspace& files = request.study.files;
  BundleTables tables;
  for (const Need& need : bundle_needs(options, files.bundle_files)) {
    const auto part = value_named<BundlePart>(need.role);
    if (part == BundlePart::blackout) tables.blackout = &files.table(need.path);
    if (part == BundlePart::jitter) tables.jitter.push_back(&files.table(need.path));
    if (part == BundlePart::flipper) tables.flipper = &files.table(need.path);
  }
  return read_bundle(request.study, request.cohort, tables);
}

}  // namespace wardcheck
