// Shows that 95% intervals cover the truth when 40% of patients are censored before the horizon.
#include "coverage.h"
#include "outcomes/survival/survival.h"
#include "uncertainty/random.h"
#include "uncertainty/resampler.h"

namespace wardcheck {
namespace {

constexpr size_t kPatients = 600;
constexpr size_t kCohorts = 4000;
constexpr double kThreshold = 0.3;

// The horizon is 1. The true log cumulative hazard is -1 + 0.8 x, and the model's is -1.1 + x, so the slope is 0.8.
Scored draw_cohort(uint64_t seed, size_t patients, double competing, double leaving_rate) {
  const Random random(seed, "follow-up");
  const Random sickness(seed, "sickness");
  FollowUp follow_up{1};
  Doubles truth;
  Doubles risks;
  for (size_t i = 0; i < patients; ++i) {
    const double x = sickness.normal_at(i);
    double time = -std::log(random.uniform_at(4 * i)) / std::exp(-1 + (0.8 * x));
    Ending ending = time <= 1 ? Ending::event : Ending::event_free;
    // Only those who would not have had the event have the other, which leaves the true risks as they are.
    if (time > 1 && random.uniform_at((4 * i) + 1) < competing)
      std::tie(time, ending) = std::pair{random.uniform_at((4 * i) + 2), Ending::competing};
    time = std::min(time, 1.0);
    if (const double hazard = -std::log(random.uniform_at((4 * i) + 3)); hazard < leaving_rate * time)
      std::tie(time, ending) = std::pair{hazard / leaving_rate, Ending::censored_early};
    follow_up.times.push_back(time);
    follow_up.endings.push_back(ending);
    truth.push_back(ending == Ending::event ? 1 : 0);
    risks.push_back(risk_at(Link::cloglog, -1.1 + x));
  }
  return survival_kind().scored({truth}, {risks}, {kThreshold}, true, follow_up);
}

bool simulate(double competing, double leaving_rate) {
  constexpr size_t kPopulation = 2'000'000;
  Metrics metrics = survival_kind().metrics().all;
  std::erase_if(metrics, [](const Metric* metric) { return metric->interval == IntervalKind::none; });
  metrics.push_back(survival_kind().metrics().observed);
  // The truth is that of a population in which no one leaves. Only Harrell's C is defined by who does.
  const Scored complete = draw_cohort(kCohorts, kPopulation, competing, 0);
  const Scored censored = draw_cohort(kCohorts, kPopulation, competing, leaving_rate);
  std::vector<Coverage> counts = collect(metrics, [&](const Metric* metric) {
    return Coverage{std::string(metric->label), measure_once(*metric, metric->name == "c_index" ? censored : complete)};
  });
  for (uint64_t seed = 0; seed < kCohorts; ++seed) {
    Resampler resampler({.purpose = "cohort", .size = kPatients, .options = {.seed = seed}});
    const Measured& measured =
        resampler.measure({std::make_shared<Scored>(draw_cohort(seed, kPatients, competing, leaving_rate)), metrics});
    Steps steps;
    resampler.schedule(steps);
    run_here(steps);
    for (size_t i = 0; i < counts.size(); ++i) counts[i].add(measured[i].second);
  }
  const auto percent = [&](Ending ending) { return 100 * share(censored.follow_up.count(ending), kPopulation); };
  std::printf("\n%zu patients a cohort. Events: %.1f%%; competing: %.1f%%; censored early: %.1f%%.\n", kPatients,
              percent(Ending::event), percent(Ending::competing), percent(Ending::censored_early));
  bool passed = true;
  for (const Coverage& count : counts) passed = count.report(93, 97) && passed;
  return passed;
}

}  // namespace
}  // namespace wardcheck

int main() {
  const std::array passed{wardcheck::simulate(0, 0.66), wardcheck::simulate(0.3, 0.78)};
  return std::ranges::count(passed, false) == 0 ? 0 : 1;
}
