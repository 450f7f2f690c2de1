// How often the 95% intervals hold the truth, in cohorts drawn from populations whose true values are known.
// Exits with 1 if any coverage is outside 93 to 97%, or with few events is under 92.5%.
#include <cstdio>
#include <numbers>
#include <random>

#include "coverage.h"
#include "outcomes/binary/binary.h"
#include "outcomes/regression/regression.h"
#include "uncertainty/resampler.h"

namespace wardcheck {
namespace {

constexpr size_t kPatients = 1000;
constexpr double kThreshold = 0.1;
constexpr size_t kBootstrapCohorts = 4000;
// Formulas cost little, so they get more.
constexpr size_t kFormulaCohorts = 10'000;

// Not the core's generator, and none of the library's distributions, which differ between libraries.
class Draws {
 public:
  explicit Draws(uint64_t seed) : engine_(seed) {}
  double uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  double event(double risk) { return uniform() < risk ? 1 : 0; }

 private:
  std::mt19937_64 engine_;
};

// A risk that is logistic in a standard normal x.
struct Curve {
  double intercept;
  double slope;
  [[nodiscard]] double at(double x) const { return 1 / (1 + std::exp(-intercept - (slope * x))); }
};

constexpr Curve kModel{-2.5, 1.2};
// Each has 10% events.
constexpr Curve kPopulation{-2.564, 1};
constexpr Curve kLaterPopulation{-2.385, 0.7};

struct Truth {
  double event_rate = 0;
  double expected = 0;
  double true_alarms = 0;
  double false_alarms = 0;
  double brier = 0;
  double auroc = 0;
  double average_precision = 0;
};

// The midpoint rule over x. The model's risk rises with x, so an event outranks the non-events to its left.
Truth integrate(Curve population, Curve model = kModel) {
  constexpr int kSlices = 2'000'000;
  constexpr double kWidth = 16.0 / kSlices;
  Truth truth;
  double non_events = 0;
  for (int slice = 0; slice < kSlices; ++slice) {
    const double x = -8 + ((slice + 0.5) * kWidth);
    const double mass = kWidth * std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi);
    const double risk = model.at(x);
    const double with = mass * population.at(x);
    const double without = mass - with;
    truth.event_rate += with;
    truth.expected += mass * risk;
    truth.true_alarms += risk >= kThreshold ? with : 0;
    truth.false_alarms += risk >= kThreshold ? without : 0;
    truth.brier += (with * (1 - risk) * (1 - risk)) + (without * risk * risk);
    truth.auroc += with * (non_events + (without / 2));
    non_events += without;
  }
  truth.auroc /= truth.event_rate * non_events;
  double events_above = 0;
  double all_above = 0;
  for (int slice = kSlices; slice-- > 0;) {
    const double x = -8 + ((slice + 0.5) * kWidth);
    const double mass = kWidth * std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi);
    events_above += mass * population.at(x);
    all_above += mass;
    truth.average_precision += mass * population.at(x) / truth.event_rate * events_above / all_above;
  }
  return truth;
}

struct Sample {
  const OutcomeKind* kind = &binary_kind();
  Doubles truth;
  Doubles scores;
  Rows cluster_of;
};

Sample draw_cohort(Draws& draws, Curve population, Curve model = kModel, size_t patients = kPatients) {
  Sample sample;
  for (size_t i = 0; i < patients; ++i) {
    const double x = draws.normal();
    sample.truth.push_back(draws.event(population.at(x)));
    sample.scores.push_back(model.at(x));
  }
  return sample;
}

// Errors have mean 1.5 and standard deviation 2, so the RMSE is 2.5.
Sample draw_measurements(Draws& draws) {
  Sample sample{.kind = &regression_kind()};
  for (size_t i = 0; i < kPatients; ++i) {
    sample.truth.push_back(50 + (10 * draws.normal()));
    sample.scores.push_back(sample.truth.back() + 1.5 + (2 * draws.normal()));
  }
  return sample;
}

// One to five visits each. Visits share part of x, and a frailty that the model does not see.
// The true log odds have variance 1 + 1.5^2 about their intercept.
constexpr double kVisitIntercept = -3.2;
constexpr double kFrailty = 1.5;

Sample draw_visits(Draws& draws) {
  Sample sample;
  for (uint32_t patient = 0; patient < kPatients; ++patient) {
    const double own = draws.normal();
    const Curve population{kVisitIntercept + (kFrailty * draws.normal()), 1};
    for (uint32_t visit = 0; visit <= patient % 5; ++visit) {
      const double x = (0.8 * own) + (0.6 * draws.normal());
      sample.truth.push_back(draws.event(population.at(x)));
      sample.scores.push_back(kModel.at(x));
      sample.cluster_of.push_back(patient);
    }
  }
  return sample;
}

Measured measure(const Sample& sample, std::initializer_list<std::string_view> names, uint64_t seed,
                 std::string purpose = "cohort") {
  Design design{.purpose = std::move(purpose),
                .size = sample.truth.size(),
                .options = {.seed = seed},
                .cluster_of = sample.cluster_of};
  design.class_of = sample.kind->strata({sample.truth});
  Request request{std::make_shared<Scored>(sample.kind->scored({sample.truth}, {sample.scores}, {kThreshold}))};
  for (const auto name : names) request.metrics.push_back(find_metric(sample.kind->metrics().all, name));
  Resampler resampler(std::move(design));
  const Measured& measured = resampler.measure(std::move(request));
  Steps steps;
  resampler.schedule(steps);
  run_here(steps);
  return measured;
}

// A calibrated model on 100 patients, of whom 15 have the outcome on average.
bool simulate_few_events(Curve model) {
  constexpr size_t kFewPatients = 100;
  const Truth truth = integrate(model, model);
  const std::initializer_list<std::string_view> names{
      "auroc",        "average_precision", "oe_ratio",   "calibration_intercept", "calibration_slope", "brier",
      "scaled_brier", "sensitivity",       "net_benefit"};
  std::vector<Coverage> counts{
      {"AUROC", truth.auroc},
      {"Average precision", truth.average_precision},
      {"O/E", 1},
      {"Calibration intercept", 0},
      {"Calibration slope", 1},
      {"Brier score", truth.brier},
      {"Scaled Brier score", 1 - (truth.brier / (truth.event_rate * (1 - truth.event_rate)))},
      {"Sensitivity", truth.true_alarms / truth.event_rate},
      {"Net benefit", truth.true_alarms - (truth.false_alarms * kThreshold / (1 - kThreshold))}};
  Draws draws(2);
  for (size_t i = 0; i < kBootstrapCohorts; ++i) {
    const Measured one = measure(draw_cohort(draws, model, model, kFewPatients), names, i);
    for (size_t metric = 0; metric < counts.size(); ++metric) counts[metric].add(one[metric].second);
  }
  std::printf("\n%zu patients a cohort. Events: %.1f%%.\n", kFewPatients, 100 * truth.event_rate);
  bool passed = true;
  for (const Coverage& count : counts) passed = count.report(92.5, 100) && passed;
  return passed;
}

bool simulate() {
  const Truth truth = integrate(kPopulation);
  const Truth later_truth = integrate(kLaterPopulation);
  const Truth visit_truth = integrate({kVisitIntercept, std::hypot(1, kFrailty)});
  Coverage oe{"O/E", truth.event_rate / truth.expected};
  Coverage slope{"Calibration slope", kPopulation.slope / kModel.slope};
  Coverage sensitivity{"Sensitivity", truth.true_alarms / truth.event_rate};
  Coverage benefit{"Net benefit", truth.true_alarms - (truth.false_alarms * kThreshold / (1 - kThreshold))};
  Coverage auroc{"AUROC", truth.auroc};
  Coverage brier{"Brier score", truth.brier};
  Coverage rmse{"RMSE", 2.5};
  Coverage change{"AUROC, change between cohorts", later_truth.auroc - truth.auroc};
  Coverage visits{"O/E, repeat visits", visit_truth.event_rate / visit_truth.expected};
  Coverage control{"Control: visits as independent", visits.truth};

  Draws draws(1);
  for (size_t i = 0; i < kFormulaCohorts; ++i) {
    const Measured one = measure(draw_cohort(draws, kPopulation), {"oe_ratio", "calibration_slope", "sensitivity"}, i);
    oe.add(one.at("oe_ratio"));
    slope.add(one.at("calibration_slope"));
    sensitivity.add(one.at("sensitivity"));
  }
  for (size_t i = 0; i < kBootstrapCohorts; ++i) {
    const Measured first = measure(draw_cohort(draws, kPopulation), {"net_benefit", "auroc", "brier"}, i);
    benefit.add(first.at("net_benefit"));
    auroc.add(first.at("auroc"));
    brier.add(first.at("brier"));
    const Measured later = measure(draw_cohort(draws, kLaterPopulation), {"auroc"}, i, "later cohort");
    change.add(derive({&later.at("auroc"), &first.at("auroc")}, [](auto both) { return both[0] - both[1]; }));
    rmse.add(measure(draw_measurements(draws), {"rmse"}, i).at("rmse"));
    Sample repeated = draw_visits(draws);
    visits.add(measure(repeated, {"oe_ratio"}, i).at("oe_ratio"));
    repeated.cluster_of.clear();
    control.add(measure(repeated, {"oe_ratio"}, i).at("oe_ratio"));
  }

  std::printf("%zu patients a cohort. Events: %.1f%%; later cohort %.1f%%; visits %.1f%%.\n\n", kPatients,
              100 * truth.event_rate, 100 * later_truth.event_rate, 100 * visit_truth.event_rate);
  std::printf("%-32s %-32s %8s %8s %8s %6s\n", "Measure", "Interval", "Truth", "Cohorts", "Covered", "SE");
  bool passed = true;
  for (const Coverage* count : {&oe, &slope, &sensitivity, &benefit, &auroc, &brier, &rmse, &change, &visits}) {
    passed = count->report(93, 97) && passed;
  }
  // Unless ignoring the clusters falls short, the visits are too unalike to test the cluster bootstrap.
  return control.report(0, 93) && passed;
}

}  // namespace
}  // namespace wardcheck

int main() {
  using namespace wardcheck;
  // The two curves give AUROCs of 0.78 and 0.97.
  const std::array passed{simulate(), simulate_few_events({-2.17, 1.19}), simulate_few_events({-5.25, 4.75})};
  return std::ranges::count(passed, false) == 0 ? 0 : 1;
}
