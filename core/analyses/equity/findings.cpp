#include <set>

#include "analyses/equity/equity.h"
#include "analyses/suspicions.h"

namespace wardcheck {
namespace {

struct Compared {
  Suspicion suspicion;
  const GroupRatio* ratio = nullptr;
};

// The nearer end of the interval says how surely the ratio is not 1. A ratio of 0 has no logarithm, so the test is of
// its square root.
double p_of(const Study& study, const GroupRatio& ratio) {
  if (!ratio.has_interval()) return kMissing;
  const double root = std::sqrt(ratio.estimate);
  const double reach = std::abs(std::sqrt(ratio.estimate < 1 ? ratio.upper : ratio.lower) - root);
  return reach > 0 ? normal_two_sided_p((root - 1) / reach * normal_critical(study.intervals.level)) : kMissing;
}

// The worst come first.
std::vector<Compared> judge_ratios(const Study& study, const Named<Equity>& columns) {
  Family family;
  std::vector<const GroupRatio*> ratios;
  for (const auto& [column, equity] : columns) {
    for (const auto& [label, measures] : equity.groups) {
      for (const auto& [measure, ratio] : measures) {
        // Scores that only rank have no O/E, in any group.
        if (ratio.status == "not_a_probability") continue;
        ratios.push_back(&ratio);
        const auto* const from = equity.reference_values.find(measure);
        family.push_back({.subject = column,
                          .detail = label,
                          .shift = {measure, from == nullptr ? kMissing : from->value_or(kMissing), ratio.value, ratio,
                                    equity.band.upper},
                          .p = p_of(study, ratio),
                          .stands_out = ratio.verdict == Likeness::differs,
                          .matters = true});
      }
    }
  }
  judge_together(study, family);
  std::vector<Compared> all;
  for (size_t i = 0; i < family.size(); ++i) all.push_back({family[i], ratios[i]});
  std::ranges::stable_sort(all, {}, [](const Compared& one) { return order_of(*one.ratio); });
  return all;
}

}  // namespace

std::pair<Likeness, double> order_of(const GroupRatio& ratio) {
  if (!ratio.has_interval()) return {ratio.verdict, 0};
  const auto [near, far] = std::ranges::minmax({std::abs(std::log(ratio.lower)), std::abs(std::log(ratio.upper))});
  return {ratio.verdict, ratio.verdict == Likeness::differs ? -near : -far};
}

void find_in_equity(const Study& study, const Named<Equity>& columns, Conclusions& conclusions) {
  const std::vector<Compared> all = judge_ratios(study, columns);
  // It names the worst of those that `lead`, and counts the other groups among those that `count`.
  const auto say_worst = [&](EquityFinding code, Tone tone, const auto& lead, const auto& count) {
    const auto worst = std::ranges::find_if(all, lead);
    if (worst == all.end()) return false;
    std::set<std::pair<std::string_view, std::string_view>> groups;
    for (const Compared& one : all) {
      if (count(one)) groups.emplace(one.suspicion.subject, one.suspicion.detail);
    }
    conclusions.find(worst->suspicion.finding(Question::equity, code, tone, *worst->ratio)).more = groups.size() - 1;
    return true;
  };
  const auto is_shown = [](const Compared& one) { return one.suspicion.is_shown(); };
  // Sicker groups are rightly flagged more often, so a flag rate that differs is not by itself held against the model.
  const auto is_concern = [&](const Compared& one) {
    return is_shown(one) && one.suspicion.shift.metric != "flag_rate";
  };
  const auto is_open = [](const Compared& one) { return one.ratio->verdict != Likeness::similar; };
  // A model that scores a group too low also raises fewer false alarms there, which would read as a favour.
  const auto misses_events = [&](const Compared& one) {
    return is_shown(one) && one.suspicion.shift.metric == "sensitivity" && one.ratio->estimate < 1;
  };
  if (say_worst(EquityFinding::groups_differ, Tone::bad, misses_events, is_concern)) return;
  if (say_worst(EquityFinding::groups_differ, Tone::bad, is_concern, is_concern)) return;
  if (say_worst(EquityFinding::groups_flagged_unlike, Tone::plain, is_shown, is_shown)) return;
  if (say_worst(EquityFinding::groups_unclear, Tone::unsure, is_open, is_open)) return;
  say_worst(EquityFinding::groups_similar, Tone::good, std::not_fn(is_open), std::not_fn(is_open));
}

}  // namespace wardcheck
