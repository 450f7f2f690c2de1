#include "analyses/follow_up/follow_up.h"

#include "analyses/update/closed_test.h"
#include "fixtures.h"
#include "measuring.h"
#include "outcomes/survival/survival.h"

namespace wardcheck::test {
namespace {

// A status is 0 for censored, 1 for the event and 2 for a competing event.
struct Followed {
  Doubles times;
  Doubles statuses;
  Doubles risks;
  double horizon = 0;
  double threshold = 0.5;

  [[nodiscard]] size_t size() const { return times.size(); }
  [[nodiscard]] bool has(size_t i, double status) const { return statuses[i] == status && times[i] <= horizon; }
  [[nodiscard]] bool left_early(size_t i) const { return statuses[i] == 0 && times[i] < horizon; }
  [[nodiscard]] Followed of(const Rows& rows) const {
    return {gather(times, rows), gather(statuses, rows), gather(risks, rows), horizon, threshold};
  }

  [[nodiscard]] Scored scored() const {
    FollowUp follow_up{horizon};
    Doubles truth;
    for (size_t i = 0; i < size(); ++i) {
      Ending ending = left_early(i) ? Ending::censored_early : Ending::event_free;
      if (has(i, 1)) ending = Ending::event;
      if (has(i, 2)) ending = Ending::competing;
      follow_up.times.push_back(std::min(times[i], horizon));
      follow_up.endings.push_back(ending);
      truth.push_back(has(i, 1) ? 1 : 0);
    }
    return survival_kind().scored({truth}, {risks}, {threshold}, true, follow_up);
  }
};

// Whole times and few scores, so that every sort of tie occurs, at the horizon too.
Followed random_followed(Random& random, size_t rows, size_t statuses) {
  Followed data{.horizon = 5};
  for (size_t i = 0; i < rows; ++i) {
    data.times.push_back(i == 0 ? 7 : random.next_below(8));
    data.statuses.push_back(random.next_below(statuses));
    data.risks.push_back((1 + random.next_below(39)) / 40.0);
  }
  return data;
}

double count_where(const Followed& data, const std::function<bool(size_t)>& holds) {
  return static_cast<double>(std::ranges::count_if(all_rows(data.size()), holds));
}

// G just before a whole time.
double slow_uncensored(const Followed& data, double before) {
  double chance = 1;
  for (int time = 0; time < before; ++time) {
    const double leaving = count_where(data, [&](size_t i) { return data.times[i] == time && data.statuses[i] == 0; });
    if (leaving > 0)
      chance *= 1 - (leaving / (leaving + count_where(data, [&](size_t i) { return data.times[i] > time; })));
  }
  return chance;
}

double slow_risk(const Followed& data) {
  double surviving = 1;
  double risk = 0;
  for (int time = 0; time <= data.horizon; ++time) {
    const double at_risk = count_where(data, [&](size_t i) { return data.times[i] >= time; });
    if (at_risk == 0) break;
    risk += surviving * count_where(data, [&](size_t i) { return data.times[i] == time && data.statuses[i] == 1; }) /
            at_risk;
    surviving *=
        1 - (count_where(data, [&](size_t i) { return data.times[i] == time && data.statuses[i] != 0; }) / at_risk);
  }
  return risk;
}

Confusion slow_counts(const Followed& data) {
  std::array<Rows, 2> sides;
  for (uint32_t i = 0; i < data.size(); ++i) sides.at(data.risks[i] >= data.threshold ? 1 : 0).push_back(i);
  const auto size = [&](size_t side) { return static_cast<double>(sides.at(side).size()); };
  const double tp = size(1) * slow_risk(data.of(sides[1]));
  const double fn = size(0) * slow_risk(data.of(sides[0]));
  return {tp, size(1) - tp, fn, size(0) - fn};
}

struct WeighedPairs {
  double won = 0;
  double all = 0;

  void add(double weight, double event_risk, double other_risk) {
    won += event_risk == other_risk ? weight / 2 : weight * static_cast<int>(event_risk > other_risk);
    all += weight;
  }
};

Named<double> slow_metrics(const Followed& data) {
  const Doubles inverse =
      collect(data.times, [&](double time) { return 1 / slow_uncensored(data, std::min(time, data.horizon)); });
  WeighedPairs auroc;
  WeighedPairs harrell;
  WeighedPairs uno;
  double brier = 0;
  for (size_t i = 0; i < data.size(); ++i) {
    if (!data.left_early(i))
      brier += inverse[i] * std::pow(data.risks[i] - (data.has(i, 1) ? 1 : 0), 2) / static_cast<double>(data.size());
    for (size_t j = 0; data.has(i, 1) && j < data.size(); ++j) {
      if (!data.has(j, 1) && !data.left_early(j)) auroc.add(inverse[i] * inverse[j], data.risks[i], data.risks[j]);
      const bool outlasts = data.times[j] > data.times[i] || (data.times[j] == data.times[i] && data.statuses[j] == 0);
      if (!outlasts && !data.has(j, 2)) continue;
      harrell.add(1, data.risks[i], data.risks[j]);
      uno.add(inverse[i] * (outlasts ? inverse[i] : inverse[j]), data.risks[i], data.risks[j]);
    }
  }
  const double risk = slow_risk(data);
  const Confusion c = slow_counts(data);
  return {{{"auroc", ratio(auroc.won, auroc.all)},
           {"c_index", ratio(harrell.won, harrell.all)},
           {"c_uno", ratio(uno.won, uno.all)},
           {"observed_risk", risk},
           {"oe_ratio", risk / moments(data.risks).mean},
           {"brier", brier},
           {"sensitivity", ratio(c.tp, c.events())},
           {"ppv", ratio(c.tp, c.flagged())},
           {"npv", ratio(c.tn, c.tn + c.fn)},
           {"net_benefit", (c.tp - c.fp) / c.total()}}};
}

Measured measure_followed(const Followed& data, Rows cluster_of = {}, size_t resamples = 50) {
  Resampler resampler({.purpose = "test",
                       .size = data.size(),
                       .options = {.resamples = resamples},
                       .cluster_of = std::move(cluster_of)});
  const Measured& measured = resampler.measure({shared(data.scored()), survival_kind().metrics().all});
  run(resampler);
  return measured;
}

double error_of(const Statistic& statistic) {
  return (statistic.formula.upper - statistic.point) / normal_critical(0.95);
}

}  // namespace

TEST_CASE("With follow-up, every metric, the slope's errors and the updates agree with R", "[follow-up]") {
  for (const Fixture& expected : Fixture::expected("survival.json").items()) {
    CAPTURE(expected.text("name"));
    const Followed data{expected["times"].numbers(), expected["statuses"].numbers(), expected["risks"].numbers(),
                        expected.number("horizon"), expected.number("threshold")};
    const Measured measured = measure_followed(data);
    for (const std::string& name : expected["metrics"].keys()) {
      CAPTURE(name);
      CHECK_THAT(measured.at(name).point, Near(expected["metrics"].number(name), 1e-6));
    }
    CHECK_THAT(error_of(measured.at("calibration_slope")), Near(expected.number("slope_error"), 1e-6));
    const Rows pairs = collect(all_rows(data.size()), [](uint32_t row) { return row / 2; });
    CHECK_THAT(error_of(measure_followed(data, pairs).at("calibration_slope")),
               Near(expected.number("slope_error_in_pairs"), 1e-6));
    const UpdateFits fits = fit_updates(data.scored(), {});
    CHECK_THAT((Doubles{fits.intercept.coefficients.front(), fits.logistic.coefficients.front()}),
               AllNear(expected["update_intercepts"].numbers(), 1e-6));
  }
}

TEST_CASE("A resample's metrics are those of its rows written out, pair by pair", "[follow-up]") {
  for (uint64_t seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    Random random(seed, "follow-up");
    const Followed data = random_followed(random, 2 + random.next_below(60), 2 + (seed % 2));
    Flags counts(data.size());
    Rows drawn;
    for (uint32_t i = 0; i < data.size(); ++i)
      drawn.insert(drawn.end(), counts[i] = i == 0 ? 1 : random.next_below(3), i);
    const Scored scored = data.scored();
    const Tally tally = Tallier(scored, needs_of(survival_kind().metrics().all) & ~(needs::kSlope | needs::kSmooth))
                            .resampled(counts, {}, {});
    for (const auto& [name, value] : slow_metrics(data.of(drawn))) {
      CAPTURE(name);
      CHECK_THAT(metric_of(Measures::follow_up, name).value(tally), Near(value, 1e-10));
    }
  }
}

TEST_CASE("Pseudo-values are the jackknife's, and thresholds give the expected counts", "[follow-up]") {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Random random(seed, "jackknife");
    Followed data = random_followed(random, 2 + random.next_below(30), 3);
    const auto n = static_cast<double>(data.size());
    const auto without = [&](uint32_t row) {
      Rows rest = all_rows(data.size());
      std::erase(rest, row);
      return (n * slow_risk(data)) - ((n - 1) * slow_risk(data.of(rest)));
    };
    const RiskSets sets(data.scored().follow_up);
    CHECK_THAT(sets.by_row(sets.pseudo_values()), AllNear(collect(all_rows(data.size()), without), 1e-10));
    const Thresholds thresholds(data.scored());
    for (const double threshold : {0.0, 0.25, 0.5, 1.0}) {
      data.threshold = threshold;
      const Confusion fast = thresholds.at(threshold).counts;
      const Confusion slow = slow_counts(data);
      CHECK_THAT((Doubles{fast.tp, fast.fp, fast.fn, fast.tn}), AllNear({slow.tp, slow.fp, slow.fn, slow.tn}, 1e-10));
    }
    CHECK(!(thresholds.at(thresholds.for_sensitivity(0.8)).sensitivity < 0.8 - 1e-9));
  }
}

TEST_CASE("With no one censored early, the metrics are those of a binary study", "[follow-up]") {
  Random random(1, "uncensored");
  Followed data = random_followed(random, 200, 3);
  for (size_t i = 0; i < data.size(); ++i) data.times[i] = data.left_early(i) ? data.horizon : data.times[i];
  const Measured binary = measure_all(binary_scored(data.scored().truth.front(), data.risks));
  const Measured measured = measure_followed(data);
  for (const auto* name :
       {"auroc", "oe_ratio", "brier", "scaled_brier", "sensitivity", "specificity", "ppv", "npv", "net_benefit"})
    CHECK_THAT(measured.at(name).point, Near(binary.at(name).point));
}

TEST_CASE("An edge of follow-up gives a reason, and no number", "[follow-up]") {
  const auto status = [](const Followed& data, std::string_view name) {
    return measure_followed(data).at(name).status;
  };
  const Doubles risks{0.9, 0.2, 0.7, 0.1, 0.4, 0.3};
  const Followed no_event{{1, 2, 6, 6, 7, 8}, {0, 0, 0, 1, 0, 1}, risks, 5};
  CHECK(status(no_event, "auroc") == "one_class");
  CHECK(status(no_event, "c_index") == "no_comparable_pairs");
  CHECK(status(no_event, "calibration_slope") == "no_events");
  CHECK(status(no_event, "ici") == "no_events");
  CHECK(measure_followed(no_event).at("oe_ratio").point == 0);

  // Kaplan-Meier's curve would fall to 0 at the last event, and claim a risk of 100%.
  const Followed short_of_it{{1, 1, 2, 2, 3, 4}, {1, 1, 0, 0, 1, 1}, risks, 5};
  for (const auto* name : {"auroc", "c_uno", "oe_ratio", "brier", "ici", "ppv", "net_benefit"})
    CHECK(status(short_of_it, name) == kEndsEarly);
  CHECK(measure_followed(short_of_it).at("flag_rate").point == 2.0 / 6);
  CHECK(fit_updates(short_of_it.scored(), {}).logistic.status == kEndsEarly);

  Followed in_order{{1, 6, 2, 7, 3, 5}, {1, 0, 1, 0, 1, 0}, risks, 5};
  CHECK(status(in_order, "calibration_slope") == "not_converged");
  CHECK(measure_followed(in_order).at("c_index").point == 1);
  in_order.threshold = 0.95;
  CHECK(status(in_order, "ppv") == "none_flagged");
  in_order.threshold = 0.05;
  CHECK(status(in_order, "npv") == "all_flagged");
  in_order.risks.assign(6, 0.3);
  CHECK(status(in_order, "calibration_slope") == "constant_prediction");
}

TEST_CASE("Risk over time is Kaplan-Meier's, over the numbers still at risk", "[follow-up]") {
  // One of five has the event at 1. After one leaves, one of three has it at 3: 1 - (4/5)(2/3) is 7/15.
  const RiskOverTime chart = risk_over_time(Followed{{1, 2, 3, 4, 9}, {1, 0, 1, 0, 1}, Doubles(5, 0.4), 4}.scored(), 8);
  REQUIRE(chart.groups.size() == 1);
  const RiskGroup& group = chart.groups.front();
  CHECK(chart.times == Doubles{0, 2, 4, 6, 8});
  CHECK(group.at_risk == std::vector<size_t>{5, 5, 4, 3, 2});
  CHECK_THAT((Doubles{group.observed[14].y, group.observed[15].y, group.observed[44].y, group.observed_risk}),
             AllNear({0, 0.2, 0.2, 7.0 / 15}));
  const RiskGroup cut_short = risk_over_time(Followed{{1, 2}, {1, 0}, {0.4, 0.4}, 4}.scored(), 4).groups.front();
  CHECK(cut_short.observed.back().x == 2);
  CHECK(std::isnan(cut_short.observed_risk));
}

TEST_CASE("With follow-up, the closed test changes about one calibrated model in twenty", "[follow-up]") {
  constexpr size_t kStudies = 400;
  constexpr size_t kPatients = 400;
  for (const double competing : {0.0, 0.4}) {
    size_t changed = 0;
    for (uint64_t seed = 0; seed < kStudies; ++seed) {
      Random random(seed, "calibrated follow-up");
      Followed data{.horizon = 1};
      for (size_t i = 0; i < kPatients; ++i) {
        // Only those who would never have the event can have the other, so the risk stays as it is stated.
        const double hazard = 0.4 * std::exp(3 * (next_uniform(random) - 0.5));
        double time = -std::log(next_uniform(random)) / hazard;
        const bool competes = time > 1 && next_uniform(random) < competing;
        if (competes) time = next_uniform(random);
        const double leaves = 2 * next_uniform(random);
        data.times.push_back(std::min(time, leaves));
        data.statuses.push_back(leaves < time ? 0 : 1 + static_cast<int>(competes));
        data.risks.push_back(-std::expm1(-hazard));
      }
      changed += fit_updates(data.scored(), {}).closed_test() == UpdateMethod::none ? 0 : 1;
    }
    CAPTURE(competing, changed);
    CHECK_THAT(share(changed, kStudies), Near(0.05, 0.03));
  }
}

}  // namespace wardcheck::test
