#include "metrics/tally.h"

#include "metrics/estimator.h"

namespace wardcheck {
namespace {

Coefficient without_pulls(const Coefficient& fit) { return {fit.value, fit.standard_error, fit.status}; }

// `pull` is the sum of the fit's pulls under a resample of `rows` rows.
double moved(const Coefficient& fit, double pull, size_t rows, const Tally& tally) {
  if (fit.pulls.empty() || tally.labels[0].events() == 0 || tally.labels[0].events() == tally.n) return kMissing;
  return fit.value + (pull * static_cast<double>(rows) / tally.n);
}

}  // namespace

std::vector<Tally> Sums::under_each(const CountLanes& lanes) const {
  return collect(lanes.each, [&](auto counts) { return under(counts); });
}

Tallier::Tallier(const Scored& scored, unsigned wanted, bool with_pulls)
    : scored_(&scored), wanted_(wanted), sums_(scored.estimator().sums(scored, wanted)) {
  if (wants(needs::kIntercept) || wants(needs::kSlope))
    scaled_ = on_scale(scored.estimator().link, scored.scores.front());
  if (wants(needs::kIntercept)) intercept_ = calibration_intercept(calibration_data({}, with_pulls));
  if (wants(needs::kSlope)) slope_ = calibration_slope(calibration_data({}, with_pulls));
}

CalibrationData Tallier::calibration_data(std::span<const double> weights, bool with_pulls) const {
  return {scored_, scaled_, weights, with_pulls};
}

Tally Tallier::unweighted() const {
  Tally tally = sums_->under(Flags(scored_->size(), 1));
  tally.intercept = without_pulls(intercept_);
  tally.slope = without_pulls(slope_);
  if (wants(needs::kSmooth)) tally.gaps = SmoothCalibration(*scored_).gaps(scored_->scores.front());
  return tally;
}

Tally Tallier::weighted(std::span<const double> weights) const {
  Tally tally = sums_->under(weights);
  const CalibrationData data = calibration_data(weights, false);
  if (wants(needs::kIntercept)) tally.intercept = calibration_intercept(data);
  if (wants(needs::kSlope)) tally.slope = calibration_slope(data);
  return tally;
}

std::pair<Coefficient, Coefficient> Tallier::fits_under(std::span<const double> weights_of_mean_one) const {
  const CalibrationData data = calibration_data(weights_of_mean_one, true);
  return {wants(needs::kIntercept) ? calibration_intercept(data) : Coefficient{},
          wants(needs::kSlope) ? calibration_slope(data) : Coefficient{}};
}

Tally Tallier::resampled(std::span<const uint8_t> counts, const Coefficient& intercept,
                         const Coefficient& slope) const {
  Tally tally = sums_->under(counts);
  tally.intercept.value = moved(intercept, weighted_sum(counts, intercept.pulls), counts.size(), tally);
  tally.slope.value = moved(slope, weighted_sum(counts, slope.pulls), counts.size(), tally);
  return tally;
}

std::vector<Tally> Tallier::resampled(const CountLanes& lanes) const {
  std::vector<Tally> tallies = sums_->under_each(lanes);
  for (const auto& [own, fit] : {std::pair{&Tally::intercept, &intercept_}, {&Tally::slope, &slope_}}) {
    const Doubles pulls = weighted_sums(lanes, fit->pulls);
    for (size_t lane = 0; lane < tallies.size(); ++lane)
      (tallies[lane].*own).value = moved(*fit, pulls[lane], lanes.by_row.size(), tallies[lane]);
  }
  return tallies;
}

}  // namespace wardcheck
