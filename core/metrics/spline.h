// Restricted cubic splines, as in Harrell's Regression Modeling Strategies, section 2.4.5.
#pragma once

#include <algorithm>
#include <span>

namespace wardcheck {

// The non-linear term of knot `own`, divided by the squared span of the knots. The last two knots have no term.
inline double spline_term(double x, size_t own, std::span<const double> knots) {
  const auto cube = [x](double knot) {
    const double past = std::max(x - knot, 0.0);
    return past * past * past;
  };
  const double last = knots.back();
  const double before_last = knots[knots.size() - 2];
  const double tails =
      ((cube(last) * (before_last - knots[own])) - (cube(before_last) * (last - knots[own]))) / (last - before_last);
  return (cube(knots[own]) + tails) / ((last - knots.front()) * (last - knots.front()));
}

}  // namespace wardcheck
