// What each model would do at several thresholds, for a committee to choose among.
#pragma once

#include "analyses/analysis.h"

namespace wardcheck {

struct OperatingPointOptions {
  Strings thresholds;
  static SettingTable settings();
};

struct OperatingPointsPart {
  std::vector<OperatingPoint> operating_points;  // in the order given
  WARDCHECK_FIELDS(OperatingPointsPart, operating_points)
};

AnalysisKind operating_points_analysis();

}  // namespace wardcheck
