// The degradation from reference R to current C, in three parts that sum to it.
//
// C' is the current rows whose group the reference has; R' is the reference, weighted to the group shares of C'. This
// is direct standardisation, as in Kitagawa's decomposition (JASA 1955;50:1168).
#pragma once

#include "cohort/grouping.h"
#include "metrics/metric.h"

namespace wardcheck {

struct CaseMix {
  double composition = kMissing;  // R to R'
  double within = kMissing;       // R' to C'
  double new_groups = kMissing;   // C' to C
  WARDCHECK_FIELDS(CaseMix, composition, within, new_groups)
};

CaseMix split_by_case_mix(const Metric& metric, const Scored& reference, const Grouping& old_groups,
                          const Scored& current, const Grouping& new_groups);

}  // namespace wardcheck
