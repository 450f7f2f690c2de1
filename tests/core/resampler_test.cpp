#include <numeric>

#include "measuring.h"
#include "metrics/describe.h"

namespace wardcheck::test {
namespace {

Scored some_scored(size_t rows, uint64_t seed = 1, Task task = Task::binary) {
  Random random(seed, "cohort");
  return random_scored(random, task, rows);
}

Rows cycling(size_t rows, uint32_t period) {
  Rows values = all_rows(rows);
  for (uint32_t& value : values) value %= period;
  return values;
}

// The mean of a row's indicator is its share of the resample.
const Measured& ask_row_shares(Resampler& resampler) {
  const size_t rows = resampler.design().size;
  Columns indicators(rows, Doubles(rows));
  for (size_t row = 0; row < rows; ++row) indicators[row][row] = 1;
  return resampler.average(std::make_shared<Columns>(std::move(indicators)));
}

Doubles replicate_of(const Measured& measured, size_t replicate) {
  Doubles values;
  for (const auto& [name, statistic] : measured) values.push_back(statistic.replicates.at(replicate));
  return values;
}

std::string interval_of(const Measured& measured, std::string_view name) {
  const Estimate estimate = to_estimate(measured.at(name), 0.95);
  return estimate.has_interval() ? estimate.method : estimate.interval_status;
}

// Every patient is flagged by the second model and none by the first, so the flag rate is the second's share.
const Measured& ask_second_share(Resampler& resampler, Doubles shares) {
  const size_t rows = resampler.design().size;
  const Scored first = binary_scored(Doubles(rows, 1), Doubles(rows, 0.1));
  return resampler.mix({shared(first), metrics_named(Task::binary, {"flag_rate"})},
                       shared(kind_of(Task::binary).rescored(first, {Doubles(rows, 0.9)})), std::move(shares));
}

}  // namespace

TEST_CASE("A replicate is the metric of the rows that it drew, for every model, group and label", "[resampler]") {
  const Scored first = some_scored(45, 1, Task::multilabel);
  const Scored second = kind_of(Task::multilabel).rescored(first, some_scored(45, 2, Task::multilabel).scores);
  for (const bool clustered : {false, true}) {
    Design design = design_for(first, 8, Task::multilabel);
    design.options.min_samples = 1;
    design.group_of = cycling(45, 2);
    if (clustered) design.cluster_of = cycling(45, 15);
    Resampler resampler(design);
    const Metrics pooled = kind_of(Task::multilabel).metrics().all;
    const Metrics own = metrics_named(Task::binary, {"auroc", "brier", "sensitivity"});
    const Measured& shares = ask_row_shares(resampler);
    const Measured& of_first = resampler.measure({shared(first), pooled});
    const Measured& of_part =
        resampler.measure({.scored = shared(second), .metrics = own, .group = 1, .label = 2, .paired = true});
    run(resampler);
    for (size_t replicate = 0; replicate < 8; ++replicate) {
      CAPTURE(clustered, replicate);
      Doubles weights = replicate_of(shares, replicate);
      for (const Metric* metric : pooled)
        CHECK_THAT(of_first.at(metric->name).replicates[replicate], Near(measure_once(*metric, first, weights)));
      for (size_t row = 0; row < weights.size(); row += 2) weights[row] = 0;
      for (const Metric* metric : own) {
        CHECK_THAT(of_part.at(metric->name).replicates[replicate],
                   Near(measure_once(*metric, label_view(second, 2), weights)));
      }
    }
  }
}

TEST_CASE("Replicates are the same however jobs are cut, and in whichever order they run", "[resampler]") {
  const Scored scored = some_scored(60);
  const auto ask = [&](Resampler& resampler) -> const Measured& {
    return resampler.mix({shared(scored), metrics_named(Task::binary, {"auroc", "brier", "calibration_slope"})},
                         shared(kind_of(Task::binary).rescored(scored, some_scored(60, 2).scores)), {0.2, 0.7});
  };
  Resampler in_order(design_for(scored, 101));
  const Measured& expected = ask(in_order);
  run(in_order);

  Resampler scattered(design_for(scored, 101));
  const Measured& actual = ask(scattered);
  Steps steps;
  scattered.schedule(steps);
  while (steps.advance()) {
    const Stage& stage = steps.current_stage();
    for (size_t job = stage.jobs.size(); job-- > 0;) {
      Doubles values;
      const auto [first, last] = std::get<Replicates>(stage.jobs[job].order());
      for (size_t one = first; one < last; ++one) append(values, Replicator(decode_plan(stage.plan)).run(one, one + 1));
      stage.jobs[job].accept(values);
    }
  }
  for (size_t i = 0; i < expected.size(); ++i) {
    CHECK(count_distinct(expected[i].second.replicates) > 50);
    CHECK(actual[i].second.replicates == expected[i].second.replicates);
  }
}

TEST_CASE("Replicates depend on the seed and the purpose, not on what else is measured", "[resampler]") {
  const Scored scored = some_scored(60);
  const Design design = design_for(scored, 30);
  const Doubles expected = measure_all(scored, design).at("brier").replicates;
  const auto alone = [&](const Design& own) {
    Resampler resampler(own);
    const Measured& measured = resampler.measure({shared(scored), metrics_named(Task::binary, {"brier"})});
    run(resampler);
    return measured.at("brier").replicates;
  };
  CHECK(alone(design) == expected);
  Design other = design;
  other.purpose = "another";
  CHECK(alone(other) != expected);
  other = design;
  ++other.options.seed;
  CHECK(alone(other) != expected);
}

TEST_CASE("The bootstrap's spread of a mean is its standard error", "[resampler]") {
  Resampler resampler({.purpose = "test", .size = 25, .options = {.resamples = 8000}});
  Doubles values(25);
  std::iota(values.begin(), values.end(), 0);
  const Statistic& mean = resampler.average(std::make_shared<Columns>(Columns{values})).front().second;
  run(resampler);
  CHECK(mean.point == 12);
  CHECK_THAT(moments(mean.replicates).mean, Near(12, 0.005));
  // The numbers 0 to 24 have variance 52.
  CHECK_THAT(moments(mean.replicates).sd(), Near(std::sqrt(52.0 / 25), 0.03));
}

TEST_CASE("The mean of no values is a status, not a number", "[resampler]") {
  Resampler resampler({.purpose = "test", .size = 2});
  const Statistic& mean = resampler.average(std::make_shared<Columns>(Columns{{kMissing, kMissing}})).front().second;
  run(resampler);
  CHECK(mean.status == "undefined");
}

TEST_CASE("Stratifying freezes the event rate, but never for the clinical measures", "[resampler]") {
  // Everyone is flagged at one risk, so each of these measures moves only with the event rate.
  const Scored scored = binary_scored(some_scored(50).truth[0], Doubles(50, 0.8));
  Design design = design_for(scored);
  const Measured stratified = measure_all(scored, design);
  CHECK(count_distinct(stratified.at("accuracy").replicates) == 1);
  for (const char* name : {"brier", "net_benefit", "average_precision"})
    CHECK(moments(stratified.at(name).replicates).sd() > 0.02);
  design.options.sampling = Sampling::rows;
  CHECK(moments(measure_all(scored, design).at("accuracy").replicates).sd() > 0.02);
}

TEST_CASE("Without clusters each group keeps its size, and with them each cluster stays whole", "[resampler]") {
  Design design{.purpose = "test",
                .size = 24,
                .options = {.resamples = 20, .min_samples = 1},
                .class_of = cycling(24, 2),
                .group_of = cycling(24, 3)};
  Resampler by_row(design);
  design.cluster_of = cycling(24, 7);
  Resampler by_cluster(design);
  const Measured& row_shares = ask_row_shares(by_row);
  const Measured& cluster_shares = ask_row_shares(by_cluster);
  run(by_row);
  run(by_cluster);
  for (size_t replicate = 0; replicate < 20; ++replicate) {
    Doubles group_shares(3);
    for (size_t row = 0; row < 24; ++row) group_shares[row % 3] += row_shares[row].second.replicates[replicate];
    CHECK_THAT(group_shares, AllNear(Doubles(3, 1.0 / 3)));
    const Doubles shares = replicate_of(cluster_shares, replicate);
    CHECK(shares == gather(shares, design.cluster_of));
  }
  CHECK(count_distinct(cluster_shares[0].second.replicates) > 2);
}

TEST_CASE("Copies of each visit narrow an interval only if their clusters are ignored", "[resampler]") {
  const Scored once = some_scored(200);
  const Scored copied = subset(once, cycling(800, 200));
  Design design = design_for(copied, 1000);
  const auto width = [](const Measured& measured, std::string_view name) {
    const Estimate estimate = to_estimate(measured.at(name), 0.95);
    return estimate.upper - estimate.lower;
  };
  const Measured original = measure_all(once, design_for(once, 1000));
  const Measured ignored = measure_all(copied, design);
  design.cluster_of = cycling(800, 200);
  const Measured clustered = measure_all(copied, design);
  for (const char* name : {"auroc", "brier", "sensitivity", "calibration_slope"}) {
    CAPTURE(name);
    CHECK_THAT(width(ignored, name) / width(original, name), Near(0.5, 0.1));
    CHECK_THAT(width(clustered, name) / width(original, name), Near(1, 0.2));
  }
}

TEST_CASE("Each interval names its method, or why it is absent", "[resampler]") {
  const Scored scored = some_scored(60);
  const auto intervals = [&](const Design& design) {
    const Measured measured = measure_all(scored, design);
    Strings found;
    for (const char* name : {"auroc", "brier", "ppv", "oe_ratio", "calibration_slope", "auroc_delong"})
      found.push_back(interval_of(measured, name));
    return found;
  };
  Design design = design_for(scored);
  CHECK(intervals(design) == Strings{"logit_bootstrap_t", "log_bootstrap_t", "wilson", "log_wald", "wald", "delong"});
  CHECK(interval_of(measure_all(scored), "ici") == "not_available");
  design.cluster_of = cycling(60, 20);
  CHECK(intervals(design) == Strings{"logit_bootstrap_t", "log_bootstrap_t", "cluster_percentile_bootstrap",
                                     "cluster_percentile_bootstrap", "sandwich_wald", "not_valid_with_clusters"});
  design.cluster_of = cycling(60, 19);
  CHECK(intervals(design) == Strings(6, "skipped_min_samples"));
  design.options.enabled = false;
  CHECK(intervals(design) == Strings(6, "disabled"));
}

TEST_CASE("With clusters, a share of 0 or 1 counts each patient once, and an O/E of 0 has no interval", "[resampler]") {
  const Scored scored = binary_scored(Doubles(60, 0), Doubles(60, 0.1));
  Design design = design_for(scored);
  design.cluster_of = cycling(60, 30);
  const Measured measured = measure_all(scored, design);
  CHECK_THAT(to_estimate(measured.at("flag_rate"), 0.95).upper, Near(3.841459 / (30 + 3.841459), 1e-6));
  CHECK(interval_of(measured, "oe_ratio") == "no_variation");
}

TEST_CASE("A lone event is absent from too many resamples for an interval", "[resampler]") {
  Doubles truth(40);
  truth[0] = 1;
  CHECK(interval_of(measure_all(binary_scored(truth, some_scored(40).scores[0])), "average_precision") ==
        "insufficient_valid_resamples");
}

TEST_CASE("A paired fit's replicates spread as its standard error says", "[resampler]") {
  const Scored scored = some_scored(500);
  Resampler resampler(design_for(scored, 2000));
  const Measured& measured = resampler.measure(
      {.scored = shared(scored), .metrics = metrics_named(Task::binary, {"calibration_slope"}), .paired = true});
  run(resampler);
  const Statistic& slope = measured.front().second;
  CHECK_THAT(moments(slope.replicates).mean, Near(slope.point, 0.01));
  CHECK_THAT(3.92 * moments(slope.replicates).sd() / (slope.formula.upper - slope.formula.lower), Near(1, 0.15));
}

TEST_CASE("A mix gives each patient the second score with the chance asked for", "[resampler]") {
  Resampler resampler({.purpose = "test", .size = 100, .options = {.resamples = 500}});
  const Measured& rates = ask_second_share(resampler, {0, 0.25, 1});
  run(resampler);
  CHECK_THAT((Doubles{rates[0].second.point, rates[1].second.point, rates[2].second.point}), AllNear({0, 0.25, 1}));
  CHECK(rates[0].second.replicates == Doubles(500, 0));
  CHECK(rates[2].second.replicates == Doubles(500, 1));
  CHECK_THAT(moments(rates[1].second.replicates).mean, Near(0.25, 0.012));
}

TEST_CASE("A mixed fit's replicates centre on its estimate, however far apart the two scores are", "[resampler]") {
  const Scored first = some_scored(1500);
  Doubles shrunk = first.scores[0];
  for (double& risk : shrunk) risk /= 100;
  Resampler resampler(design_for(first));
  const Measured& fits =
      resampler.mix({shared(first), metrics_named(Task::binary, {"calibration_intercept", "calibration_slope"})},
                    shared(kind_of(Task::binary).rescored(first, {shrunk})), {0, 0.1, 1});
  const Measured& alone = resampler.measure(
      {.scored = shared(first), .metrics = metrics_named(Task::binary, {"calibration_slope"}), .paired = true});
  run(resampler);
  for (const auto& [name, fit] : fits) {
    CAPTURE(name, fit.point);
    const Moments spread = moments(fit.replicates);
    CHECK(std::abs(spread.mean - fit.point) < 0.3 * spread.sd());
  }
  const Statistic& unmixed = alone.front().second;
  CHECK_THAT(fits[1].second.replicates, AllNear(unmixed.replicates, 1e-6));
}

TEST_CASE("A swap exchanges each patient's two scores by a coin toss, and is followed by its complement",
          "[resampler]") {
  for (const uint32_t units : {100U, 25U}) {
    CAPTURE(units);
    Resampler resampler({.purpose = "test",
                         .size = 100,
                         .options = {.resamples = 2000},
                         .cluster_of = units < 100 ? cycling(100, units) : Rows{},
                         .swaps = true});
    const Measured& rates = ask_second_share(resampler, {0.5});
    run(resampler);
    REQUIRE(rates.size() == 2);
    Doubles complement = rates[0].second.replicates;
    for (double& rate : complement) rate = 1 - rate;
    CHECK_THAT(rates[1].second.replicates, AllNear(complement));
    CHECK_THAT(moments(complement).mean, Near(0.5, 0.01));
    CHECK_THAT(moments(complement).sd() / std::sqrt(0.25 / units), Near(1, 0.07));
  }
}

TEST_CASE("Steps added by a step run next, and divide its share of the progress", "[steps]") {
  Steps steps;
  std::string order;
  steps.then("first", 1, [&] {
    steps.then("", 1, [&] { order += 'a'; });
    steps.then("", 1, [&] { order += 'b'; });
  });
  steps.then("second", 3, [&] { order += 'c'; });
  Strings progress;
  while (steps.advance()) progress.push_back(concat(steps.label(), " ", steps.share_done()));
  CHECK(order == "abc");
  CHECK(progress == Strings{"first 0", "first 0", "first 0.125", "second 0.25"});
  CHECK(steps.share_done() == 1);
}

}  // namespace wardcheck::test
