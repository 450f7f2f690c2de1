#include "outcomes/curves.h"

#include <ranges>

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
    const Interval bounds = wilson(rate, trials, level);
    groups.push_back({moments(std::span(risks).subspan(begin, end - begin)).mean, rate, bounds.lower, bounds.upper});
    begin = end;
  }
  return groups;
}

void count_by_outcome(const Thresholds& thresholds, Histogram& events, Histogram& non_events) {
  const Doubles& scores = thresholds.scores();
  Confusion before = thresholds.counts_from(0);
  for (size_t bin = 0; bin < kBins; ++bin) {
    const auto end = std::ranges::partition_point(scores, [&](double score) { return events.bin_of(score) <= bin; });
    const Confusion after = thresholds.counts_from(end - scores.begin());
    events.counts[bin] = after.fn - before.fn;
    non_events.counts[bin] = after.tn - before.tn;
    before = after;
  }
}

// The band ends where the two outcomes stop overlapping. Beyond that, Wald's limits open out to 0 and 1 whatever the
// data are.
std::vector<BandPoint> calibration_curve(const SmoothCalibration& smooth, const Thresholds& thresholds, Link link,
                                         double level) {
  const Doubles& sorted_risks = thresholds.scores();
  // The first risk that, with all below it unflagged, leaves counts for which this holds.
  const auto first_where = [&](auto holds) {
    const auto positions = std::views::iota(1U, static_cast<uint32_t>(sorted_risks.size()));
    const auto fails = [&](uint32_t position) { return !holds(thresholds.counts_from(position)); };
    return sorted_risks[std::ranges::partition_point(positions, fails) - positions.begin()];
  };
  const double band_from = first_where([](const Confusion& c) { return c.fn > 0 && c.tn > 0; });
  const double band_to = first_where([](const Confusion& c) { return c.tp == 0 || c.fp == 0; });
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
  RiskCurves curves{.roc = roc_curve(thresholds), .calibration_status = "not_a_probability"};
  curves.precision_recall =
      trace(thresholds, [](const Confusion& c) { return Point{ratio(c.tp, c.events()), ratio(c.tp, c.flagged())}; });
  const double lowest = binary.probabilities ? 0 : thresholds.scores().front();
  const double highest = binary.probabilities ? std::max(0.05, std::ceil(20 * thresholds.scores().back()) / 20)
                                              : thresholds.scores().back();
  curves.events = curves.non_events = histogram({}, lowest, highest, kBins);
  count_by_outcome(thresholds, curves.events, curves.non_events);
  if (!binary.probabilities) return curves;

  curves.decision = decision_curve(thresholds, binary.thresholds.front());
  curves.calibration_groups = calibration_groups(thresholds, level);
  curves.lacks_a_group =
      std::erase_if(curves.calibration_groups, [](const BandPoint& group) { return std::isnan(group.y); }) > 0;
  const SmoothCalibration smooth(binary, cluster_of);
  curves.calibration_status = smooth.status();
  if (smooth.status() != kEvaluated) return curves;
  curves.calibration = calibration_curve(smooth, thresholds, binary.estimator().link, level);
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
