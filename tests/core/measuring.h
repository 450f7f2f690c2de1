// Running a Resampler to its end, as a study does.
#pragma once

#include "support.h"
#include "uncertainty/resampler.h"

namespace wardcheck::test {

inline Metrics metrics_named(Task task, std::initializer_list<std::string_view> names) {
  Metrics metrics;
  for (const auto name : names) {
    metrics.push_back(find_metric(task, name));
    if (metrics.back() == nullptr) throw std::invalid_argument(std::string(name));
  }
  return metrics;
}

inline SharedScored shared(Scored scored) { return std::make_shared<const Scored>(std::move(scored)); }

inline Design design_for(const Scored& scored, size_t resamples = 200) {
  return {.purpose = "test",
          .size = scored.size(),
          .options = {.resamples = resamples},
          .class_of = Outcome{scored.task, {}, scored.truth}.class_of()};
}

inline void run(Resampler& resampler) {
  Steps steps;
  resampler.schedule(steps);
  run_here(steps);
}

// Every metric of the task.
inline Measured measure_all(const Scored& scored, Design design) {
  Resampler resampler(std::move(design));
  const Measured& measured = resampler.measure({shared(scored), metrics_of(scored.task)});
  run(resampler);
  return measured;
}

inline Measured measure_all(const Scored& scored) { return measure_all(scored, design_for(scored, 50)); }

}  // namespace wardcheck::test
