// How rows become estimates. Where every outcome is known they are counted, and where some are censored the others
// stand in for them. Each way has a folder here and a line in estimator.cpp.
#pragma once

#include "metrics/thresholds.h"

namespace wardcheck {

struct EstimatorTraits {
  Link link;
  bool has_likelihood;  // where otherwise its fits have only sandwich errors, and Wald's tests
  size_t effort;        // the time that one output's sums take, where counting takes 1
  size_t copies;        // of the rows that it holds while it makes them
};

class Estimator : public EstimatorTraits {
 public:
  explicit Estimator(const EstimatorTraits& traits) : EstimatorTraits(traits) {}
  virtual ~Estimator() = default;

  // False if the rows end before the outcome can be told.
  [[nodiscard]] virtual bool can_tell(const Scored& scored) const = 0;
  // How many rows each one stands for.
  [[nodiscard]] virtual Doubles weights(const Scored& scored) const = 0;
  [[nodiscard]] virtual double observed_mean(const Scored& scored, size_t output) const = 0;

  // `wanted` has the bits of `needs`, and `scored` must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<Sums> sums(const Scored& scored, unsigned wanted) const = 0;
  // `order` puts the output's scores in ascending order.
  [[nodiscard]] virtual std::unique_ptr<CountsByScore> counts(const Scored& scored, size_t output,
                                                              const Rows& order) const = 0;

  // The line that an update would use. With `with_slope` false its slope is 1.
  [[nodiscard]] virtual CalibrationFit fit_line(const CalibrationData& data, bool with_slope) const = 0;
  // Its last coefficient is the calibration slope.
  [[nodiscard]] virtual CalibrationFit fit_slope(const CalibrationData& data) const = 0;
  // Whether there are events enough for a curve of five knots, and not three.
  [[nodiscard]] virtual bool affords_five_knots(const Scored& scored) const = 0;
  // `terms` are by level, and start with the intercept's. The covariance allows for any clusters.
  [[nodiscard]] virtual CalibrationFit fit_curve(const Scored& scored, const RiskLevels& levels, const Columns& terms,
                                                 std::span<const uint32_t> cluster_of) const = 0;
};

const Estimator& estimator_for(const FollowUp& follow_up);

}  // namespace wardcheck
