// The patients and the model that lessons make up, and short ways to measure them.
#pragma once

#include "outcomes/binary/binary.h"
#include "outcomes/regression/regression.h"
#include "study/study.h"

namespace wardcheck::made_up {

constexpr uint64_t kSeed = 42;
constexpr double kLevel = 0.95;

// From `first` to `last` hundredths.
Doubles hundredths(int first, int last, int step);

// Standard normal values. A longer list begins with the shorter.
Doubles normals(std::string_view purpose, size_t count);

// A cohort with outcomes and no table.
Cohort binary_cohort(Doubles truth);

Scored binary(Doubles truth, Doubles risks, double threshold = 0.5);
Scored regression(Doubles truth, Doubles predicted);

double measured(std::string_view metric, const Scored& scored);

// Fills in all that `resampler` was asked for.
void finish(Resampler& resampler);

// Patients whose true log odds rise with glucose (mmol/L) and with all else that is known of them.
struct Ward {
  explicit Ward(size_t size);

  Doubles glucose;
  Doubles all_else;
  Cohort cohort;
};

// A model of a ward. As it comes, it gives the true risks.
struct RiskModel {
  double odds_factor = 1;
  double boldness = 1;  // stretches the log odds about those of the typical patient

  [[nodiscard]] Doubles risks(const Doubles& glucose, const Doubles& all_else) const;
  [[nodiscard]] Scored score(const Ward& ward, double threshold) const;
};

}  // namespace wardcheck::made_up
