// Does a model, at its threshold, treat each subgroup as it treats a reference group?
#pragma once

#include "analyses/analysis.h"

namespace wardcheck {

WARDCHECK_ENUM(EquityFinding, groups_differ, groups_flagged_unlike, groups_similar, groups_unclear)
WARDCHECK_ENUM(EquityNotice, reference_group_unused)
// An interval that lies wholly outside the band, wholly inside it, or across an edge.
WARDCHECK_ENUM(Likeness, differs, inconclusive, similar)

struct EquityOptions {
  Strings reference_groups;
  double band = 0.25;  // a ratio is similar from 1 / (1 + band) to 1 + band
  static SettingTable settings();
};

struct GroupRatio : Estimate {
  Likeness verdict = Likeness::inconclusive;
  double value = kMissing;  // the group's own
  WARDCHECK_FIELDS(GroupRatio, estimate, lower, upper, method, status, interval_status, verdict, value)
};

struct Band {
  double lower = 0;
  double upper = 0;
  WARDCHECK_FIELDS(Band, lower, upper)
};

struct Equity {
  std::string reference;
  Band band;
  Named<std::optional<double>> reference_values;  // by measure
  Named<Named<GroupRatio>> groups;                // by label, then measure; the reference is not among them
  Named<std::optional<double>> event_rates;       // by label
  Strings worst_first;
  WARDCHECK_FIELDS(Equity, reference, band, reference_values, groups, event_rates, worst_first)
};

struct EquityPart {
  Named<Equity> equity;  // by column
  WARDCHECK_FIELDS(EquityPart, equity)
};

void find_in_equity(const Study& study, const Named<Equity>& columns, Conclusions& conclusions);
// Orders ratios: those that differ, by how far their intervals lie from 1, and then the others by how far they may.
std::pair<Likeness, double> order_of(const GroupRatio& ratio);

AnalysisKind equity_analysis();

}  // namespace wardcheck
