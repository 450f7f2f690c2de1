// Could someone tell from a model's errors who was in its training set? This is the loss-threshold attack of Yeom and
// colleagues (IEEE CSF 2018), at its best threshold.
#pragma once

#include "analyses/analysis.h"

namespace wardcheck {

WARDCHECK_ENUM(AuditFinding, membership_risk)
WARDCHECK_ENUM(AuditNotice, audit_needs_risks, audit_groups_small)
WARDCHECK_ENUM(RiskLevel, low, moderate, high)
WARDCHECK_ENUM(AuditStatus, pass, fail)

struct AuditOptions {
  RiskLevel max_risk = RiskLevel::moderate;

  static SettingTable settings();
};

struct MembershipAudit {
  size_t n_members = 0;
  size_t n_others = 0;
  double member_advantage = 0;  // the KS distance between the two groups' losses
  double attack_auc = 0;
  RiskLevel risk_level{};
  AuditStatus status{};  // of the privacy gate
  double by_chance = 0;  // the advantage that groups this small exceed one time in twenty, with no leak
  WARDCHECK_FIELDS(MembershipAudit, n_members, n_others, member_advantage, attack_auc, risk_level, status, by_chance)
};

struct AuditPart {
  MembershipAudit membership_audit;
  WARDCHECK_FIELDS(AuditPart, membership_audit)
};

AnalysisKind audit_analysis();

}  // namespace wardcheck
