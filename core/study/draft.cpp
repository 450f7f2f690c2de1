#include "study/draft.h"

#include "models/columns/columns.h"
#include "models/scorers.h"
#include "study/capacity.h"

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
  if (const size_t i = std::ranges::mismatch(a.timeline.times, b.timeline.times).in1 - a.timeline.times.begin();
      i < a.timeline.times.size()) {
    refuse({Cause::mismatch, "input.compare_path", b.table->name()}, a.place(i), " and ", b.place(i),
           " were scored at different times. A paired comparison needs both models' scores at the same moments.");
  }
  for (size_t label = 0; label < a.outcome.truth.size(); ++label) {
    const size_t i =
        std::ranges::mismatch(a.outcome.truth[label], b.outcome.truth[label]).in1 - a.outcome.truth[label].begin();
    if (i < a.size())
      refuse({Cause::mismatch, "input.compare_path", b.table->name()}, a.place(i), " and ", b.place(i),
             " have different outcomes. A paired comparison needs the same target in both.");
  }
}

// Two tables that agree on who had the event may still differ in who left, and when.
void require_same_follow_up(const Cohort& a, const Cohort& b) {
  const FollowUp& first = a.outcome.follow_up;
  const FollowUp& second = b.outcome.follow_up;
  for (size_t i = 0; i < first.times.size(); ++i) {
    if (first.times[i] != second.times[i] || first.endings[i] != second.endings[i])
      refuse({Cause::mismatch, "input.compare_path", b.table->name()}, a.place(i), " and ", b.place(i),
             " have different follow-up. A paired comparison needs the same in both.");
  }
}

CohortSource source_of(const Draft& draft, const Recipe& recipe, const GivenTask& task) {
  const CohortOptions& options = recipe.cohort;
  CohortSource source{.table = &draft.files.table(options.path),
                      .outcomes = options.outcomes_path.empty() ? nullptr : &draft.files.table(options.outcomes_path),
                      .targets = options.targets,
                      .companions = task.companions,
                      .target_by_default = options.targets == Strings{std::string(kUsualTarget)} &&
                                           recipe.settings.get<CohortOptions>().targets.empty(),
                      .needs_id = !options.reference_path.empty() || !options.compare_path.empty()};
  if (!options.reference_path.empty()) source.spelt_like = {&draft.files.table(options.reference_path), source.table};
  for (const Model& model : draft.models) append(source.score_columns, model.scorer->claims().score_columns);
  for (const Model& model : options.exclude_incomplete ? std::span(draft.models) : std::span<const Model>()) {
    source.score_gaps.push_back(
        {model.name, [model](const Cohort& cohort) { return model.scorer->unscorable(model, unaltered(cohort)); }});
  }
  for (const Companion& companion : task.companions) {
    if (std::ranges::count(source.score_columns, fold(companion.name), fold) > 0)
      refuse({Cause::invalid_setting, "input.prediction_column"}, "Column ", in_quotes(companion.name),
             " cannot be both the ", companion.what, " and a model's scores (--prediction-column).");
  }
  source.scores_by_default = source.score_columns == Strings{std::string(kUsualScores)} &&
                             recipe.settings.get<ColumnOptions>().score_columns.empty();
  return source;
}

TaskHints hints_of(const Draft& draft, const Recipe& recipe, const GivenTask& task) {
  TaskHints hints = task_hints(draft.models);
  if (draft.models.empty()) {
    const Contract contract = find_contract(draft.files, recipe.settings.model_defaults.get<ModelOptions>());
    hints = {
        .declared = contract.kind, .declared_by = "the contract", .classes = {.any_order = !recipe.task.task.empty()}};
    if (!contract.classes.empty()) hints.classes.of_models = {contract.classes};
  }
  hints.given = task.kind;
  hints.classes.settings = &recipe.settings;
  hints.classes.given = recipe.task.class_labels;
  hints.classes.score_columns = recipe.settings.get<ColumnOptions>().class_score_columns;
  return hints;
}

Cohort checked_cohort(const Recipe& recipe, const CohortSource& source, Notices& notices, Problems& problems) {
  Cohort cohort = select_cohort(source, recipe.cohort, notices, problems);
  if (recipe.check_columns) recipe.check_columns(cohort, problems);
  return cohort;
}

// Reads another table's outcomes as the current ones were read, if those could be.
void read_outcome_alike(Cohort& cohort, const Draft& draft, const Settings& settings, Notices& notices,
                        Problems& problems) {
  if (draft.current.outcome.truth.empty() || cohort.outcome_cells.empty()) return;
  problems.attempt([&] {
    cohort.outcome = draft.kind().read(cohort.outcome_columns(), draft.current.outcome.labels, settings, notices);
  });
}

void add_second_table(Draft& draft, const Cohort& second, const Settings& settings) {
  require_same_patients(draft.current, second);
  require_same_follow_up(draft.current, second);
  draft.models.push_back(in_second_table(draft.models.front(), settings, unaltered(second)));
  draft.models.front().name = file_stem(draft.options.path);
  draft.models.back().name = file_stem(draft.options.compare_path);
  make_names_unique(draft.models);
}

Strings role_columns(const Cohort& cohort, const CohortOptions& options, Strings roles) {
  const std::string dates = cohort.days.empty() ? "" : options.periods.column();
  for (const std::string& name :
       split(concat(options.timing.score_time, "+", options.timing.event_time, "+", dates), '+')) {
    if (const Column* column = name.empty() ? nullptr : cohort.table->find(name)) roles.push_back(column->name());
  }
  if (cohort.id_column != nullptr) roles.push_back(cohort.id_column->name());
  for (const auto* list : {&cohort.outcome_cells, &cohort.companion_cells}) {
    for (const OutcomeCells& cells : *list) {
      if (cells.table == cohort.table) roles.push_back(cells.column->name());
    }
  }
  return roles;
}

void fit_models(Draft& draft, const Recipe& recipe, Notices& notices, Problems& problems) {
  Cohorts cohorts{
      {unaltered(draft.current)}, draft.role_columns, {draft.options.cluster_column, draft.options.split_column}};
  if (draft.reference) cohorts.rows.push_back(unaltered(*draft.reference));
  for (const Model& model : draft.models) {
    append(cohorts.spare, model.scorer->claims().score_columns);
    cohorts.spare.push_back(model.options.parity_column);
  }
  std::erase(cohorts.spare, "");
  LabelOrder order = recipe.task.class_labels.empty() ? LabelOrder::not_at_all : LabelOrder::by_name;
  if (recipe.labels_by_output) order = LabelOrder::by_output;
  for (Model& model : draft.models) {
    model.gives_survival = recipe.task.score_is == ScoreMeaning::survival;
    problems.attempt([&] {
      if (!draft.current.outcome.truth.empty())
        return fit_model(model, cohorts, draft.current.outcome, order, draft.threshold, notices);
      // Without the outcome's column, inputs that are taken in file order would be miscounted.
      if (!draft.current.outcome_cells.empty()) std::ignore = model.scorer->choose_inputs(model, cohorts, notices);
    });
  }
  if (recipe.task.score_is == ScoreMeaning::survival && !draft.kind().gives_one_risk()) {
    problems.add({Cause::invalid_setting, "input.score_is", "", {{"input.score_is", ""}}},
                 "A chance of survival (--score-is) is one minus the risk of one event, and this study is ",
                 draft.kind().name, ".");
  }
  if (draft.options.per_id == PerId::max && draft.kind().has_several_outputs) {
    problems.add(
        {Cause::invalid_setting, "input.per_id"},
        "A model with several outputs has no one highest score. Keep the first or last row of each ID (--per-id).");
  }
}

}  // namespace

SettingTable EvaluationOptions::settings() {
  return {
      {"evaluation.threshold", "--threshold --flip-threshold <number>", &EvaluationOptions::threshold,
       "Decision threshold", "A patient at or above it is flagged. Default: 0.5; none for regression."},
      {"evaluation.capacity", "--capacity <share>", &EvaluationOptions::capacity, "Capacity, in place of a threshold",
       "The share of patients that can be acted on; 0.1 means 10%. Each model gets the threshold that fills it.",
       kShare},
      {"evaluation.primary_metric", "--primary-metric <name>", &EvaluationOptions::primary_metric, "Primary metric",
       "What verdicts and rankings go by. Default: AUROC, or RMSE for regression."},
      {"evaluation.metrics", "--metric <name>", &EvaluationOptions::metrics, "Only these metrics",
       "Default: all that the task has."},
  };
}

void EvaluationOptions::check(const Settings& /*settings*/) const {
  if (!threshold || !capacity) return;
  refuse(
      {Cause::invalid_setting, "evaluation.capacity", "", {{"evaluation.threshold", ""}, {"evaluation.capacity", ""}}},
      "A capacity (--capacity) chooses the threshold (--threshold), so give only one of them.");
}

Recipe::Recipe(Workspace workspace, const Settings& given, bool needs_model)
    : settings(given),
      files(std::move(workspace)),
      models(needs_model || !given.models.empty() ? gather_models(files, given) : std::vector<Model>{}),
      cohort(given.get<CohortOptions>()),
      task(given.get<TaskOptions>()),
      threshold(given.get<EvaluationOptions>().threshold) {
  const auto reading = given.get<ReadOptions>();
  cohort.timing = given.get<TimeOptions>();
  cohort.periods = given.get<PeriodOptions>();
  cohort.outcomes_path = sheet_key(cohort.outcomes_file(reading), reading.outcomes_sheet);
}

Draft make_draft(Recipe recipe, Notices& notices) {
  const CohortOptions& options = recipe.cohort;
  options.timing.require_whole(recipe.settings);
  const GivenTask task = given_task(recipe.task, recipe.settings);
  if (options.timing.has_events() && !task.companions.empty()) {
    refuse({Cause::invalid_setting, task.companions.front().setting},
           "Timed events (--event-time) give an outcome of yes or no, so the ", task.companions.front().what,
           " in column ", in_quotes(task.companions.front().name), " would go unused. Leave one of them unset.");
  }
  Draft draft{{.files = std::move(recipe.files),
               .models = std::move(recipe.models),
               .outcome_kind = outcome_kinds().front(),
               .threshold = recipe.threshold,
               .intervals = recipe.settings.get<IntervalOptions>(),
               .subgroups = recipe.settings.get<SubgroupOptions>()},
              options};
  const bool compares = !options.compare_path.empty() && !draft.models.empty();
  if (compares && (draft.models.size() != 1 || draft.can_be_stressed() || options.has_reference() ||
                   options.per_id == PerId::max)) {
    refuse({Cause::invalid_setting, "input.compare_path"},
           "Comparing two tables takes one model's scores from each, with no model file, reference or highest score "
           "per ID. ",
           "For more, put the score columns in one table.");
  }
  for (const auto& [path, file] : draft.files.files) append(notices, file.notices);
  Problems problems;
  CohortSource source = source_of(draft, recipe, task);
  draft.current = checked_cohort(recipe, source, notices, problems);
  draft.current.outcome.kind = draft.outcome_kind;
  draft.role_columns = role_columns(draft.current, options, recipe.other_roles);
  if (source.targets.empty()) {
    problems.raise_if_any();
    return draft;
  }
  if (!draft.current.outcome_cells.empty())
    problems.attempt([&] {
      const TaskChoice choice = choose_task(draft.current.outcome_columns(), hints_of(draft, recipe, task), notices);
      if (options.timing.has_events() && !choice.kind->gives_one_risk()) {
        refuse({Cause::invalid_setting, "input.task_type"}, "The task is ", choice.kind->name, " (from ", choice.source,
               "), but timed events give an outcome of yes or no. Use a model that gives one risk.");
      }
      draft.outcome_kind = choice.kind;
      draft.task_source = choice.source;
      draft.current.outcome =
          choice.kind->read(draft.current.outcome_columns(), choice.labels, recipe.settings, notices);
    });
  if (options.has_reference()) {
    if (!options.reference_path.empty()) source.table = &draft.files.table(options.reference_path);
    source.is_reference = true;
    read_outcome_alike(draft.reference.emplace(checked_cohort(recipe, source, notices, problems)), draft,
                       recipe.settings, notices, problems);
  }
  if (compares) {
    source.table = &draft.files.table(options.compare_path);
    Cohort second = select_cohort(source, options, notices, problems);
    read_outcome_alike(second, draft, recipe.settings, notices, problems);
    problems.raise_if_any();
    add_second_table(draft, second, recipe.settings);
  }
  fit_models(draft, recipe, notices, problems);
  problems.raise_if_any();
  draft.capacity = recipe.settings.get<EvaluationOptions>().capacity;
  await_capacity(draft);
  return draft;
}

void choose_metrics(Draft& draft, const EvaluationOptions& options) {
  draft.metrics = draft.kind().metrics().all;
  draft.primary = options.primary_metric.empty()
                      ? draft.metrics.front()
                      : &draft.metric_named(options.primary_metric, "evaluation.primary_metric");
  if (!draft.primary->comparable()) {
    refuse({Cause::invalid_setting, "evaluation.primary_metric"}, in_quotes(options.primary_metric),
           " cannot be the primary metric (--primary-metric), which needs a direction and a resampled interval.");
  }
  if (options.metrics.empty()) return;
  Metrics wanted = draft.can_be_stressed() ? draft.stress_metrics() : Metrics{draft.primary};
  for (const auto& name : options.metrics) wanted.push_back(&draft.metric_named(name, "evaluation.metrics"));
  std::erase_if(draft.metrics, [&](const Metric* metric) { return !includes(wanted, metric); });
}

}  // namespace wardcheck
