// How many patients a validation needs (Riley and colleagues, BMJ 2024;384:e074821), for 95% intervals of width 0.2
// for log O/E and the calibration slope, and 0.1 for AUROC. A size that cannot be worked out is kMissing.
#pragma once

#include "base/names.h"
#include "metrics/scored.h"

namespace wardcheck {

struct SampleSize {
  double for_oe_ratio = kMissing;
  double for_calibration_slope = kMissing;
  double for_auroc = kMissing;
  double required = kMissing;  // the largest
  bool enough = false;
  WARDCHECK_FIELDS(SampleSize, for_oe_ratio, for_calibration_slope, for_auroc, required, enough)
};

// `independent_rows` is the number of clusters, if there are any.
SampleSize sample_size(const Scored& binary, double auroc, size_t independent_rows);

}  // namespace wardcheck
