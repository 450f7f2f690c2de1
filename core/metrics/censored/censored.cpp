#include "metrics/censored/censored.h"

#include "metrics/censored/counts.h"
#include "metrics/censored/fits.h"
#include "metrics/censored/sums.h"

namespace wardcheck {
namespace {

class Censored final : public Estimator {
 public:
  // Its second copy of the rows is in order of time.
  Censored() : Estimator({.link = Link::cloglog, .has_likelihood = false, .effort = 32, .copies = 2}) {}

  [[nodiscard]] bool can_tell(const Scored& scored) const override { return !ends_early(scored.follow_up); }

  [[nodiscard]] Doubles weights(const Scored& scored) const override { return censoring_weights(scored.follow_up); }

  [[nodiscard]] double observed_mean(const Scored& scored, size_t /*output*/) const override {
    return risk_by_horizon(scored.follow_up);
  }

  [[nodiscard]] std::unique_ptr<Sums> sums(const Scored& scored, unsigned wanted) const override {
    return std::make_unique<CensoredSums>(scored, wanted);
  }

  [[nodiscard]] std::unique_ptr<CountsByScore> counts(const Scored& scored, size_t /*output*/,
                                                      const Rows& order) const override {
    return std::make_unique<CensoredCounts>(scored.follow_up.of(order));
  }

  [[nodiscard]] CalibrationFit fit_line(const CalibrationData& data, bool with_slope) const override {
    return fit_censored_update(data, with_slope);
  }

  [[nodiscard]] CalibrationFit fit_slope(const CalibrationData& data) const override {
    return fit_follow_up(data, {Doubles(data.scaled.begin(), data.scaled.end())});
  }

  // The published figures have three.
  [[nodiscard]] bool affords_five_knots(const Scored& /*scored*/) const override { return false; }

  [[nodiscard]] CalibrationFit fit_curve(const Scored& scored, const RiskLevels& levels, const Columns& terms,
                                         std::span<const uint32_t> cluster_of) const override {
    if (!can_tell(scored)) return {{}, kEndsEarly};
    const auto by_row = [&](const Doubles& term) { return gather(term, levels.of_row); };
    CalibrationFit fit =
        fit_follow_up({.scored = &scored, .with_pulls = true}, collect(std::span(terms).subspan(1), by_row));
    if (fit.status == kEvaluated) fit.covariance = sandwich_covariance(fit.pulls, cluster_of);
    return fit;
  }
};

}  // namespace

const Estimator& censored_estimator() {
  static const Censored kEstimator;
  return kEstimator;
}

}  // namespace wardcheck
