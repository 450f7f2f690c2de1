#include "analyses/audit/audit.h"

#include <numeric>

#include "metrics/describe.h"

namespace wardcheck {
namespace {

// The margin keeps rounding from putting an exact 0.15 or 0.35 in the level below.
RiskLevel level_of(double risk) {
  if (risk >= 0.35 - 1e-12) return RiskLevel::high;
  return risk >= 0.15 - 1e-12 ? RiskLevel::moderate : RiskLevel::low;
}

// As many rows of equal weight would tell as much.
double effective_size(const Doubles& weights) {
  return std::pow(std::reduce(weights.begin(), weights.end()), 2) / weighted_sum(weights, weights);
}

double weighted_ks_distance(const Doubles& losses, const Doubles& weights, size_t members) {
  const auto [values, of_row] = distinct_of(losses);
  Columns below(2, Doubles(values.size()));
  for (size_t row = 0; row < losses.size(); ++row) below[row < members ? 0 : 1][of_row[row]] += weights[row];
  for (Doubles& group : below) std::inclusive_scan(group.begin(), group.end(), group.begin());
  const auto gap = [&](uint32_t i) {
    return std::abs((below[0][i] / below[0].back()) - (below[1][i] / below[1].back()));
  };
  return std::ranges::max(collect(all_rows(values.size()), gap));
}

MembershipAudit audit_losses(const OutcomeKind& kind, const Scored& members, const Scored& others, RiskLevel max_risk) {
  // The 95th percentile of the Kolmogorov distribution.
  constexpr double kCriticalDistance = 1.358;
  // Each group is weighted by itself, or the audit would tell them apart by how long they were followed.
  const Columns by_group{members.estimator().weights(members), others.estimator().weights(others)};
  const Doubles weights = flattened(by_group);
  const Doubles losses = flattened({kind.losses(members), kind.losses(others)});
  Doubles is_member(members.size(), 1);
  is_member.resize(losses.size(), 0);
  const double auroc = Ranks(is_member, losses).measure(weights, false).auroc;
  MembershipAudit audit{members.size(), others.size(), weighted_ks_distance(losses, weights, members.size()),
                        std::max(auroc, 1 - auroc)};
  audit.risk_level = level_of(std::max(audit.member_advantage, (2 * audit.attack_auc) - 1));
  audit.status = audit.risk_level > max_risk ? AuditStatus::fail : AuditStatus::pass;
  audit.by_chance =
      kCriticalDistance * std::sqrt((1 / effective_size(by_group[0])) + (1 / effective_size(by_group[1])));
  return audit;
}

std::optional<MembershipAudit> audit_model(const Study& study, size_t model, RiskLevel max_risk, Notices& notices) {
  const std::string& name = study.models[model].name;
  const Scored& others = *study.current.scored[model];
  if (!others.probabilities) {
    notify(notices, AuditNotice::audit_needs_risks, name,
           " has no membership audit, since its scores are not probabilities.");
    return std::nullopt;
  }
  const Scored& members = *study.current.training[model];
  if (!members.estimator().can_tell(members) || !others.estimator().can_tell(others)) {
    notify(notices, AuditNotice::audit_needs_risks, name, " has no membership audit, since ",
           members.estimator().can_tell(members) ? "none of the other rows" : "no training row",
           " was followed to the horizon.");
    return std::nullopt;
  }
  const MembershipAudit audit = audit_losses(study.kind(), members, others, max_risk);
  if (audit.risk_level != RiskLevel::low && level_of(audit.by_chance) >= audit.risk_level) {
    notify(notices, AuditNotice::audit_groups_small, "With ", counted(audit.n_members, "training row"), " and ",
           counted(audit.n_others, "other"), ", chance alone could give ", name, "'s ", name_of(audit.risk_level),
           " membership risk.");
  }
  return audit;
}

class Audit final : public Analysis {
 public:
  Audit(const Study& study, AuditOptions options, Notices& notices) {
    for (size_t model = 0; model < study.models.size(); ++model)
      audits_.push_back(audit_model(study, model, options.max_risk, notices));
  }

  void schedule(Steps& /*steps*/, Resampling& /*resampling*/) override {}

  void conclude(size_t model, Conclusions& conclusions) override {
    const auto& audit = audits_[model];
    if (!audit) return;
    conclusions.report.add(AuditPart{*audit});
    conclusions.find(
        {Question::trust, AuditFinding::membership_risk, audit->status == AuditStatus::fail ? Tone::bad : Tone::plain});
  }

  void conclude(Conclusions& /*conclusions*/) override {}

 private:
  std::vector<std::optional<MembershipAudit>> audits_;
};

}  // namespace

SettingTable AuditOptions::settings() {
  return {
      {"privacy.max_risk", "--max-privacy-risk <level>", &AuditOptions::max_risk, "Highest membership risk",
       "The privacy gate fails above it."},
  };
}

AnalysisKind audit_analysis() {
  return {.options = option_group<AuditOptions>(),
          .start = [](const Study& study, const Settings& settings, Notices& notices) -> std::unique_ptr<Analysis> {
            if (study.current.training.empty()) return nullptr;
            return std::make_unique<Audit>(study, settings.get<AuditOptions>(), notices);
          },
          .model_part = part_type<Omittable<AuditPart>>,
          .findings = declaration_of(AuditFinding{}),
          .notices = declaration_of(AuditNotice{})};
}

}  // namespace wardcheck
