// How the parts of a report are written. These names are a public contract.
#pragma once

#include "base/json.h"
#include "report/report.h"

namespace wardcheck {

WARDCHECK_JSON(Estimate, estimate, lower, upper, method, status, interval_status)
WARDCHECK_JSON(Exclusion, reason, n)
WARDCHECK_JSON(Level, label, n)
WARDCHECK_JSON(Feed, input, type, columns)
WARDCHECK_JSON(InputFile, role, name, sha256)
WARDCHECK_JSON(Confusion, tp, fp, fn, tn)
WARDCHECK_JSON(OperatingPoint, threshold, counts, sensitivity, specificity, ppv, npv, flag_rate,
               flagged_per_event_found, net_benefit, net_benefit_treat_all, flagged_per_thousand, found_per_thousand,
               missed_per_thousand, near_threshold)
WARDCHECK_JSON(Point, x, y)
WARDCHECK_JSON(BandPoint, x, y, lower, upper)
WARDCHECK_JSON(BenefitPoint, threshold, model, treat_all)
WARDCHECK_JSON(Histogram, low, high, counts)
WARDCHECK_JSON(Spread, x, low, median, high, mean, n)
WARDCHECK_JSON(RiskCurves, label, roc, precision_recall, decision, calibration_status, calibration, calibration_groups,
               events, non_events)
WARDCHECK_JSON(SweepPoint, x, low, median, high, mean, n, flag_rate)
WARDCHECK_JSON(Sweep, feature, output, patients, points, own_value, flips_at, share_flipping, share_flipping_back)
WARDCHECK_JSON(CaseMix, composition, within, new_groups)
WARDCHECK_JSON(GateRule, rule, model, status, metric, value, bound, note)
WARDCHECK_JSON(QualityGate, status, rules)
WARDCHECK_JSON(Withheld, what, why)
WARDCHECK_JSON(ReleaseDecision, decision, reason_codes, explanation, withheld)

void to_json(Json& json, const DegradationSummary& summary);

}  // namespace wardcheck
