// The points that the charts draw. They are thinned, so no reported number is read off them.
#pragma once

#include <string>

#include "metrics/describe.h"
#include "metrics/thresholds.h"

namespace wardcheck {

struct Point {
  double x = 0;
  double y = 0;
  WARDCHECK_FIELDS(Point, x, y)
};

struct BandPoint {
  double x = 0;
  double y = 0;
  double lower = kMissing;
  double upper = kMissing;
  WARDCHECK_FIELDS(BandPoint, x, y, lower, upper)
};

struct BenefitPoint {
  double threshold = 0;
  double model = kMissing;
  double treat_all = kMissing;
  WARDCHECK_FIELDS(BenefitPoint, threshold, model, treat_all)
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
  bool lacks_a_group = false;  // since its follow-up ends early
  Histogram events;
  Histogram non_events;
  double p_straight = kMissing;  // of a test that the calibration curve is a straight line on the scale of its link
  WARDCHECK_FIELDS(RiskCurves, label, roc, precision_recall, decision, calibration_status, calibration,
                   calibration_groups, events, non_events)
};

struct ValueCurves {
  std::vector<Spread> observed;  // along the predictions
  std::vector<Spread> residuals;
  Histogram errors;
  WARDCHECK_FIELDS(ValueCurves, observed, residuals, errors)
};

std::vector<Point> roc_curve(const Thresholds& thresholds);
RiskCurves risk_curves(const Scored& binary, const Thresholds& thresholds, std::span<const uint32_t> cluster_of,
                       double level);
ValueCurves value_curves(const Scored& regression);

}  // namespace wardcheck
