// Running a Resampler to its end, as a study does.
#pragma once

#include "support.h"
#include "uncertainty/resampler.h"

namespace wardcheck::test {

inline Metrics metrics_named(Task task, std::initializer_list<std::string_view> names) {
  Metrics metrics;
  for (const auto name : names) {
    metrics.push_back(find_metric(kind_of(task).metrics().all, name));
    if (metrics.back() == nullptr) throw std::invalid_argument(std::string(name));
  }
  return metrics;
}

inline SharedScored shared(Scored scored) { return std::make_shared<const Scored>(std::move(scored)); }

inline Design design_for(const Scored& scored, size_t resamples = 200, Task task = Task::binary) {
  return {.purpose = "test",
          .size = scored.size(),
          .options = {.resamples = resamples},
          .class_of = kind_of(task).strata(scored.truth)};
}

inline void run(Resampler& resampler) {
  Steps steps;
  resampler.schedule(steps);
  run_here(steps);
}

// Every metric of the task.
inline Measured measure_all(const Scored& scored, Design design, Task task = Task::binary) {
  Resampler resampler(std::move(design));
  const Measured& measured = resampler.measure({shared(scored), kind_of(task).metrics().all});
  run(resampler);
  return measured;
}

inline Measured measure_all(const Scored& scored, Task task = Task::binary) {
  return measure_all(scored, design_for(scored, 50, task), task);
}

}  // namespace wardcheck::test
