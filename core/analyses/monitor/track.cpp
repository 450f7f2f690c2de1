#include "analyses/monitor/track.h"

#include "metrics/describe.h"
#include "metrics/pulls.h"

namespace wardcheck {
namespace {

constexpr size_t kFewestEventsToJudge = 10;

// Adds up the residuals of each cluster before they are squared.
class Gatherer {
 public:
  explicit Gatherer(const Frame& frame) : cluster_of_(&frame.cluster_of) {}

  Scatter operator()(std::span<const uint32_t> rows, const Terms& terms, double level) {
    Scatter scatter;
    for (const uint32_t row : rows) {
      const double weight = terms.weights[row];
      if (weight == 0) continue;
      const double residual = terms.amounts[row] - (level * weight);
      scatter.weight += weight;
      if (cluster_of_->empty()) {
        scatter.add(residual);
        continue;
      }
      const uint32_t cluster = (*cluster_of_)[row];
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

size_t fewest_of_a_class(const Frame& frame, const Rows& rows, const Doubles& truth) {
  std::array<Rows, 2> units;
  for (const uint32_t row : rows)
    units.at(whole(truth[row])).push_back(frame.cluster_of.empty() ? 0 : frame.cluster_of[row]);
  if (frame.cluster_of.empty()) return std::min(units[0].size(), units[1].size());
  return std::min(count_numbers(units[0]), count_numbers(units[1]));
}

struct Label {
  uint32_t output = 0;
  double rate = 0;  // in the baseline, as is the AUROC
  double auroc = 0;
};

double auroc_of(const Doubles& truth, const Doubles& placements) {
  return weighted_sum(truth, placements) / static_cast<double>(std::ranges::count(truth, 1.0));
}

// Makes the rows' mean their AUROC, with each row's residual its pull on that (DeLong and colleagues). The rows weigh
// as much as would hold so many events in the baseline. An event's residual is from the baseline's AUROC, so that even
// a lone one shows how much it could vary.
void write_ranks(const Scored& scored, const std::vector<Label>& labels, double level, const Rows& rows, Terms& terms) {
  const auto n = static_cast<double>(rows.size());
  const double each = share(1, labels.size());
  double per_weight = 0;
  for (const Label& label : labels) {
    const auto events = static_cast<double>(std::ranges::count(gather(scored.truth[label.output], rows), 1.0));
    per_weight += events == 0 || events == n ? HUGE_VAL : each * label.rate / events;
  }
  const double weight = 1 / per_weight;
  for (const uint32_t row : rows)
    std::tie(terms.amounts[row], terms.weights[row]) = std::pair{level * weight / n, weight / n};
  if (weight == 0) return;
  for (const Label& label : labels) {
    const Doubles truth = gather(scored.truth[label.output], rows);
    const Doubles placements = Ranks(truth, gather(scored.scores[label.output], rows)).placements();
    const auto events = static_cast<double>(std::ranges::count(truth, 1.0));
    const double own = auroc_of(truth, placements);
    for (size_t i = 0; i < rows.size(); ++i)
      terms.amounts[rows[i]] +=
          each * weight *
          (truth[i] == 1 ? (placements[i] - label.auroc) / events : (placements[i] - own) / (n - events));
  }
}

std::function<Scatter(size_t, size_t)> adding_up(std::vector<Scatter> by_period) {
  return [by_period = std::move(by_period)](size_t first, size_t last) {
    Scatter sum;
    for (size_t period = first; period <= last; ++period) sum += by_period[period];
    return sum;
  };
}

Track track_from(const Frame& frame, const Stretches& place, const Terms& terms, double level,
                 const Scatter& baseline) {
  const auto over = [gatherer = std::make_shared<Gatherer>(frame), &place, &terms, level](size_t first, size_t last) {
    return (*gatherer)(place.over(first, last), terms, level);
  };
  if (!frame.cluster_of.empty()) return {level, baseline, over, true};
  // Independent rows' sums add up, so each period is gone through once.
  return {
      level, baseline,
      adding_up(collect(all_rows(frame.schedule.periods.size()), [&](size_t period) { return over(period, period); }))};
}

}  // namespace

bool has_enough_events(const Frame& frame, const Stretches& place, const Doubles& truth) {
  return fewest_of_a_class(frame, frame.with_outcomes(place.baseline()), truth) >= kFewestEventsToJudge;
}

std::optional<Track> track_mean(const Frame& frame, const Stretches& place, const Terms& terms) {
  double amount = 0;
  double weight = 0;
  for (const uint32_t row : place.baseline()) {
    amount += terms.amounts[row];
    weight += terms.weights[row];
  }
  const double level = ratio(amount, weight);
  const Scatter baseline = Gatherer(frame)(place.baseline(), terms, level);
  if (baseline.units < kFewestInBaseline) return std::nullopt;
  return track_from(frame, place, terms, level, baseline);
}

std::optional<Track> track_auroc(const Frame& frame, const Stretches& place, const Scored& scored, Terms& room) {
  const Rows before = frame.with_outcomes(place.baseline());
  std::vector<Label> labels;
  for (uint32_t output = 0; output < scored.labels(); ++output) {
    if (!has_enough_events(frame, place, scored.truth[output])) continue;
    const Doubles truth = gather(scored.truth[output], before);
    labels.push_back({output, share(std::ranges::count(truth, 1.0), truth.size()),
                      auroc_of(truth, Ranks(truth, gather(scored.scores[output], before)).placements())});
  }
  if (labels.empty()) return std::nullopt;
  const double level = moments(collect(labels, &Label::auroc)).mean;
  room.amounts.resize(scored.size());
  room.weights.resize(scored.size());
  write_ranks(scored, labels, level, before, room);
  const Scatter baseline = Gatherer(frame)(before, room, level);
  for (size_t period = 0; period < frame.schedule.periods.size(); ++period)
    write_ranks(scored, labels, level, frame.with_outcomes(place.over(period, period)), room);
  return track_from(frame, place, room, level, baseline);
}

std::optional<Track> track_remeasured(const Frame& frame, const Stretches& place, const Metric& metric,
                                      const Scored& scored, Terms& room) {
  room.amounts.resize(scored.size());
  room.weights.assign(scored.size(), 1);
  // Makes the rows' mean the metric, with each row's residual its pull on that. kMissing if they are too few.
  const auto write = [&frame, &metric, &scored, &room](const Rows& rows) {
    const auto has_events = [&](const Doubles& truth) {
      return fewest_of_a_class(frame, rows, truth) >= kFewestEventsToJudge;
    };
    const bool is_of_values = metric.family == Measures::values;
    if (is_of_values ? rows.size() < kFewestInBaseline : std::ranges::none_of(scored.truth, has_events))
      return kMissing;
    const auto [value, pulls] = measure_with_pulls(metric, subset(scored, rows));
    for (size_t i = 0; i < pulls.size(); ++i)
      room.amounts[rows[i]] = value + (static_cast<double>(rows.size()) * pulls[i]);
    return value;
  };
  const Rows before = frame.with_outcomes(place.baseline());
  const double level = write(before);
  if (std::isnan(level)) return std::nullopt;
  const auto gatherer = std::make_shared<Gatherer>(frame);
  const auto over = [=, &frame, &place, &room](size_t first, size_t last) {
    const Rows rows = frame.with_outcomes(place.over(first, last));
    return std::isnan(write(rows)) ? Scatter{} : (*gatherer)(rows, room, level);
  };
  return Track{level, (*gatherer)(before, room, level), over, true};
}

std::optional<Track> track_unscored(const Frame& frame) {
  const Stretches& all = frame.places.front();
  if (!all.is_watched()) return std::nullopt;
  // Those rows' patients are not known, so each is taken to have as many rows as is usual.
  const double rows_each = share(all.baseline().size(), all.in_baseline);
  const double level =
      share(frame.schedule.unscored_in_baseline, frame.schedule.unscored_in_baseline + all.baseline().size());
  const auto scatter_of = [&](size_t scored, size_t unscored) {
    const double without = static_cast<double>(unscored) / rows_each;
    const double with = static_cast<double>(scored) / rows_each;
    const auto power = [&](int n) { return std::pair{without * std::pow(1 - level, n), with * std::pow(level, n)}; };
    return Scatter{with + without, with + without, power(1).first - power(1).second, power(2).first + power(2).second,
                   power(4).first, power(4).second};
  };
  return Track{level, scatter_of(all.baseline().size(), frame.schedule.unscored_in_baseline),
               adding_up(collect(frame.schedule.periods,
                                 [&](const Period& period) { return scatter_of(period.n, period.unscored); }))};
}

}  // namespace wardcheck
