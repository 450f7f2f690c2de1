#include "metrics/tally.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "metrics/censored/censored_tally.h"
#include "metrics/describe.h"

namespace wardcheck {
namespace {

using Bytes16 = uint8_t __attribute__((vector_size(16)));
using Shorts8 = uint16_t __attribute__((vector_size(16)));
using Doubles2 = double __attribute__((vector_size(16)));

template <typename Vector, typename Value>
Vector load(const Value* values) {
  Vector vector;
  std::memcpy(&vector, values, sizeof vector);
  return vector;
}

// The total weight of the rows flagged in both `a` and `b`.
double weight_where(std::span<const double> weights, const Flags& a, const Flags& b) {
  double total = 0;
  for (size_t row = 0; row < weights.size(); ++row) total += weights[row] * (a[row] & b[row]);
  return total;
}

double weight_where(std::span<const uint8_t> weights, const Flags& a, const Flags& b) {
  // A 16-bit lane gains at most 510 for each 16 rows, so it is emptied before it can overflow.
  constexpr size_t kRowsPerFlush = size_t{16} * 128;
  uint32_t total = 0;
  size_t row = 0;
  while (row + 16 <= weights.size()) {
    Shorts8 lanes{};
    for (const size_t end = std::min(weights.size(), row + kRowsPerFlush); row + 16 <= end; row += 16) {
      const Bytes16 kept = load<Bytes16>(&weights[row]) & -(load<Bytes16>(&a[row]) & load<Bytes16>(&b[row]));
      const auto pairs = load<Shorts8>(&kept);
      lanes += (pairs & 255) + (pairs >> 8);
    }
    for (int lane = 0; lane < 8; ++lane) total += lanes[lane];
  }
  for (; row < weights.size(); ++row) total += weights[row] * (a[row] & b[row]);
  return total;
}

template <typename Weight>
double total_weight(std::span<const Weight> weights) {
  std::conditional_t<std::is_integral_v<Weight>, uint32_t, double> total = 0;
  for (const Weight weight : weights) total += weight;
  return total;
}

template <typename Weight>
bool varies(std::span<const Weight> weights, const Doubles& values) {
  double first = kMissing;
  for (size_t row = 0; row < values.size(); ++row) {
    if (weights[row] == 0) continue;
    if (std::isnan(first)) first = values[row];
    if (values[row] != first) return true;
  }
  return false;
}

Coefficient without_pulls(const Coefficient& fit) { return {fit.value, fit.standard_error, fit.status}; }

}  // namespace

double weighted_sum(std::span<const uint8_t> weights, std::span<const double> values) {
  // A table gives two small counts as doubles at once, which is quicker than converting them. A count of 16 or more is
  // rare, and takes the plain loop.
  static const auto kPairs = [] {
    std::array<Doubles2, 256> pairs{};
    for (unsigned i = 0; i < pairs.size(); ++i)
      pairs[i] = Doubles2{static_cast<double>(i & 15), static_cast<double>(i >> 4)};
    return pairs;
  }();
  std::array<Doubles2, 4> sums{};
  double rest = 0;
  size_t row = 0;
  for (; row + 8 <= values.size(); row += 8) {
    const auto eight = load<uint64_t>(&weights[row]);
    if ((eight & 0xF0F0F0F0F0F0F0F0) != 0) {
      for (size_t i = row; i < row + 8; ++i) rest += weights[i] * values[i];
      continue;
    }
    const uint64_t packed = eight | (eight >> 4);
    for (size_t i = 0; i < 4; ++i)
      sums[i] += kPairs[(packed >> (16 * i)) & 255] * load<Doubles2>(&values[row + (2 * i)]);
  }
  for (; row < values.size(); ++row) rest += weights[row] * values[row];
  const Doubles2 both = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  return both[0] + both[1] + rest;
}

double weighted_sum(std::span<const double> weights, std::span<const double> values) {
  double sum = 0;
  for (size_t row = 0; row < values.size(); ++row) sum += weights[row] * values[row];
  return sum;
}

Tallier::Tallier(const Scored& scored, unsigned wanted, bool with_pulls) : scored_(&scored), wanted_(wanted) {
  if (scored.follow_up.empty()) {
    prepare_sums();
  } else {
    censored_ = std::make_shared<CensoredTallier>(scored, wanted);
  }
  if (wants(needs::kIntercept) || wants(needs::kSlope))
    scaled_ = on_scale(link_for(scored.follow_up), scored.scores.front());
  if (wants(needs::kIntercept)) intercept_ = calibration_intercept(calibration_data({}, with_pulls));
  if (wants(needs::kSlope)) slope_ = calibration_slope(calibration_data({}, with_pulls));
}

CalibrationData Tallier::calibration_data(std::span<const double> weights, bool with_pulls) const {
  return {scored_->truth.front(), scaled_, weights, with_pulls, &scored_->follow_up};
}

void Tallier::prepare_sums() {
  const Scored& scored = *scored_;
  const Doubles& truth = scored.truth.front();
  const Doubles& scores = scored.scores.front();
  for (size_t label = 0; !wants(needs::kValues) && label < scored.labels(); ++label) {
    events_.push_back(events_in(scored.truth[label]));
    if (wants(needs::kRanks)) ranks_.emplace_back(scored.truth[label], scored.scores[label]);
  }
  if (wants(needs::kMicro)) micro_ranks_.emplace(flattened(scored.truth), flattened(scored.scores));
  if (wants(needs::kLogLoss)) losses_ = scored.labels() == 1 ? label_log_losses(scored) : class_log_losses(scored);
  if (wants(needs::kAbsoluteError)) losses_ = absolute_errors(scored);
  if (wants(needs::kSquaredError)) squared_errors_ = squared_errors(scored);
  if (wants(needs::kSpread)) {
    const double truth_mean = moments(truth).mean;
    const double score_mean = moments(scores).mean;
    for (size_t row = 0; row < scored.size(); ++row) {
      const double y = centred_.truth.emplace_back(truth[row] - truth_mean);
      const double p = centred_.score.emplace_back(scores[row] - score_mean);
      centred_.truth_squared.push_back(y * y);
      centred_.score_squared.push_back(p * p);
      centred_.product.push_back(y * p);
      centred_.error.push_back(scores[row] - truth[row]);
    }
  }
}

template <typename Weight>
void Tallier::add_spread(std::span<const Weight> weights, Tally& tally) const {
  const double y = weighted_sum(weights, centred_.truth);
  const double p = weighted_sum(weights, centred_.score);
  const auto about_mean = [&](const Doubles& values, double product) {
    return weighted_sum(weights, values) - (product / tally.n);
  };
  tally.error_sum = weighted_sum(weights, centred_.error);
  tally.truth_squares = varies(weights, scored_->truth.front()) ? about_mean(centred_.truth_squared, y * y) : 0;
  tally.score_squares = varies(weights, scored_->scores.front()) ? about_mean(centred_.score_squared, p * p) : 0;
  tally.products = about_mean(centred_.product, y * p);
}

template <typename Weight>
Tally Tallier::sums(std::span<const Weight> weights) const {
  if (censored_) return censored_->sums(weights);
  Tally tally{.n = total_weight(weights), .threshold = scored_->thresholds.front()};
  for (size_t label = 0; label < events_.size(); ++label) {
    const Flags& events = events_[label];
    const Flags& flagged = scored_->flagged[label];
    LabelTally& counts = tally.labels.emplace_back();
    counts.tp = weight_where(weights, events, flagged);
    counts.fp = weight_where(weights, flagged, flagged) - counts.tp;
    counts.fn = weight_where(weights, events, events) - counts.tp;
    counts.tn = tally.n - counts.tp - counts.fp - counts.fn;
    if (!ranks_.empty()) counts.ranks = ranks_[label].measure(weights, wants(needs::kPrecision));
  }
  if (micro_ranks_) tally.micro_auroc = micro_ranks_->measure(weights, false).auroc;
  if (wants(needs::kLogLoss) || wants(needs::kAbsoluteError)) tally.loss = weighted_sum(weights, losses_);
  if (wants(needs::kSquaredError)) tally.squared_error = weighted_sum(weights, squared_errors_);
  if (wants(needs::kScoreSum)) tally.score_sum = weighted_sum(weights, scored_->scores.front());
  if (wants(needs::kSpread)) add_spread(weights, tally);
  return tally;
}

Tally Tallier::unweighted() const {
  Tally tally = sums<uint8_t>(Flags(scored_->size(), 1));
  tally.intercept = without_pulls(intercept_);
  tally.slope = without_pulls(slope_);
  if (wants(needs::kSmooth)) tally.gaps = SmoothCalibration(*scored_).gaps(scored_->scores.front());
  return tally;
}

Tally Tallier::weighted(std::span<const double> weights) const {
  Tally tally = sums(weights);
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
  Tally tally = sums(counts);
  const auto moved = [&](const Coefficient& fit) {
    if (fit.pulls.empty() || tally.labels[0].events() == 0 || tally.labels[0].events() == tally.n) return kMissing;
    return fit.value + (weighted_sum(counts, fit.pulls) * static_cast<double>(counts.size()) / tally.n);
  };
  tally.intercept.value = moved(intercept);
  tally.slope.value = moved(slope);
  return tally;
}

}  // namespace wardcheck
