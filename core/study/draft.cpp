#include "study/draft.h"

#include "base/json.h"
#include "base/limits.h"
#include "models/columns/columns.h"
#include "models/scorers.h"
#include "outcomes/classes.h"
#include "pasteur/bundle.h"
#include "release/release.h"

namespace wardcheck {
namespace {

void require_same_patients(const Cohort& a, const Cohort& b) {
  for (size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
    if (i < a.size() && i < b.size() && a.id(i) == b.id(i)) continue;
    const bool only_in_a = i == b.size() || (i < a.size() && id_before(a.id(i), b.id(i)));
    refuse({Cause::mismatch, "input.compare_path", b.table->name()}, (only_in_a ? a : b).place(i), " is not in ",
           (only_in_a ? b : a).table->name(),
           ". A paired comparison needs the same IDs in both tables; for different patients, use a reference cohort "
           "(--reference).");
  }
  for (size_t label = 0; label < a.outcome.truth.size(); ++label) {
    const size_t i =
        std::ranges::mismatch(a.outcome.truth[label], b.outcome.truth[label]).in1 - a.outcome.truth[label].begin();
    if (i < a.size())
      refuse({Cause::mismatch, "input.compare_path", b.table->name()}, a.place(i), " and ", b.place(i),
             " have different outcomes. A paired comparison needs the same target in both.");
  }
}

const Metric* named_metric(const OutcomeKind& task, const std::string& name, std::string_view setting) {
  if (const Metric* metric = find_metric(task.metrics().all, fold(name))) return metric;
  Strings names;
  for (const Metric* metric : task.metrics().all) names.emplace_back(metric->name);
  refuse({Cause::invalid_setting, setting}, "A ", task.name, " study has no metric ", in_quotes(name),
         ". Its metrics are ", join(names, ", "), ".");
}

}  // namespace

Prepared::Prepared(Workspace files, const Settings& settings, Purpose purpose)
    : workspace(std::move(files)), given(settings), study{settings} {
  if (!given.quality_gate.json.empty()) quality_rules = read_quality_policy(Json::parse(given.quality_gate.json));
  if (!given.bundle_root.empty()) adopt_bundle();
  const Settings& s = study.settings;
  if (purpose == Purpose::evaluate || !s.models.empty()) study.models = gather_models(workspace, s);

  if (!s.compare_path.empty() && (study.models.size() != 1 || study.models.front().can_be_stressed() ||
                                  !s.reference_path.empty() || s.per_id == "max")) {
    refuse({Cause::invalid_setting, "input.compare_path"},
           "Comparing two tables takes one model's scores from each, with no ONNX model, reference or highest score "
           "per ID. ",
           "For more, put the score columns in one table.");
  }
  const CohortSource source = source_for(workspace.table(s.path), purpose);
  ScoredCohort& cohort = study.current = {select_cohort(source, s, study.notices)};
  cohort.outcome.kind = outcome_kinds().front();
  if (source.targets.empty()) return;
  TaskHints hints = task_hints(study.models);
  if (study.models.empty()) {
    const Contract contract = find_contract(workspace, s.model_defaults);
    hints = {.declared = contract.kind, .declared_by = "the contract", .classes = {.any_order = !s.task.empty()}};
    if (!contract.classes.empty()) hints.classes.of_models = {contract.classes};
  }
  hints.given = kind_named(s.task);
  hints.classes.given = s.class_labels;
  hints.classes.score_columns = s.class_score_columns;
  const TaskChoice choice = choose_task(cohort.outcome_columns(), hints, study.notices);
  study.task_source = choice.source;
  cohort.outcome = {choice.kind, choice.labels, choice.kind->read_truth(cohort.outcome_columns(), choice.labels)};

  if (!s.reference_path.empty()) study.reference = matching_cohort(source, s.reference_path);
  if (!s.compare_path.empty()) add_second_table(source);
  fit_models();
  if (purpose == Purpose::simulate) return;
  choose_metrics();
  check_memory();
}

void Prepared::adopt_bundle() {
  Settings& s = study.settings;
  s.path = in_bundle(s, bundle::kClean);
  s.id_column = bundle::kId;
  const File* const file = workspace.find(in_bundle(s, bundle::kRecord));
  const Json record = file == nullptr ? Json() : parse_json(file->text, bundle::kRecord);
  if (file != nullptr && text_at(record, "schema_version") != bundle::kSchema)
    refuse({Cause::invalid_document, "bundle.root", bundle::kRecord}, "The bundle's ", bundle::kRecord, " is not a ",
           bundle::kSchema, ". Make the bundle again.");
  const auto texts = [&](std::string_view key) { return scalar_texts(at_path(record, key)).value_or(Strings{}); };
  const std::string task = text_at(record, "task");
  if (!task.empty() && !s.task.empty() && kind_named(task) != kind_named(s.task)) {
    refuse({Cause::mismatch, "input.task_type", bundle::kRecord}, "The bundle was made for a ", task, " task, not ",
           s.task, " (--task). Make it again for this one.");
  }
  if (const Strings groups = texts("positive_group_ids");
      !groups.empty() && !s.group_ids.empty() && groups != s.group_ids) {
    refuse({Cause::mismatch, "bundle.positive_group_ids", bundle::kRecord}, "The bundle was made for the groups ",
           quoted_list(groups), ", not ", quoted_list(s.group_ids), " (--positive-group-id). Make it again for these.");
  }
  if (s.task.empty()) s.task = task;
  if (std::isnan(s.threshold)) s.threshold = number_at(record, "cutoff");
  if (!s.labels_path.empty() || !s.targets_path.empty() || !s.outcomes_path.empty()) return;
  s.outcomes_path = in_bundle(s, bundle::kOutcomes);
  if (workspace.find(s.outcomes_path) == nullptr) {
    refuse({Cause::invalid_setting, "bundle.labels"},
           "The bundle has no outcomes. Give a groups table (--labels) and its groups (--positive-group-id), or a "
           "targets table (--targets).");
  }
  if (s.targets.empty()) s.targets = texts("targets");
  if (s.class_labels.empty()) s.class_labels = texts("class_labels");
}

Json Prepared::bundle_record() const {
  const Outcome& outcome = study.current.outcome;
  Json record{{"schema_version", bundle::kSchema}, {"feature", given.feature}, {"seed", study.seed()}};
  if (outcome.truth.empty()) return record;
  Strings targets;
  for (const OutcomeCells& cells : study.current.outcome_cells) targets.push_back(cells.column->name());
  record.update({{"task", outcome.kind->name},
                 {"targets", targets},
                 {"class_labels", outcome.kind->has_strata ? outcome.labels : Strings{}},
                 {"positive_group_ids", given.group_ids},
                 {"cutoff", outcome.kind->predicts_risks ? kMissing : given.threshold}});
  return record;
}

CohortSource Prepared::source_for(const Table& table, Purpose purpose) {
  Settings& s = study.settings;
  CohortSource source{
      .table = &table, .targets = s.targets, .needs_id = !s.reference_path.empty() || !s.compare_path.empty()};
  if ((s.labels_path.empty() ? 0 : 1) + (s.targets_path.empty() ? 0 : 1) + (s.outcomes_path.empty() ? 0 : 1) > 1 ||
      s.labels_path.empty() != s.group_ids.empty()) {
    refuse({Cause::invalid_setting, "bundle.labels"},
           "Give the outcome one way: a groups table (--labels) with its groups (--positive-group-id), a targets table "
           "(--targets), or an outcomes table (--outcomes).");
  }
  if (!s.outcomes_path.empty()) source.outcomes = &workspace.table(s.outcomes_path);
  if (!given.bundle_root.empty() && !given.outcomes_path.empty()) source.outcomes_id = given.id_column;
  if (!s.targets_path.empty()) {
    source.outcomes = &workspace.table(s.targets_path);
    source.outcomes_id = given.targets_id_column;
    if (s.task.empty()) s.task = "regression";
  }
  if (!s.labels_path.empty()) use_groups(source);
  const bool may_lack_outcome =
      purpose == Purpose::simulate && source.outcomes == nullptr && table.find("target") == nullptr;
  if (source.targets.empty() && !may_lack_outcome) source.targets = {"target"};
  for (const Model& model : study.models) append(source.score_columns, model.scorer->claims().score_columns);
  return source;
}

void Prepared::use_groups(CohortSource& source) {
  Settings& s = study.settings;
  const TaskHints hints = task_hints(study.models);
  const OutcomeKind* task = kind_named(s.task.empty() && s.group_ids.size() == 1 ? "binary" : s.task);
  if (task == nullptr) task = hints.declared;
  if (task == nullptr)
    refuse({Cause::ambiguous, "input.task_type"},
           "With several groups, say whether the task (--task) is multiclass or multilabel.");
  std::vector<Strings> names = hints.classes.of_models;
  for (const Model& model : study.models) names.push_back(model.contract.classes);
  names.insert(names.begin(), s.class_labels);
  const auto fitting = std::ranges::find_if(
      names, [&](const Strings& list) { return list.size() == s.group_ids.size() && !counts_from_zero(list); });
  const Strings labels = fitting == names.end() ? s.group_ids : *fitting;
  const Column& ids = *find_id_column(*source.table, s, true);
  groups_ = outcomes_from_groups(*source.table, ids, workspace.table(s.labels_path), s.group_ids, *task, labels,
                                 study.notices);
  source.outcomes = &groups_->table;
  source.targets = groups_->targets;
  s.task = task->name;
  s.class_labels = task->has_strata && task->has_several_outputs ? labels : Strings{};
}

ScoredCohort Prepared::matching_cohort(CohortSource source, const std::string& path) {
  source.table = &workspace.table(path);
  ScoredCohort cohort{select_cohort(source, study.settings, study.notices)};
  const Strings& labels = study.current.outcome.labels;
  cohort.outcome = {&study.kind(), labels, study.kind().read_truth(cohort.outcome_columns(), labels)};
  return cohort;
}

void Prepared::add_second_table(const CohortSource& source) {
  const Settings& s = study.settings;
  const ScoredCohort second = matching_cohort(source, s.compare_path);
  require_same_patients(study.current, second);
  study.models.push_back(in_second_table(study.models.front(), s, second.unaltered()));
  study.models.front().name = file_stem(s.path);
  study.models.back().name = file_stem(s.compare_path);
  make_names_unique(study.models);
}

Strings Prepared::role_columns() const {
  const Cohort& cohort = study.current;
  Strings roles;
  if (cohort.id_column != nullptr) roles.push_back(cohort.id_column->name());
  if (!given.bundle_root.empty()) roles.emplace_back(bundle::kOrdinal);
  for (const OutcomeCells& cells : cohort.outcome_cells) {
    if (cells.table == cohort.table) roles.push_back(cells.column->name());
  }
  return roles;
}

void Prepared::fit_models() {
  const Settings& s = study.settings;
  Strings spare{s.cluster_column, s.split_column};
  for (const Model& model : study.models) {
    append(spare, model.scorer->claims().score_columns);
    spare.push_back(model.settings.parity_column);
  }
  std::erase(spare, "");
  Cohorts cohorts{{study.current.unaltered()}, role_columns(), spare};
  if (study.reference) cohorts.rows.push_back(study.reference->unaltered());
  LabelOrder order = s.class_labels.empty() ? LabelOrder::not_at_all : LabelOrder::by_name;
  if (!s.group_ids.empty()) order = LabelOrder::by_output;
  for (Model& model : study.models) fit_model(model, cohorts, study.current.outcome, order, s.threshold, study.notices);
  if (s.per_id == "max" && study.kind().has_several_outputs) {
    refuse({Cause::invalid_setting, "input.per_id"},
           "A model with several outputs has no one highest score. Keep the first or last row of each ID (--per-id).");
  }
  Strings names;
  for (const Model& model : study.models) names.push_back(model.name);
  released_model(s, names);
}

void Prepared::choose_metrics() {
  const Settings& s = study.settings;
  const OutcomeKind& task = study.kind();
  study.primary = s.primary_metric.empty() ? task.metrics().all.front()
                                           : named_metric(task, s.primary_metric, "evaluation.primary_metric");
  if (!study.primary->comparable()) {
    refuse({Cause::invalid_setting, "evaluation.primary_metric"}, in_quotes(s.primary_metric),
           " cannot be the primary metric (--primary-metric), which needs a direction and a resampled interval.");
  }
  for (const auto& [name, threshold] : s.practical_thresholds)
    named_metric(task, name, "diagnostics.practical_thresholds");
  const bool stressed = std::ranges::any_of(study.models, &Model::can_be_stressed);
  Metrics wanted = stressed ? stress_metrics(study) : Metrics{study.primary};
  for (const auto& name : s.metrics) wanted.push_back(named_metric(task, name, "evaluation.metrics"));
  study.metrics = task.metrics().all;
  std::erase_if(study.metrics,
                [&](const Metric* metric) { return !s.metrics.empty() && std::ranges::count(wanted, metric) == 0; });
  if (stressed && !task.predicts_risks && moments(study.current.outcome.truth.front()).constant()) {
    refuse({Cause::bad_cell, "input.target_column"}, "Every patient has the same value of ",
           in_quotes(study.current.outcome.labels.front()),
           ". The stress scores divide by the target's variance, so a constant target is refused. Check the outcome "
           "column (--target).");
  }
}

// Rough, and on the high side: tables, versions of the scores, replicates, and each worker's copy of the models.
void Prepared::check_memory() const {
  const Settings& s = study.settings;
  double bytes = 300e6;
  for (const auto& [path, file] : workspace.files) bytes += file.table ? file.table->bytes() : 4 * file.bytes;
  const auto rows = static_cast<double>(study.current.size() + (study.reference ? study.reference->size() : 0));
  const auto outputs = static_cast<double>(study.current.outcome.truth.size());
  const auto models = static_cast<double>(study.models.size());
  bytes += rows * outputs * ((models * (s.feature.empty() && s.bundle_root.empty() ? 30 : 130)) + 150);
  double series = 1 + outputs + (s.scan ? static_cast<double>(study.input_columns().size()) / 2 : 0);
  Notices repeated;
  for (const auto& slice : s.slices) {
    const auto groups =
        static_cast<double>(make_grouping(study.current, slice, s.slice_groups, repeated).labels.size());
    series += s.slice_uncertainty ? groups : 0;
  }
  const double cohorts = study.reference ? 2 + (s.cluster_column.empty() ? 0 : 2) : 1;
  if (s.uncertainty) bytes += 8 * s.resamples * series * cohorts * models * static_cast<double>(study.metrics.size());
  if (bytes <= limits::kStudyBytes) return;
  refuse({Cause::past_limit}, "This study would need about ", rounded(bytes / 1e9), " GB of memory, and the limit is ",
         limits::kStudyBytes / 1e9, " GB. Use fewer rows, columns, models, subgroups or resamples (--resamples).");
}

StressPlan Prepared::stress_plan() {
  if (given.bundle_root.empty()) return plan_stress(study);
  BundleTables tables;
  for (const Need& need : needed_files(given, workspace.bundle_files)) {
    if (need.role == "blackout") tables.blackout = &workspace.table(need.path);
    if (need.role == "jitter") tables.jitter.push_back(&workspace.table(need.path));
    if (need.role == "flipper") tables.flipper = &workspace.table(need.path);
  }
  return read_bundle(study, tables);
}

Strings Prepared::bundle_features() const {
  const Table& table = *study.current.table;
  Strings names = study.input_columns();
  if (names.empty()) names = given.model_defaults.features;
  if (names.empty()) names = find_contract(workspace, given.model_defaults).feature_order;
  for (auto& name : names) name = table.column(name, "model_defaults.features").name();
  const bool listed = !names.empty();
  const Strings roles = role_columns();
  for (const Column& column : table.columns()) {
    const bool is_key = std::ranges::count(roles, column.name()) > 0 || column.name() == bundle::kId ||
                        column.name() == bundle::kOrdinal;
    if (!listed && !is_key && !column.unnamed()) names.push_back(column.name());
  }
  if (!given.feature.empty() && std::ranges::count(names, table.column(given.feature, "stress.feature").name()) == 0) {
    refuse({Cause::invalid_setting, "stress.feature"}, in_quotes(given.feature),
           " (--feature) is not among the bundle's features, which are ", quoted_list(names), ".");
  }
  return names;
}

}  // namespace wardcheck
