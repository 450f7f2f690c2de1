// A random-effects summary of k estimates y with variances v: y ~ N(mean, v + tau²).
//
// tau² is by REML, the interval by Hartung and Knapp on k - 1 degrees of freedom, and the prediction interval on k - 2.
// Sites that happen to agree would give that interval next to no width, so its variance is never below the ordinary
// one (metafor's "adhoc").
// See Hartung and Knapp (Stat Med 2001;20:3875), and Higgins, Thompson and Spiegelhalter (JRSS A 2009;172:137).
#pragma once

#include "uncertainty/formulas.h"

namespace wardcheck {

struct RandomEffects {
  double mean = kMissing;

  Interval interval;
  double tau2 = kMissing;
  double i2 = kMissing;  // a fraction
  Interval prediction;   // from three estimates
};

// Needs two or more estimates, each with a variance above 0.
RandomEffects random_effects(std::span<const double> estimates, std::span<const double> variances, double level);

}  // namespace wardcheck
