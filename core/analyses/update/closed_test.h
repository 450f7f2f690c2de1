// Fits the two updates, and chooses between them and none by the closed test of Vergouwe and colleagues (Stat Med
// 2017;36:4529). Its tests are likelihood ratios, or with clusters or follow-up Wald's, on sandwich errors.
#pragma once

#include "base/names.h"
#include "metrics/calibration.h"

namespace wardcheck {

WARDCHECK_ENUM(UpdateMethod, none, intercept, logistic)

constexpr std::string_view kSlopeNotPositive = "slope_not_positive";
constexpr double kClosedTestLevel = 0.05;

struct UpdateFits {
  // With clusters, their covariances are sandwiches.
  CalibrationFit intercept;
  CalibrationFit logistic;
  // Of the logistic update against no update, and against the intercept's alone.
  double p_against_none = kMissing;
  double p_against_intercept = kMissing;

  [[nodiscard]] UpdateMethod closed_test() const;
};

UpdateFits fit_updates(const Scored& scored, std::span<const uint32_t> cluster_of);

// "evaluated", or why the fit is no update. A slope of 0 or less would reverse the model's ranking, or erase it.
std::string_view status_of(const CalibrationFit& fit);
// No change at all, if the fit is no update.
Recalibration recalibration_of(const CalibrationFit& fit, Link link);

}  // namespace wardcheck
