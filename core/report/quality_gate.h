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

WARDCHECK_ENUM(RuleScope, cohort_size, metric, worst_slice, critical_slice, degradation, stress, alarms)

struct GateRule {
  std::string rule;  // its path in the policy
  std::string model;
  GateStatus status{};
  std::string metric;
  double value = kMissing;
  double bound = 0;
  std::string note;
  RuleScope scope{};
  std::string bound_is;  // min, max, min_ci_lower, max_ci_upper or max_ci_lower
  // The subgroup that was judged, if any, and whether it has so few events that its value is mostly noise.
  std::string column;
  std::string label;
  bool few_events = false;
  size_t more_failing = 0;  // subgroups, besides that one
  bool is_close = false;    // the bound lies within the value's interval
  std::string reason;       // why there is no value, as a status
  WARDCHECK_FIELDS(GateRule, rule, model, status, metric, value, bound, note, scope, bound_is, column, label,
                   few_events, more_failing, is_close, reason)
};

struct QualityGate {
  GateStatus status{};
  std::vector<GateRule> rules;
  WARDCHECK_FIELDS(QualityGate, status, rules)
};

struct QualityRule {
  std::string path;
  RuleScope scope = RuleScope::metric;
  std::string metric;
  std::string bound;
  double limit = kMissing;
  std::string column;
  std::string label;
};

// Refuses an unknown key, a bound that is no number, and a policy with no rule. With no policy, there are no rules.
std::vector<QualityRule> read_quality_policy(const Document& policy);

QualityGate apply_quality_gate(const std::vector<QualityRule>& rules, const Report& report);

GateStatus worst_status(const std::vector<GateRule>& rules);

}  // namespace wardcheck
