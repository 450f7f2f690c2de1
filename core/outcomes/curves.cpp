#include "outcomes/curves.h"

#include "metrics/metric.h"
#include "uncertainty/formulas.h"

namespace wardcheck {
namespace {

constexpr size_t kGridPoints = 60;
constexpr size_t kBins = 40;
constexpr size_t kGroups = 10;

// From the highest threshold down, keeping a point whenever the curve has moved visibly, and both ends of every jump.
template <typename Place>
std::vector<Point> trace(const Thresholds& thresholds, Place place) {
  constexpr double kVisible = 0.012;
  const auto apart = [](Point a, Point b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y) >= kVisible; };
  const Doubles& scores = thresholds.scores();
  std::vector<Point> curve;
  std::optional<Point> skipped;
  for (size_t position = scores.size() + 1; position-- > 0;) {
    if (position > 0 && position < scores.size() && scores[position] == scores[position - 1]) continue;
    const Point point = place(thresholds.counts_from(position));
    if (std::isnan(point.x) || std::isnan(point.y)) continue;
    if (skipped && apart(*skipped, point)) curve.push_back(*skipped);
    skipped = point;
    if (!curve.empty() && position > 0 && !apart(curve.back(), point)) continue;
    curve.push_back(point);
    skipped.reset();
  }
  return curve;
}

std::vector<BenefitPoint> decision_curve(const Thresholds& thresholds, double chosen) {
  const double highest = std::min(0.95, std::fmax(quantile(thresholds.scores(), 0.99), 1.5 * chosen));
  std::vector<BenefitPoint> curve;
  for (size_t i = 1; highest > 0 && i <= kGridPoints; ++i) {
    const OperatingPoint point = thresholds.at(highest * share(i, kGridPoints));
    curve.push_back({point.threshold, point.net_benefit, point.net_benefit_treat_all});
  }
  return curve;
}

std::vector<BandPoint> calibration_groups(const Thresholds& thresholds, double level) {
  const Doubles& risks = thresholds.scores();
  std::vector<BandPoint> groups;
  size_t begin = 0;
  for (const uint32_t end : group_ends(risks, kGroups)) {
    const auto [rate, trials] = thresholds.risk_between(begin, end);
    const Interval bounds = std::isnan(trials) ? Interval{} : wilson(rate, trials, level);
    groups.push_back({moments(std::span(risks).subspan(begin, end - begin)).mean, rate, bounds.lower, bounds.upper});
    begin = end;
  }
  return groups;
}

// The band ends where the two outcomes stop overlapping. Beyond that, Wald's limits open out to 0 and 1 whatever the
// data are.
std::vector<BandPoint> calibration_curve(const SmoothCalibration& smooth, const Doubles& sorted_risks,
                                         const Columns& by_outcome, Link link, double level) {
  if (by_outcome[0].empty()) return {};
  const double band_from = std::max(std::ranges::min(by_outcome[0]), std::ranges::min(by_outcome[1]));
  const double band_to = std::min(std::ranges::max(by_outcome[0]), std::ranges::max(by_outcome[1]));
  const double low = quantile(sorted_risks, 0.005);
  const double high = quantile(sorted_risks, 0.995);
  std::vector<BandPoint> curve;
  for (size_t i = 0; i <= kGridPoints; ++i) {
    const double risk = std::lerp(low, high, share(i, kGridPoints));
    const auto [fitted, error] = smooth.at(risk);
    const Interval bounds = wald(fitted, risk < band_from || risk > band_to ? kMissing : error, level);
    curve.push_back({risk, risk_at(link, fitted), risk_at(link, bounds.lower), risk_at(link, bounds.upper)});
  }
  return curve;
}

}  // namespace

std::vector<Point> roc_curve(const Thresholds& thresholds) {
  return trace(thresholds, [](const Confusion& c) { return Point{ratio(c.fp, c.fp + c.tn), ratio(c.tp, c.events())}; });
}

RiskCurves risk_curves(const Scored& binary, const Thresholds& thresholds, std::span<const uint32_t> cluster_of,
                       double level) {
  const Doubles& truth = binary.truth.front();
  const Doubles& scores = binary.scores.front();
  if (ends_early(binary.follow_up)) return {.calibration_status = std::string(kEndsEarly)};
  RiskCurves curves{.roc = roc_curve(thresholds), .calibration_status = "not_a_probability"};
  curves.precision_recall =
      trace(thresholds, [](const Confusion& c) { return Point{ratio(c.tp, c.events()), ratio(c.tp, c.flagged())}; });
  Columns by_outcome(2);
  Columns weights(2);
  const Doubles for_censoring = censoring_weights(binary.follow_up);
  for (size_t row = 0; row < scores.size(); ++row) {
    if (binary.follow_up.is_censored(row)) continue;
    by_outcome[whole(truth[row])].push_back(scores[row]);
    if (!for_censoring.empty()) weights[whole(truth[row])].push_back(for_censoring[row]);
  }
  const double lowest = binary.probabilities ? 0 : thresholds.scores().front();
  const double highest = binary.probabilities ? std::max(0.05, std::ceil(20 * thresholds.scores().back()) / 20)
                                              : thresholds.scores().back();
  curves.non_events = histogram(by_outcome[0], lowest, highest, kBins, weights[0]);
  curves.events = histogram(by_outcome[1], lowest, highest, kBins, weights[1]);
  if (!binary.probabilities) return curves;

  curves.decision = decision_curve(thresholds, binary.thresholds.front());
  curves.calibration_groups = calibration_groups(thresholds, level);
  const SmoothCalibration smooth(binary, cluster_of);
  curves.calibration_status = smooth.status();
  if (smooth.status() != kEvaluated) return curves;
  curves.calibration = calibration_curve(smooth, thresholds.scores(), by_outcome, link_for(binary.follow_up), level);
  if (smooth.bending_terms() > 0) curves.p_straight = chi_square_p(smooth.bend(), smooth.bending_terms());
  return curves;
}

ValueCurves value_curves(const Scored& regression) {
  const Doubles& predicted = regression.scores.front();
  Doubles errors(predicted.size());
  std::ranges::transform(predicted, regression.truth.front(), errors.begin(), std::minus{});
  const Moments range = moments(errors);
  return {spread_along(predicted, regression.truth.front(), 2 * kGroups), spread_along(predicted, errors, 2 * kGroups),
          histogram(errors, range.min, range.max, kBins)};
}

}  // namespace wardcheck
