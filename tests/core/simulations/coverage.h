// How often an interval held the truth.
#pragma once

#include <cstdio>

#include "uncertainty/estimate.h"

namespace wardcheck {

struct Coverage {
  std::string name;
  double truth;
  std::string method;
  size_t cohorts = 0;
  size_t covered = 0;

  // A cohort with no interval counts as a miss.
  void add(const Statistic& statistic) {
    const Estimate estimate = to_estimate(statistic, 0.95);
    method = estimate.method;
    ++cohorts;
    covered += estimate.lower <= truth && truth <= estimate.upper ? 1 : 0;
  }

  [[nodiscard]] bool report(double lowest, double highest) const {
    const double percent = 100 * share(covered, cohorts);
    const double error = std::sqrt(percent * (100 - percent) / static_cast<double>(cohorts));
    const bool passed = percent >= lowest && percent <= highest;
    std::printf("%-32s %-32s %8.4f %8zu %7.1f%% %6.2f%s\n", name.c_str(), method.c_str(), truth, cohorts, percent,
                error, passed ? "" : "  FAILED");
    return passed;
  }
};

}  // namespace wardcheck
