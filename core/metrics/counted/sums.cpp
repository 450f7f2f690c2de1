#include "metrics/counted/sums.h"

#include "base/lanes.h"
#include "metrics/describe.h"

namespace wardcheck {
namespace {

struct Margins {
  double all = 0;
  double events = 0;
  double flagged = 0;
  double flagged_events = 0;
};

template <typename Weight>
Margins margins_from(size_t row, std::span<const Weight> weights, const Flags& events, const Flags& flagged) {
  Margins margins;
  for (; row < weights.size(); ++row) {
    margins.all += weights[row];
    margins.events += weights[row] * events[row];
    margins.flagged += weights[row] * flagged[row];
    margins.flagged_events += weights[row] * (events[row] & flagged[row]);
  }
  return margins;
}

Margins margins_of(std::span<const double> weights, const Flags& events, const Flags& flagged) {
  return margins_from(0, weights, events, flagged);
}

Margins margins_of(std::span<const uint8_t> counts, const Flags& events, const Flags& flagged) {
  // A 16-bit lane gains at most 510 for each 16 rows, so it is emptied before it can overflow.
  constexpr size_t kRowsPerFlush = size_t{16} * 128;
  const auto in_pairs = [](Bytes16 bytes) { return (load<Shorts8>(&bytes) & 255) + (load<Shorts8>(&bytes) >> 8); };
  const auto total = [](Shorts8 lanes) { return __builtin_reduce_add(widened<Integers8>(lanes)); };
  const size_t whole = counts.size() - (counts.size() % 16);
  Margins margins = margins_from(whole, counts, events, flagged);
  for (size_t row = 0; row < whole;) {
    Shorts8 all{};
    Shorts8 of_events{};
    Shorts8 of_flagged{};
    Shorts8 of_both{};
    for (const size_t end = std::min(whole, row + kRowsPerFlush); row < end; row += 16) {
      const auto own = load<Bytes16>(&counts[row]);
      const Bytes16 if_event = own & -load<Bytes16>(&events[row]);
      const Bytes16 if_flagged = own & -load<Bytes16>(&flagged[row]);
      all += in_pairs(own);
      of_events += in_pairs(if_event);
      of_flagged += in_pairs(if_flagged);
      of_both += in_pairs(if_event & if_flagged);
    }
    margins.all += total(all);
    margins.events += total(of_events);
    margins.flagged += total(of_flagged);
    margins.flagged_events += total(of_both);
  }
  return margins;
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
  if (wants(needs::kMicro)) micro_ranks_.emplace(flattened(scored.truth), flattened(scored.scores), scored.labels());
  if (wants(needs::kLogLoss)) losses_ = scored.labels() == 1 ? label_log_losses(scored) : class_log_losses(scored);
  if (wants(needs::kAbsoluteError)) losses_ = absolute_errors(scored);
  if (wants(needs::kSquaredError)) squared_errors_ = squared_errors(scored);
  if (wants(needs::kLogLoss) || wants(needs::kAbsoluteError)) summed_.emplace_back(&Tally::loss, losses_);
  if (wants(needs::kSquaredError)) summed_.emplace_back(&Tally::squared_error, squared_errors_);
  if (wants(needs::kScoreSum)) summed_.emplace_back(&Tally::score_sum, scores);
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
Tally CountedSums::counts_and_spread(std::span<const Weight> weights) const {
  Tally tally{.threshold = scored_->thresholds.front()};
  if (events_.empty()) tally.n = total_weight(weights);
  for (size_t label = 0; label < events_.size(); ++label) {
    const Margins margins = margins_of(weights, events_[label], scored_->flagged[label]);
    LabelTally& counts = tally.labels.emplace_back();
    tally.n = margins.all;
    counts.tp = margins.flagged_events;
    counts.fp = margins.flagged - counts.tp;
    counts.fn = margins.events - counts.tp;
    counts.tn = tally.n - counts.tp - counts.fp - counts.fn;
  }
  if (wants(needs::kSpread)) add_spread(weights, tally);
  return tally;
}

template <typename Weight>
Tally CountedSums::tally_under(std::span<const Weight> weights) const {
  Tally tally = counts_and_spread(weights);
  for (const auto& [sum, values] : summed_) tally.*sum = weighted_sum(weights, values);
  for (size_t label = 0; label < ranks_.size(); ++label)
    tally.labels[label].ranks = ranks_[label].measure(weights, wants(needs::kPrecision));
  if (micro_ranks_) tally.micro_auroc = micro_ranks_->measure(weights, false).auroc;
  return tally;
}

Tally CountedSums::under(std::span<const uint8_t> counts) const { return tally_under(counts); }

Tally CountedSums::under(std::span<const double> weights) const { return tally_under(weights); }

std::vector<Tally> CountedSums::under_each(const CountLanes& lanes) const {
  std::vector<Tally> tallies = collect(lanes.each, [&](auto counts) { return counts_and_spread(counts); });
  for (const auto& [sum, values] : summed_) {
    const Doubles sums = weighted_sums(lanes, values);
    for (size_t lane = 0; lane < tallies.size(); ++lane) tallies[lane].*sum = sums[lane];
  }
  for (size_t label = 0; label < ranks_.size(); ++label) {
    const std::vector<RankMetrics> ranks = ranks_[label].measure(lanes, wants(needs::kPrecision));
    for (size_t lane = 0; lane < tallies.size(); ++lane) tallies[lane].labels[label].ranks = ranks[lane];
  }
  if (!micro_ranks_) return tallies;
  const std::vector<RankMetrics> micro = micro_ranks_->measure(lanes, false);
  for (size_t lane = 0; lane < tallies.size(); ++lane) tallies[lane].micro_auroc = micro[lane].auroc;
  return tallies;
}

}  // namespace wardcheck
