// The points that the charts draw. They are thinned, so no reported number is read off them.
#pragma once

#include <string>

#include "metrics/describe.h"
#include "metrics/thresholds.h"

namespace wardcheck {

struct Point {
  double x = kMissing;
  double y = kMissing;
};

struct BandPoint {
  double x = kMissing;
  double y = kMissing;
  double lower = kMissing;
  double upper = kMissing;
};

struct BenefitPoint {
  double threshold = kMissing;
  double model = kMissing;
  double treat_all = kMissing;
};

// For one binary outcome. A curve that does not exist is empty.
struct RiskCurves {
  std::string label;
  std::vector<Point> roc;
  std::vector<Point> precision_recall;
  std::vector<BenefitPoint> decision;
  std::string calibration_status;
  std::vector<BandPoint> calibration;
  std::vector<BandPoint> calibration_groups;
  Histogram events;
  Histogram non_events;
};

struct ValueCurves {
  std::vector<Spread> observed;  // along the predictions
  std::vector<Spread> residuals;
  Histogram errors;
};

std::vector<Point> roc_curve(const Thresholds& thresholds);
RiskCurves risk_curves(const Scored& binary, const Thresholds& thresholds, std::span<const uint32_t> cluster_of,
                       double level);
ValueCurves value_curves(const Scored& regression);

}  // namespace wardcheck
