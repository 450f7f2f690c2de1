// quality-policy/v1: inclusive bounds that every model must meet.
#pragma once

#include "report/report.h"

namespace wardcheck {

struct QualityRule {
  enum class Scope : uint8_t { cohort_size, metric, worst_slice, critical_slice, degradation, stress };

  std::string path;
  Scope scope = Scope::metric;
  std::string metric;
  std::string bound;  // min, max, min_ci_lower, max_ci_upper or max_ci_lower
  double limit = kMissing;
  std::string column;
  std::string label;
};

// Refuses an unknown key, a bound that is no number, and a policy with no rule.
std::vector<QualityRule> read_quality_policy(const Json& policy);

QualityGate apply_quality_gate(const std::vector<QualityRule>& rules, const Report& report);

// "fail", else "investigate", else "pass".
std::string worst_status(const std::vector<GateRule>& rules);

}  // namespace wardcheck
