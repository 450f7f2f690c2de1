#include "report/quality_gate.h"

#include "analyses/drift/drift.h"
#include "analyses/monitor/monitor.h"
#include "analyses/stress/stress.h"
#include "base/json.h"
#include "report/report.h"

namespace wardcheck {
namespace {

using Scope = RuleScope;
using Rules = std::vector<QualityRule>;

template <typename... Parts>
[[noreturn]] void refuse_policy(const Parts&... parts) {
  refuse({Cause::invalid_document, "quality_gate"}, "The quality policy (--quality-policy) ", parts...);
}

const Json& mapping(const Json& json, const std::string& path) {
  if (!json.is_object() && !json.is_null()) refuse_policy("needs a mapping at ", in_quotes(path), ".");
  return json;  // NOLINT(bugprone-return-const-ref-from-parameter): no caller passes a temporary
}

void add_rule(Rules& rules, QualityRule rule, const Json& limit) {
  if (limit.is_null()) return;
  if (!limit.is_number()) refuse_policy("needs a number at ", in_quotes(rule.path), ".");
  rule.limit = limit.get<double>();
  rules.push_back(std::move(rule));
}

void read_bounds(Rules& rules, const QualityRule& about, const Json& bounds, const Strings& allowed) {
  for (const auto& [bound, limit] : mapping(bounds, about.path).items()) {
    QualityRule rule = about;
    rule.path = concat(about.path, ".", bound);
    rule.bound = bound;
    if (std::ranges::count(allowed, bound) == 0)
      refuse_policy("has the unknown key ", in_quotes(rule.path), ". The bounds there are ", join(allowed, ", "), ".");
    add_rule(rules, std::move(rule), limit);
  }
}

Strings four_bounds() { return {"min", "max", "min_ci_lower", "max_ci_upper"}; }

void read_critical_slice(Rules& rules, const std::string& path, Json entry) {
  QualityRule about{path, Scope::critical_slice};
  for (const auto& [key, member] :
       {std::pair{"column", &about.column}, {"value", &about.label}, {"metric", &about.metric}}) {
    const auto text = scalar_text(at_path(mapping(entry, path), key));
    if (!text) refuse_policy("needs a ", key, " at ", in_quotes(path), ".");
    *member = *text;
    entry.erase(key);
  }
  read_bounds(rules, about, entry, four_bounds());
}

void read_slice_rules(Rules& rules, const Json& slices) {
  for (const auto& [key, value] : mapping(slices, "slices").items()) {
    if (key == "critical") {
      for (const auto& [alias, entry] : mapping(value, "slices.critical").items())
        read_critical_slice(rules, "slices.critical." + alias, entry);
    } else if (key.size() > 10 && key.starts_with("worst_") && (key.ends_with("_min") || key.ends_with("_max"))) {
      add_rule(rules, {"slices." + key, Scope::worst_slice, key.substr(6, key.size() - 10), key.substr(key.size() - 3)},
               value);
    } else {
      refuse_policy("has the unknown key ", in_quotes("slices." + key),
                    ". The keys there are worst_NAME_min, worst_NAME_max and critical.");
    }
  }
}

GateRule judge(const QualityRule& rule, const Estimate* evidence) {
  GateRule result{.rule = rule.path,
                  .status = GateStatus::investigate,
                  .metric = rule.metric,
                  .bound = rule.limit,
                  .note = "this study does not measure it",
                  .scope = rule.scope,
                  .bound_is = rule.bound,
                  .column = rule.column,
                  .label = rule.label,
                  .reason = "not_measured"};
  if (evidence == nullptr) return result;
  result.value = evidence->estimate;
  if (rule.bound.contains("_ci_")) result.value = rule.bound.ends_with("lower") ? evidence->lower : evidence->upper;
  if (std::isnan(result.value)) {
    result.reason = evidence->exists() ? evidence->interval_status : evidence->status;
    result.note = concat(evidence->exists() ? "no interval: " : "", result.reason);
    return result;
  }
  result.status = (rule.bound.starts_with("min") ? result.value >= rule.limit : result.value <= rule.limit)
                      ? GateStatus::pass
                      : GateStatus::fail;
  result.note = result.reason = "";
  result.is_close = !rule.bound.contains("_ci_") && evidence->lower < rule.limit && rule.limit < evidence->upper;
  return result;
}

GateRule judge_slice(const QualityRule& rule, const Slice& slice) {
  const Estimate too_small = no_estimate(slice.status);
  GateRule result = judge(rule, slice.status == kEvaluated ? slice.metrics.find(rule.metric) : &too_small);
  result.few_events = slice.few_events && !std::isnan(result.value);
  if (result.few_events) result.note = "too few events to judge";
  return result;
}

// Subgroups under the study's minimum size are left out, as the study asked.
GateRule judge_worst_slice(const QualityRule& rule, const Performance& model) {
  const auto badness = [&](const GateRule& one) {
    return std::tuple{one.status, std::fmax(rule.bound == "min" ? -one.value : one.value, -HUGE_VAL)};
  };
  std::optional<GateRule> worst;
  size_t failing = 0;
  for (const auto& [column, slices] : model.slices) {
    for (const auto& [label, slice] : slices) {
      if (slice.status != kEvaluated) continue;
      GateRule one = judge_slice(rule, slice);
      failing += one.status == GateStatus::fail ? 1 : 0;
      one.column = column;
      one.label = label;
      one.note = concat(column, " = ", label, one.note.empty() ? "" : ": ", one.note);
      if (!worst || badness(one) > badness(*worst)) worst = std::move(one);
    }
  }
  if (worst && failing > 1) worst->more_failing = failing - 1;
  return worst.value_or(judge(rule, nullptr));
}

GateRule judge_alarms(const QualityRule& rule, const MonitorPart* part) {
  if (part == nullptr) return judge(rule, nullptr);
  const auto standing = part->monitor.standing;
  const Estimate count =
      standing ? Estimate{.estimate = static_cast<double>(*standing)} : no_estimate("nothing could be judged");
  GateRule counted = judge(rule, &count);
  if (counted.status != GateStatus::pass || part->monitor.judges_outcomes) return counted;
  const Estimate blind = no_estimate("no alarm, but outcomes are not being judged");
  return judge(rule, &blind);
}

GateRule judge_model(const QualityRule& rule, const Report& report, const ModelReport& model) {
  const bool counts_stays = report.cohort.timeline && !std::isnan(report.cohort.clusters);
  const Estimate size{.estimate = counts_stays ? report.cohort.clusters : static_cast<double>(report.cohort.n)};
  const auto& performance = model.parts.at<Performance>();
  const auto* const drift = model.parts.find<Drift>();
  const auto* const column = performance.slices.find(rule.column);
  const Slice* const slice = column == nullptr ? nullptr : column->find(rule.label);
  switch (rule.scope) {
    case Scope::cohort_size:
      return judge(rule, &size);
    case Scope::metric:
      return judge(rule, performance.metrics.find(rule.metric));
    case Scope::worst_slice:
      return judge_worst_slice(rule, performance);
    case Scope::critical_slice:
      return slice == nullptr ? judge(rule, nullptr) : judge_slice(rule, *slice);
    case Scope::degradation:
      return judge(rule, drift == nullptr ? nullptr : drift->changes.overall.find(rule.metric));
    case Scope::alarms:
      return judge_alarms(rule, model.parts.find<MonitorPart>());
    case Scope::stress:
      return judge(rule, model.parts.at<StressResult>().stress.find(rule.metric));
  }
  std::unreachable();
}

}  // namespace

SettingTable GateOptions::settings() {
  return {
      {"quality_gate", "--quality-policy <file>", &GateOptions::policy, "Quality gate", "A quality-policy/v1."},
  };
}

Rules read_quality_policy(const Document& document) {
  if (document.json.empty()) return {};
  const Json policy = Json::parse(document.json);
  if (text_at(policy, "schema_version") != "quality-policy/v1")
    refuse_policy("must be a mapping whose schema_version is quality-policy/v1.");
  Rules rules;
  for (const auto& [key, value] : policy.items()) {
    const auto read_section = [&](Scope scope, const Strings& bounds) {
      for (const auto& [name, entry] : mapping(value, key).items())
        read_bounds(rules, {concat(key, ".", name), scope, name}, entry, bounds);
    };
    if (key == "min_samples") {
      add_rule(rules, {key, Scope::cohort_size, "", "min"}, value);
    } else if (key == "metric") {
      read_section(Scope::metric, four_bounds());
    } else if (key == "degradation") {
      read_section(Scope::degradation, {"max", "max_ci_lower"});
    } else if (key == "stress") {
      read_section(Scope::stress, {"min", "max"});
    } else if (key == "monitor") {
      read_bounds(rules, {key, Scope::alarms}, value, {"max_alarms"});
    } else if (key == "slices") {
      read_slice_rules(rules, value);
    } else if (key != "schema_version") {
      refuse_policy("has the unknown key ", in_quotes(key),
                    ". Its keys are schema_version, min_samples, metric, slices, degradation, stress and monitor.");
    }
  }
  if (rules.empty()) refuse_policy("has no rule, so it would pass anything. Add a bound.");
  return rules;
}

GateStatus worst_status(const std::vector<GateRule>& rules) {
  return rules.empty() ? GateStatus::pass : std::ranges::max(rules, {}, &GateRule::status).status;
}

QualityGate apply_quality_gate(const Rules& rules, const Report& report) {
  QualityGate gate;
  for (const ModelReport& model : report.models) {
    for (const QualityRule& rule : rules) gate.rules.emplace_back(judge_model(rule, report, model)).model = model.name;
  }
  gate.status = worst_status(gate.rules);
  return gate;
}

}  // namespace wardcheck
