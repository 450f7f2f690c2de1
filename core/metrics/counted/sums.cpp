#include "metrics/counted/sums.h"

#include "base/lanes.h"
#include "metrics/describe.h"

namespace wardcheck {
namespace {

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

}  // namespace

CountedSums::CountedSums(const Scored& scored, unsigned wanted) : scored_(&scored), wanted_(wanted) {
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
void CountedSums::add_spread(std::span<const Weight> weights, Tally& tally) const {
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
Tally CountedSums::sums_under(std::span<const Weight> weights) const {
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

Tally CountedSums::under(std::span<const uint8_t> counts) const { return sums_under(counts); }

Tally CountedSums::under(std::span<const double> weights) const { return sums_under(weights); }

}  // namespace wardcheck
