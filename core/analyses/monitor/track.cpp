#include "analyses/monitor/track.h"

namespace wardcheck {
namespace {

constexpr size_t kFewestEventsInBaseline = 10;
constexpr size_t kFewestEventsInSpan = 5;

// Adds up the residuals of each cluster before they are squared.
class Gatherer {
 public:
  explicit Gatherer(const Frame& frame) : cluster_of_(&frame.cluster_of) {}

  // `term` gives a row's residual and weight.
  template <typename Term>
  Scatter operator()(std::span<const uint32_t> rows, Term term) {
    Scatter scatter;
    for (size_t i = 0; i < rows.size(); ++i) {
      const auto [residual, weight] = term(i, rows[i]);
      if (weight == 0) continue;
      scatter.weight += weight;
      if (cluster_of_->empty()) {
        scatter.add(residual);
        continue;
      }
      const uint32_t cluster = (*cluster_of_)[rows[i]];
      if (cluster >= sums_.size()) sums_.resize(cluster + 1, kMissing);
      if (std::isnan(sums_[cluster])) met_.push_back(cluster);
      sums_[cluster] = residual + (std::isnan(sums_[cluster]) ? 0 : sums_[cluster]);
    }
    for (const uint32_t cluster : met_) scatter.add(std::exchange(sums_[cluster], kMissing));
    met_.clear();
    return scatter;
  }

 private:
  const Rows* cluster_of_;
  Doubles sums_;
  Rows met_;
};

Rows with_outcomes(const Frame& frame, std::span<const uint32_t> rows) {
  Rows kept(rows.begin(), rows.end());
  std::erase_if(kept, [&](uint32_t row) { return frame.counts_outcome[row] == 0; });
  return kept;
}

size_t fewest_of_a_class(const Frame& frame, const Rows& rows, const Doubles& truth) {
  std::array<Rows, 2> units;
  for (const uint32_t row : rows)
    units.at(whole(truth[row])).push_back(frame.cluster_of.empty() ? 0 : frame.cluster_of[row]);
  if (frame.cluster_of.empty()) return std::min(units[0].size(), units[1].size());
  return std::min(count_numbers(units[0]), count_numbers(units[1]));
}

struct Ranked {
  double auroc = 0;
  Doubles pulls;  // of each row, such that their mean is the AUROC's error (DeLong and colleagues)
};

Ranked rank_rows(const Scored& scored, const Rows& labels, const Rows& rows) {
  const double each = share(1, labels.size());
  Ranked ranked{0, Doubles(rows.size())};
  for (const uint32_t label : labels) {
    const Doubles truth = gather(scored.truth[label], rows);
    const Doubles placements = Ranks(truth, gather(scored.scores[label], rows)).placements();
    const double rate = share(std::ranges::count(truth, 1.0), rows.size());
    const double auroc = weighted_sum(truth, placements) / (rate * static_cast<double>(rows.size()));
    ranked.auroc += each * auroc;
    for (size_t i = 0; i < rows.size(); ++i)
      ranked.pulls[i] += each * (placements[i] - auroc) / (truth[i] == 1 ? rate : 1 - rate);
  }
  return ranked;
}

}  // namespace

bool has_enough_events(const Frame& frame, const Stretches& place, const Doubles& truth) {
  return fewest_of_a_class(frame, with_outcomes(frame, place.baseline()), truth) >= kFewestEventsInBaseline;
}

std::optional<Track> track_mean(const Frame& frame, const Stretches& place, const Terms& terms) {
  double amount = 0;
  double weight = 0;
  for (const uint32_t row : place.baseline()) {
    amount += terms.amounts[row];
    weight += terms.weights[row];
  }
  Track track{.level = ratio(amount, weight), .may_differ = !frame.cluster_of.empty()};
  const auto scatter_of = [gatherer = std::make_shared<Gatherer>(frame), &terms,
                           level = track.level](std::span<const uint32_t> rows) {
    return (*gatherer)(rows, [&](size_t /*i*/, uint32_t row) {
      return std::pair{terms.amounts[row] - (level * terms.weights[row]), terms.weights[row]};
    });
  };
  track.baseline = scatter_of(place.baseline());
  if (track.baseline.units < kFewestInBaseline) return std::nullopt;
  if (track.may_differ) {
    track.over = [scatter_of, &place](size_t first, size_t last) { return scatter_of(place.over(first, last)); };
    return track;
  }
  // Independent rows' sums add up, so each period is gone through once.
  track.over = [by_period = collect(all_rows(frame.schedule.periods.size()), [&](size_t period) {
                  return scatter_of(place.over(period, period));
                })](size_t first, size_t last) {
    Scatter sum;
    for (size_t period = first; period <= last; ++period) sum += by_period[period];
    return sum;
  };
  return track;
}

std::optional<Track> track_auroc(const Frame& frame, const Stretches& place, const Scored& scored) {
  Rows labels = all_rows(scored.labels());
  std::erase_if(labels, [&](uint32_t label) { return !has_enough_events(frame, place, scored.truth[label]); });
  if (labels.empty()) return std::nullopt;
  const Rows baseline = with_outcomes(frame, place.baseline());
  const Ranked before = rank_rows(scored, labels, baseline);
  const auto scatter_of = [gatherer = std::make_shared<Gatherer>(frame), level = before.auroc](const Rows& rows,
                                                                                               const Ranked& ranked) {
    return (*gatherer)(
        rows, [&](size_t i, uint32_t /*row*/) { return std::pair{ranked.pulls[i] + ranked.auroc - level, 1.0}; });
  };
  const auto over = [=, &frame, &place, &scored](size_t first, size_t last) {
    const Rows rows = with_outcomes(frame, place.over(first, last));
    const auto is_rare = [&](uint32_t label) {
      return fewest_of_a_class(frame, rows, scored.truth[label]) < kFewestEventsInSpan;
    };
    return std::ranges::any_of(labels, is_rare) ? Scatter{} : scatter_of(rows, rank_rows(scored, labels, rows));
  };
  return Track{before.auroc, scatter_of(baseline, before), over, true};
}

}  // namespace wardcheck
