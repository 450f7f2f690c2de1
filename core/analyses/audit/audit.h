// Could someone tell from a model's errors who was in its training set?
#pragma once

#include "study/study.h"

namespace wardcheck {

WARDCHECK_ENUM(AuditNotice, audit_needs_risks, audit_groups_small)

struct MembershipAudit {
  size_t n_members = 0;
  size_t n_others = 0;
  double member_advantage = kMissing;  // the KS distance between the two groups' losses
  double attack_auc = kMissing;
  std::string risk_level;
  std::string status;           // of the privacy gate: "pass" or "fail"
  double by_chance = kMissing;  // the advantage that groups this small exceed one time in twenty, with no leak
};

// 1 for each training row. Refuses any other word.
Doubles read_membership(const Cohort& cohort, const Column& split);

MembershipAudit audit_membership(const Doubles& losses, const Doubles& is_member, std::string_view highest_risk);

// Audits each model, if the study has a split column, and gives the positions of the rows that are not training rows.
Rows audit_models(Study& study, std::vector<std::optional<MembershipAudit>>& audits);

Rows held_out_rows(const Doubles& is_member);

}  // namespace wardcheck
