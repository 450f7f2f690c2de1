#include "report/report.h"

#include "analyses/drift/options.h"

namespace wardcheck {
namespace {

void describe(const Cohort& cohort, const Strings& names, CohortTable& table, Steps& steps) {
  steps.then("Describing the cohort", 0.2, [&cohort, names, &table, &steps] {
    table = count_cohort(cohort);
    std::vector<const Column*> columns;
    for (const auto& name : names) {
      const Column& column = cohort.table->column(name, "input.metadata_columns");
      if (std::ranges::count(columns, &column) > 0) continue;
      columns.push_back(&column);
      steps.then("", 1, [&cohort, &table, &column] { table.columns.push_back(summarise_column(cohort, column)); });
    }
  });
}

std::vector<InputFile> list_inputs(const Workspace& workspace, const std::vector<Need>& needs) {
  std::vector<InputFile> inputs;
  for (const Need& need : needs) {
    const File* const file = workspace.find(need.key);
    const auto is_listed = [&](const InputFile& input) {
      return input.role == need.role && input.sha256 == file->sha256 && input.name == file_name(need.path);
    };
    if (file == nullptr || std::ranges::any_of(inputs, is_listed)) continue;
    inputs.push_back({need.role, file_name(need.path), file->sha256});
    if (file->table && !file->table->reading().sheet.empty()) inputs.back().sheet = file->table->reading().sheet;
    append(inputs, file->side_files);
  }
  std::ranges::stable_partition(inputs, [](const InputFile& input) { return input.role == "cohort"; });
  return inputs;
}

ModelReport describe_model(const Model& model, const Scored& scored) {
  const auto if_any = [](double threshold) { return std::isnan(threshold) ? std::nullopt : std::optional(threshold); };
  const Claims claims = model.scorer->claims();
  return {.name = model.name,
          .source = {std::string(model.source->name)},
          .inputs = model.feeds,
          .null_fill = model.fill,
          .thresholds = collect(model.thresholds, if_any),
          .threshold_is_default = model.threshold_is_default,
          .probabilities = scored.probabilities,
          .sha256 = claims.sha256,
          .formula = claims.formula == nullptr ? std::nullopt : std::optional(*claims.formula),
          .scored_by = claims.scored_by,
          .capacity = model.capacity};
}

Finding finding_of(GateStatus status) {
  if (status == GateStatus::pass) return {Question::trust, StudyFinding::gate_pass, Tone::good};
  return {Question::trust, status == GateStatus::fail ? StudyFinding::gate_fail : StudyFinding::gate_investigate,
          Tone::bad};
}

}  // namespace

SettingTable AboutOptions::settings() {
  return {
      {"project", "--project <name>", &AboutOptions::project, "Title", "A name for the report."},
      {"about.intended_use", "--intended-use <text>", &AboutOptions::intended_use, "Intended use",
       "What the model is for, in your words."},
      {"about.setting", "--setting <text>", &AboutOptions::care_setting, "Setting",
       "Where and when these patients were seen."},
      {"about.outcome", "--outcome-definition <text>", &AboutOptions::outcome_definition, "Outcome definition",
       "What counted as the outcome, and by when."},

  };
}

void start_report(const Study& study, const Settings& settings, const std::vector<Need>& needs, Report& report,
                  Steps& steps) {
  report = {.task = {std::string(study.kind().name)},
            .task_source = study.task_source,
            .labels = study.current.outcome.labels,
            .primary_metric = std::string(study.primary->name),
            .n_samples = study.current.size(),
            .exclusions = study.current.exclusions,
            .inputs = list_inputs(study.files, needs),
            .kind = &study.kind(),
            .confidence_level = study.intervals.level};
  for (size_t i = 0; i < study.models.size(); ++i)
    report.models.push_back(describe_model(study.models[i], *study.current.scored[i]));
  for (size_t i = 0; i < study.current.groupings.size(); ++i) {
    const Grouping& groups = study.current.groupings[i];
    report.subgroups.push_back({groups.name,
                                study.reference ? labels_of_both(study.reference->groupings[i], groups) : groups.labels,
                                groups.over_time});
  }
  Strings columns = study.input_columns();
  append(columns, study.subgroups.metadata_columns);
  append(columns, settings.get<DriftOptions>().numeric_metadata);
  append(columns, settings.get<DriftOptions>().categorical_metadata);
  describe(study.current, columns, report.cohort, steps);
  if (study.reference) describe(*study.reference, columns, report.reference_cohort.emplace(), steps);
}

void finish_report(const std::vector<QualityRule>& rules, Report& report) {
  std::vector<Finding>& findings = report.findings;
  // The default threshold is no one's choice, so a primary metric that rests on it supports only the checks.
  if (find_metric(report.kind->metrics().all, report.primary_metric)->uses_threshold &&
      std::ranges::any_of(report.models, &ModelReport::threshold_is_default)) {
    std::erase_if(findings, [](const Finding& finding) {
      return finding.question != Question::trust && finding.question != Question::working;
    });
    findings.insert(findings.begin(),
                    {Question::trust, StudyFinding::primary_needs_threshold, Tone::unsure, report.primary_metric});
  }
  if (rules.empty()) return;
  findings.insert(findings.begin(), finding_of(report.quality_gate.emplace(apply_quality_gate(rules, report)).status));
}

}  // namespace wardcheck
