// Questions that the page asks of a finished run. Patients' rows leave the study only this way, and in exports.
#pragma once

#include "session/run.h"

namespace wardcheck {

class Queries {
 public:
  explicit Queries(Run& run) : run_(&run) {}

  // {model, output, and one of threshold, sensitivity and flag_rate}. Gives every model at that flag rate too.
  Json threshold(const Json& request);

  // {model, sort, ascending, disagreeing, offset, limit}.
  [[nodiscard]] Json patients(const Json& request) const;

  // {model}: some of the flipper paths.
  [[nodiscard]] Json paths(const Json& request) const;

  // {position, feature}: one patient's sweep, for each model.
  void schedule_sweep(const Json& request, Steps& steps, Json& answer);

 private:
  const Thresholds& thresholds(size_t model, size_t output);

  Run* run_;
  std::map<std::pair<size_t, size_t>, Thresholds> sorted_;
};

}  // namespace wardcheck
