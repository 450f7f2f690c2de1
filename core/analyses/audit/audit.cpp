#include "analyses/audit/audit.h"

#include <array>

#include "metrics/describe.h"
#include "outcomes/classes.h"

namespace wardcheck {
namespace {

constexpr std::string_view kSetting = "input.split_column";
constexpr std::array<std::string_view, 3> kLevels{"low", "moderate", "high"};

size_t level_of(double risk) { return (risk >= 0.15 - 1e-12 ? 1 : 0) + (risk >= 0.35 - 1e-12 ? 1 : 0); }

}  // namespace

Doubles read_membership(const Cohort& cohort, const Column& split) {
  static const Strings kMembers{"train", "member", "1"};
  static const Strings kOthers{"test", "holdout", "validation", "0"};
  Doubles is_member;
  for (size_t i = 0; i < cohort.size(); ++i) {
    const std::string word = class_key(split.text(cohort.rows[i]));
    is_member.push_back(static_cast<double>(std::ranges::count(kMembers, word)));
    if (is_member.back() == 1 || std::ranges::count(kOthers, word) > 0) continue;
    refuse(
        {Cause::bad_cell, kSetting, cohort.table->name()}, cohort.place(i), " has ",
        in_quotes(split.text(cohort.rows[i])), " in the split column ", in_quotes(split.name()),
        ". Use train, member, 1 or true for training rows, and test, holdout, validation, 0 or false for the others.");
  }
  return is_member;
}

Rows held_out_rows(const Doubles& is_member) {
  Rows rows = all_rows(is_member.size());
  std::erase_if(rows, [&](uint32_t row) { return is_member[row] == 1; });
  return rows;
}

MembershipAudit audit_membership(const Doubles& losses, const Doubles& is_member, std::string_view highest_risk) {
  Columns groups(2);
  for (size_t row = 0; row < losses.size(); ++row) groups[whole(is_member[row])].push_back(losses[row]);
  const double auroc = Ranks(is_member, losses).measure<double>(Doubles(losses.size(), 1), false).auroc;
  MembershipAudit audit{groups[1].size(), groups[0].size(),
                        ks_distance(sorted_observed(groups[0]), sorted_observed(groups[1])),
                        std::max(auroc, 1 - auroc)};
  const size_t level = level_of(std::max(audit.member_advantage, (2 * audit.attack_auc) - 1));
  audit.risk_level = kLevels[level];
  audit.status = kLevels.begin() + level > std::ranges::find(kLevels, highest_risk) ? "fail" : "pass";
  audit.by_chance = 1.358 * std::sqrt(share(1, audit.n_members) + share(1, audit.n_others));
  return audit;
}

Rows audit_models(Study& study, std::vector<std::optional<MembershipAudit>>& audits) {
  const ScoredCohort& cohort = study.current;
  const Column& split = cohort.table->column(study.settings.split_column, kSetting);
  const Doubles is_member = read_membership(cohort, split);
  Rows others = held_out_rows(is_member);
  if (others.empty() || others.size() == cohort.size()) {
    refuse({Cause::invalid_setting, kSetting}, "The membership audit needs both training rows and others, but column ",
           in_quotes(split.name()), " marks only one kind. ",
           "Add the other rows, or leave out the split column (--split-column).");
  }
  for (size_t model = 0; model < study.models.size(); ++model) {
    const std::string& name = study.models[model].name;
    if (!cohort.scored[model]->probabilities) {
      notify(study.notices, AuditNotice::audit_needs_risks, name,
             " has no membership audit, since its scores are not probabilities.");
      continue;
    }
    const MembershipAudit& audit = audits[model].emplace(
        audit_membership(study.kind().losses(*cohort.scored[model]), is_member, study.settings.max_privacy_risk));
    if (audit.risk_level == "low" ||
        kLevels.begin() + level_of(audit.by_chance) < std::ranges::find(kLevels, audit.risk_level))
      continue;
    notify(study.notices, AuditNotice::audit_groups_small, "With ", counted(audit.n_members, "training row"), " and ",
           counted(audit.n_others, "other"), ", chance alone could give ", name, "'s ", audit.risk_level,
           " membership risk.");
  }
  return others;
}

}  // namespace wardcheck
