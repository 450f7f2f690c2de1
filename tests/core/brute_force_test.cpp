// Each fast metric against its definition, worked out the slow way.
#include <map>
#include <numeric>

#include "measuring.h"
#include "metrics/describe.h"
#include "metrics/pulls.h"
#include "metrics/thresholds.h"

namespace wardcheck::test {
namespace {

using Values = std::map<std::string_view, double>;

struct Weighted {
  Doubles y;
  Doubles p;
  Doubles w;

  [[nodiscard]] double sum(const std::function<double(double, double)>& term) const {
    double total = 0;
    for (size_t i = 0; i < y.size(); ++i) total += w[i] * term(y[i], p[i]);
    return total;
  }

  [[nodiscard]] double mean(const std::function<double(double, double)>& term) const {
    return sum(term) / std::accumulate(w.begin(), w.end(), 0.0);
  }

  [[nodiscard]] double auroc() const {
    const double wins = sum([&](double event, double high) {
      return event * sum([&](double other, double low) {
               return (1 - other) * (high == low ? 0.5 : static_cast<double>(high > low));
             });
    });
    return ratio(wins, sum([](double t, double) { return t; }) * sum([](double t, double) { return 1 - t; }));
  }

  [[nodiscard]] double average_precision() const {
    const double total = sum([&](double event, double own) {
      const double flagged = sum([&](double, double s) { return s >= own ? 1 : 0; });
      return flagged == 0 ? 0 : event * sum([&](double t, double s) { return s >= own ? t : 0; }) / flagged;
    });
    return ratio(total, sum([](double t, double) { return t; }));
  }

  [[nodiscard]] Confusion counts(double threshold) const {
    const auto cell = [&](double truth, bool flagged) {
      return sum([&](double t, double s) { return t == truth && (s >= threshold) == flagged ? 1 : 0; });
    };
    return {cell(1, true), cell(0, true), cell(1, false), cell(0, false)};
  }
};

double f1_of(const Confusion& c) { return c.tp + c.fp + c.fn == 0 ? 0 : 2 * c.tp / ((2 * c.tp) + c.fp + c.fn); }

Values binary_twins(const Weighted& data, double threshold) {
  const Confusion c = data.counts(threshold);
  const double n = c.total();
  const double brier = data.mean([](double y, double p) { return (y - p) * (y - p); });
  return {{"auroc", data.auroc()},
          {"auroc_delong", data.auroc()},
          {"average_precision", data.average_precision()},
          {"oe_ratio", (c.tp + c.fn) / data.sum([](double, double p) { return p; })},
          {"brier", brier},
          {"scaled_brier", 1 - ratio(brier, (c.tp + c.fn) * (c.fp + c.tn) / (n * n))},
          {"log_loss", data.mean([](double y, double p) { return -std::log(y == 1 ? p : 1 - p); })},
          {"sensitivity", ratio(c.tp, c.tp + c.fn)},
          {"specificity", ratio(c.tn, c.tn + c.fp)},
          {"ppv", ratio(c.tp, c.tp + c.fp)},
          {"npv", ratio(c.tn, c.tn + c.fn)},
          {"flag_rate", (c.tp + c.fp) / n},
          {"net_benefit", (c.tp / n) - (c.fp / n * threshold / (1 - threshold))},
          {"accuracy", (c.tp + c.tn) / n},
          {"f1", f1_of(c)}};
}

Values regression_twins(const Weighted& data) {
  const double mean_y = data.mean([](double y, double) { return y; });
  const double mean_p = data.mean([](double, double p) { return p; });
  const double mse = data.mean([](double y, double p) { return (y - p) * (y - p); });
  const auto or_zero = [](double variance) { return variance < 1e-25 ? 0 : variance; };
  const double variance_y = or_zero(data.mean([&](double y, double) { return (y - mean_y) * (y - mean_y); }));
  const double variance_p = or_zero(data.mean([&](double, double p) { return (p - mean_p) * (p - mean_p); }));
  return {{"rmse", std::sqrt(mse)},
          {"mae", data.mean([](double y, double p) { return std::abs(y - p); })},
          {"r2", 1 - ratio(mse, variance_y)},
          {"mean_error", mean_p - mean_y},
          {"calibration_slope",
           ratio(data.mean([&](double y, double p) { return (y - mean_y) * (p - mean_p); }), variance_p)}};
}

Values several_output_twins(const Scored& scored, const Doubles& weights) {
  Weighted pooled;
  Doubles aurocs;
  Values values;
  const double n = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (size_t label = 0; label < scored.labels(); ++label) {
    const Weighted own{scored.truth[label], scored.scores[label], weights};
    if (const double auroc = own.auroc(); !std::isnan(auroc)) aurocs.push_back(auroc);
    append(pooled.y, own.y);
    append(pooled.p, own.p);
    append(pooled.w, own.w);
    Weighted chosen{own.y, {}, weights};
    for (size_t row = 0; row < scored.size(); ++row) {
      const auto first_largest =
          std::ranges::max_element(scored.scores, {}, [&](const Doubles& column) { return column[row]; });
      chosen.p.push_back(&*first_largest == &scored.scores[label] ? 1 : 0);
    }
    const Confusion c = chosen.counts(1);
    values["accuracy"] += c.tp / n;
    values["macro_f1"] += f1_of(c) / static_cast<double>(scored.labels());
    values["weighted_f1"] += f1_of(c) * (c.tp + c.fn) / n;
    values["log_loss"] += own.mean([](double y, double p) { return -y * std::log(p); });
  }
  values["micro_auroc"] = pooled.auroc();
  values["macro_auroc"] = values["macro_auroc_ovr"] =
      ratio(std::accumulate(aurocs.begin(), aurocs.end(), 0.0), static_cast<double>(aurocs.size()));
  return values;
}

void check_against_twins(Task task, const Scored& scored, const Doubles& weights, const Tally& tally) {
  const Weighted first{scored.truth[0], scored.scores[0], weights};
  Values twins;
  if (task == Task::binary) twins = binary_twins(first, scored.thresholds[0]);
  if (task == Task::regression) twins = regression_twins(first);
  if (kind_of(task).has_several_outputs) twins = several_output_twins(scored, weights);
  for (const Metric* metric : kind_of(task).metrics().all) {
    // The fits have tests of their own.
    if ((metric->needs & (needs::kIntercept | needs::kSlope | needs::kSmooth)) != 0) continue;
    CAPTURE(metric->name);
    CHECK_THAT(metric->value(tally), Near(twins.at(metric->name), 1e-8));
  }
}

// A weight of 0 is common, and a few are past the 15 that the fast sum looks up.
Flags random_counts(Random& random, size_t rows) {
  Flags counts(rows);
  for (uint8_t& count : counts) count = static_cast<uint8_t>(random.next_below(random.next_below(30) == 0 ? 256 : 4));
  counts[random.next_below(rows)] = 1;
  return counts;
}

}  // namespace

TEST_CASE("Every metric equals its brute-force twin under counts and under fractional weights", "[brute_force]") {
  for (const Task task : kTasks) {
    for (uint64_t seed = 0; seed < 60; ++seed) {
      CAPTURE(kind_of(task).name, seed);
      Random random(seed, "twins");
      const Scored scored =
          random_scored(random, task, 1 + random.next_below(seed % 2 == 0 ? 6 : 50), seed % 3 == 0 ? 1000 : 5);
      const Tallier tallier(scored, needs_of(kind_of(task).metrics().all));
      check_against_twins(task, scored, Doubles(scored.size(), 1), tallier.unweighted());
      const auto each =
          collect(all_rows(1 + (seed % CountLanes::kMost)), [&](auto) { return random_counts(random, scored.size()); });
      std::vector<Bytes8> room;
      const std::vector<Tally> together = tallier.resampled(CountLanes::of({each.begin(), each.end()}, room));
      for (size_t lane = 0; lane < each.size(); ++lane)
        check_against_twins(task, scored, Doubles(each[lane].begin(), each[lane].end()), together.at(lane));
      Doubles weights(each.front().begin(), each.front().end());
      check_against_twins(task, scored, weights, tallier.resampled(each.front(), tallier.intercept(), tallier.slope()));
      for (double& weight : weights) weight *= 0.1 + next_uniform(random);
      check_against_twins(task, scored, weights, tallier.weighted(weights));
    }
  }
}

TEST_CASE("A row's pull is what a little more weight on it does to the metric", "[brute_force]") {
  constexpr double kNudge = 1e-3;
  for (const Task task : kTasks) {
    Random random(1, "pulls");
    const Scored scored = random_scored(random, task, 60, 12);
    for (const Metric* metric : kind_of(task).metrics().all) {
      if (!metric->comparable() || metric->averages != Averages::nothing || metric->needs == needs::kRanks) continue;
      CAPTURE(kind_of(task).name, metric->name);
      const auto with_weight = [&](uint32_t row, double weight) {
        Doubles weights(scored.size(), 1);
        weights[row] = weight;
        return measure_once(*metric, scored, weights);
      };
      const auto slope = [&](uint32_t row) {
        return (with_weight(row, 1 + kNudge) - with_weight(row, 1 - kNudge)) / (2 * kNudge);
      };
      CHECK_THAT(measure_with_pulls(*metric, scored).pulls, AllNear(collect(all_rows(scored.size()), slope), 1e-5));
    }
  }
}

TEST_CASE("Rounding in fractional weights never makes up an absent class", "[brute_force]") {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Random random(seed, "one class");
    const Scored scored = binary_scored(Doubles(7, 1), random_scored(random, Task::binary, 7).scores[0], 0.7);
    Doubles weights(7);
    for (double& weight : weights) weight = next_uniform(random) / 3;
    for (const Metric* metric : metrics_named(Task::binary, {"specificity", "scaled_brier"})) {
      CAPTURE(metric->name);
      REQUIRE(std::isnan(measure_once(*metric, scored, weights)));
    }
  }
}

TEST_CASE("Counts stay exact when sums pass 16 bits and pairs pass 32", "[brute_force]") {
  constexpr size_t kRows = 6000;
  Doubles truth;
  Doubles scores;
  for (size_t row = 0; row < kRows; ++row) {
    truth.push_back(row < kRows / 2 ? 0 : 1);
    scores.push_back(row < kRows / 4 ? 0.1 : 0.9);
  }
  const Scored scored = binary_scored(truth, scores);
  const Tallier tallier(scored, needs::kPrecision | needs::kScoreSum);
  const Flags counts(kRows, 255);
  std::vector<Bytes8> room;
  for (const Tally& all :
       {tallier.resampled(counts, {}, {}), tallier.resampled(CountLanes::of({counts}, room)).front()}) {
    const LabelTally& tally = all.labels[0];
    CHECK(Doubles{tally.tp, tally.fp, tally.fn, tally.tn} == Doubles{3000 * 255, 1500 * 255, 0, 1500 * 255});
    CHECK(tally.ranks.auroc == 0.75);
    CHECK_THAT(tally.ranks.average_precision, Near(2.0 / 3));
    CHECK_THAT(all.score_sum / 255, Near((1500 * 0.1) + (4500 * 0.9), 1e-8));
  }
}

TEST_CASE("A fit under weights is the fit to that many copies of each row", "[brute_force]") {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed, "fits");
    const Scored scored = random_scored(random, Task::binary, 80, 9);
    const Flags counts = random_counts(random, scored.size());
    Rows copies;
    for (uint32_t row = 0; row < counts.size(); ++row) copies.insert(copies.end(), counts[row], row);
    for (const Metric* metric : metrics_named(Task::binary, {"calibration_intercept", "calibration_slope"})) {
      const double expected = measure_once(*metric, subset(scored, copies));
      REQUIRE(std::isfinite(expected));
      CHECK_THAT(measure_once(*metric, scored, Doubles(counts.begin(), counts.end())), Near(expected, 1e-9));
    }
  }
}

TEST_CASE("A placement is the share of the other class that a row is ranked rightly against", "[brute_force]") {
  Random random(1, "placements");
  const Scored scored = random_scored(random, Task::binary, 60, 7);
  Doubles expected;
  for (size_t row = 0; row < scored.size(); ++row) {
    Weighted alone{scored.truth[0], scored.scores[0], {}};
    for (size_t other = 0; other < scored.size(); ++other)
      alone.w.push_back(other == row || alone.y[other] != alone.y[row] ? 1 : 0);
    expected.push_back(alone.auroc());
  }
  CHECK_THAT(Ranks(scored.truth[0], scored.scores[0]).placements(), AllNear(expected));
}

TEST_CASE("The radix sort equals a stable sort, even on values that float32 cannot tell apart", "[brute_force]") {
  Random random(1, "sort");
  Doubles values{0.0, -0.0, 0.0, 1e-310, -1e-310, 1e300, 1e299, -1e300, -1e299, HUGE_VAL, -HUGE_VAL};
  for (int i = 0; i < 3000; ++i)
    values.push_back((random.next_below(41) - 20.0) * 0.37 * (1 + (random.next_below(4) * 1e-14)));
  Rows expected = all_rows(values.size());
  std::ranges::stable_sort(expected, {}, [&](uint32_t i) { return values[i]; });
  CHECK(ascending_order(values) == expected);
}

TEST_CASE("Many rows with few values are put in the order of a stable sort", "[brute_force]") {
  for (const size_t kinds : {3, 10'000, 20'000}) {
    Random random(kinds, "few values");
    Doubles values = collect(all_rows(100'001), [&](uint32_t) { return (random.next_below(kinds) - 1.0) / 7; });
    values[5] = -0.0;
    Rows expected = all_rows(values.size());
    std::ranges::stable_sort(expected, {}, [&](uint32_t row) { return values[row]; });
    CHECK((ascending_order(values) == expected));
  }
}

TEST_CASE("The threshold explorer agrees with trying every threshold", "[brute_force]") {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed, "thresholds");
    const Scored scored = random_scored(random, Task::binary, 40, 12);
    const Weighted data{scored.truth[0], scored.scores[0], Doubles(40, 1)};
    const Thresholds thresholds(binary_scored(data.y, data.p));
    for (const double wanted : {0.05, 0.25, 0.5, 0.8, 1.0}) {
      CAPTURE(seed, wanted);
      const auto miss = [&](double threshold) { return std::abs((data.counts(threshold).flagged() / 40) - wanted); };
      double highest = 0;
      double least_miss = 1;
      for (const double threshold : data.p) {
        const Confusion c = data.counts(threshold);
        if (c.tp / c.events() >= wanted) highest = std::max(highest, threshold);
        least_miss = std::min(least_miss, miss(threshold));
      }
      CHECK(data.counts(thresholds.for_sensitivity(wanted)).flagged() == data.counts(highest).flagged());
      CHECK_THAT(miss(thresholds.for_flag_rate(wanted)), Near(least_miss));
      const OperatingPoint point = thresholds.at(highest);
      const Values twins = binary_twins(data, highest);
      CHECK_THAT((Doubles{point.sensitivity, point.specificity, point.ppv, point.npv, point.net_benefit}),
                 AllNear({twins.at("sensitivity"), twins.at("specificity"), twins.at("ppv"), twins.at("npv"),
                          twins.at("net_benefit")}));
    }
  }
}

}  // namespace wardcheck::test
