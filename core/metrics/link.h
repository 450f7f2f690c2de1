// The scale on which risks are calibrated and updated.
#pragma once

#include <cmath>

#include "base/names.h"
#include "base/types.h"

namespace wardcheck {

inline double expit(double x) { return 1 / (1 + std::exp(-x)); }
inline double logit(double p) { return std::log(p / (1 - p)); }

// The second is log(-log(1 - p)): the log of the cumulative hazard, on which a Cox model is a straight line.
WARDCHECK_ENUM(Link, logit, cloglog)

// Risks of exactly 0 or 1 lie on neither scale, so they are first moved in by this much. A Cox formula comes far nearer
// to 1 than that, so on its scale all that lie nearer are moved too, and none is passed.
constexpr double kRiskForZero = 1e-8;

inline double on_scale(Link link, double risk) {
  if (link == Link::cloglog) return std::log(-std::log1p(-std::clamp(risk, kRiskForZero, 1 - kRiskForZero)));
  return risk >= 1 ? -logit(kRiskForZero) : logit(risk <= 0 ? kRiskForZero : risk);
}

inline Doubles on_scale(Link link, const Doubles& risks) {
  Doubles scaled(risks.size());
  std::ranges::transform(risks, scaled.begin(), [link](double risk) { return on_scale(link, risk); });
  return scaled;
}

inline double risk_at(Link link, double x) { return link == Link::logit ? expit(x) : -std::expm1(-std::exp(x)); }

// A straight line on that scale, from the old risk to the new.
struct Recalibration {
  double intercept = 0;
  double slope = 1;
  Link link = Link::logit;

  [[nodiscard]] double operator()(double risk) const {
    return risk_at(link, intercept + (slope * on_scale(link, risk)));
  }
  [[nodiscard]] double old_risk_for(double risk) const {
    return risk_at(link, (on_scale(link, risk) - intercept) / slope);
  }
};

}  // namespace wardcheck
