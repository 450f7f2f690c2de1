// The report: plain data, of which every view is a function. It holds no patient's row.
#pragma once

#include "analyses/conclusions.h"
#include "report/cohort_table.h"
#include "report/quality_gate.h"
#include "study/study.h"
#include "study/study_format.h"

namespace wardcheck {

struct AboutOptions {
  std::string project;
  std::string intended_use;
  std::string care_setting;
  std::string outcome_definition;

  static SettingTable settings();
};

struct ScorerName : std::string {
  static constexpr Declaration kDeclaration{"ScorerName"};
};

struct ModelReport {
  std::string name;
  ScorerName source;
  std::vector<Feed> inputs;
  double null_fill = kMissing;
  std::vector<std::optional<double>> thresholds;
  bool threshold_is_default = false;
  bool probabilities = true;
  Parts parts;
  std::string sha256;  // of the model's file, if it has one
  Omittable<FormulaText> formula;
  Omittable<ScoredBy> scored_by;
  Omittable<double> capacity;  // if that chose its threshold
  WARDCHECK_FIELDS(ModelReport, name, source, inputs, null_fill, thresholds, threshold_is_default, probabilities,
                   formula, scored_by, capacity, parts)
};

struct Subgrouping {
  std::string column;
  Strings labels;  // of both cohorts, in reading order
  bool over_time = false;
  WARDCHECK_FIELDS(Subgrouping, column, labels, over_time)
};

struct Withheld {
  std::string what;
  std::string why;
  WARDCHECK_FIELDS(Withheld, what, why)
};

WARDCHECK_ENUM(Decision, allow, deny, needs_review)

struct ReleaseDecision {
  Decision decision = Decision::deny;
  Strings reason_codes;
  std::string explanation;
  std::vector<Withheld> withheld;
  WARDCHECK_FIELDS(ReleaseDecision, decision, reason_codes, explanation, withheld)
};

// Findings that belong to no one analysis.
WARDCHECK_ENUM(StudyFinding, gate_pass, gate_fail, gate_investigate, primary_needs_threshold)

struct Report {
  static constexpr std::string_view schema_version = "wardcheck-report/v1";
  std::string version;  // the core knows neither its version nor the time, so the engine gives both
  std::string created_at;
  TaskName task;
  std::string task_source;
  Strings labels;
  std::string primary_metric;
  size_t n_samples = 0;
  Exclusions exclusions;
  StudyDocument study;
  std::vector<InputFile> inputs;
  Notices notices;
  std::vector<Finding> findings;
  CohortTable cohort;
  std::vector<Subgrouping> subgroups;
  Parts parts;
  std::vector<ModelReport> models;
  Omittable<CohortTable> reference_cohort;
  Omittable<QualityGate> quality_gate;
  Omittable<ReleaseDecision> release;
  WARDCHECK_FIELDS(Report, schema_version, version, created_at, task, task_source, labels, primary_metric, n_samples,
                   exclusions, study, inputs, notices, findings, cohort, subgroups, parts, models, reference_cohort,
                   quality_gate, release)

  const OutcomeKind* kind = nullptr;
  double confidence_level = kMissing;
};

// All that the study says of itself, before any analysis. The cohort tables are filled in by the steps.
void start_report(const Study& study, const Settings& settings, const std::vector<Need>& needs, Report& report,
                  Steps& steps);
// Applies the gate, and settles which of the analyses' findings stand.
void finish_report(const std::vector<QualityRule>& rules, Report& report);

}  // namespace wardcheck
