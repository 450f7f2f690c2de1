// The report: plain data, of which every view is a function. It holds no patient's row.
#pragma once

#include "analyses/audit/audit.h"
#include "analyses/comparison/comparison.h"
#include "analyses/drift/drift.h"
#include "analyses/parity/parity.h"
#include "analyses/stress/scan.h"
#include "analyses/stress/stress_test.h"
#include "analyses/stress/sweep.h"
#include "report/cohort_table.h"

namespace wardcheck {

struct ModelReport : Performance, StressResult {
  std::string name;
  std::string source;  // "onnx", "columns" or "supplied"
  std::string sha256;  // of an ONNX file
  std::vector<Feed> inputs;
  double null_fill = kMissing;
  Doubles thresholds;
  bool threshold_is_default = false;
  bool probabilities = true;
  Named<ScannedInput> scan;
  std::optional<Sweep> sweep;
  std::optional<Parity> parity;
  std::optional<MembershipAudit> membership_audit;
  std::optional<Drift> drift;
};

struct Subgrouping {
  std::string column;
  Strings labels;  // of both cohorts, in reading order
  bool over_time = false;
};

// What was perturbed, where the settings do not say.
struct StressFacts {
  std::string feature;
  double jitter_sd = kMissing;
  size_t jitter_draws = 0;
  size_t flipper_pairs = 0;
  size_t scan_rows = 0;
};

// A sentence for the summary, in code: the views word it.
struct Finding {
  std::string question;  // "trust", "good", "holds", "compare" or "changed"
  std::string code;
  std::string tone;  // "good", "bad", "unsure" or "plain"
  std::string model;
  std::string subject;  // a metric, an input or a column
  std::string detail;   // a label, or the other model
  Estimate value;
};

struct GateRule {
  std::string rule;  // its path in the policy
  std::string model;
  std::string status;
  std::string metric;
  double value = kMissing;
  double bound = kMissing;
  std::string note;
};

struct QualityGate {
  std::string status;
  std::vector<GateRule> rules;
};

struct Withheld {
  std::string what;
  std::string why;
};

struct ReleaseDecision {
  std::string decision;
  Strings reason_codes;
  std::string explanation;
  std::vector<Withheld> withheld;
};

struct Report {
  Settings study;
  const OutcomeKind* kind = nullptr;
  std::string task_source;
  Strings labels;
  std::string primary_metric;
  std::vector<InputFile> inputs;
  Notices notices;
  CohortTable cohort;
  std::optional<CohortTable> reference_cohort;
  std::vector<Subgrouping> subgroups;
  StressFacts stressed;
  std::vector<ModelReport> models;
  std::vector<Comparison> comparisons;
  std::vector<Finding> findings;
  std::optional<QualityGate> quality_gate;
  std::optional<ReleaseDecision> release;
};

// When a document was made, and by which version. The core has no clock.
struct Stamp {
  std::string version;
  std::string created_at;
};

Json report_json(const Report& report, const Stamp& stamp);

// The result of `evaluate TYPE`, with Pasteur's neutral values where nothing was measured.
Json pasteur_json(const Report& report, const ModelReport& model, const Stamp& stamp);

}  // namespace wardcheck
