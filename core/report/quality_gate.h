// quality-policy/v1: inclusive bounds that every model must meet.
#pragma once

#include "base/json_fwd.h"
#include "base/settings.h"

namespace wardcheck {

struct Report;

struct GateOptions {
  Document policy;

  static SettingTable settings();
};

WARDCHECK_ENUM(GateStatus, pass, investigate, fail)

struct GateRule {
  std::string rule;  // its path in the policy
  std::string model;
  GateStatus status{};
  std::string metric;
  double value = kMissing;
  double bound = 0;
  std::string note;
  WARDCHECK_FIELDS(GateRule, rule, model, status, metric, value, bound, note)
};

struct QualityGate {
  GateStatus status{};
  std::vector<GateRule> rules;
  WARDCHECK_FIELDS(QualityGate, status, rules)
};

struct QualityRule {
  enum class Scope : uint8_t { cohort_size, metric, worst_slice, critical_slice, degradation, stress, alarms };

  std::string path;
  Scope scope = Scope::metric;
  std::string metric;
  std::string bound;  // min, max, min_ci_lower, max_ci_upper or max_ci_lower
  double limit = kMissing;
  std::string column;
  std::string label;
};

// Refuses an unknown key, a bound that is no number, and a policy with no rule. With no policy, there are no rules.
std::vector<QualityRule> read_quality_policy(const Document& policy);

QualityGate apply_quality_gate(const std::vector<QualityRule>& rules, const Report& report);

GateStatus worst_status(const std::vector<GateRule>& rules);

}  // namespace wardcheck
