// Restricted cubic splines, as in Harrell's Regression Modeling Strategies, section 2.4.5.
#pragma once

#include <algorithm>
#include <span>

namespace wardcheck {

// The non-linear term of knot `own`, divided by the squared span of the knots. The last two knots have no term.
class SplineTerm {
 public:
  SplineTerm(size_t own, std::span<const double> knots)
      : own_(knots[own]),
        before_last_(knots[knots.size() - 2]),
        last_(knots.back()),
        reach_((last_ - own_) / (last_ - before_last_)),
        scale_(1 / ((last_ - knots.front()) * (last_ - knots.front()))) {}

  // Of one number, or each of a list. Missing where `x` is.
  template <typename Lanes>
  Lanes operator()(Lanes x) const {
    const auto cube = [x](double knot) {
      const Lanes past = x - knot < 0 ? 0 : x - knot;
      return past * past * past;
    };
    return (cube(own_) - (cube(before_last_) * reach_) + (cube(last_) * (reach_ - 1))) * scale_;
  }

 private:
  double own_;
  double before_last_;
  double last_;
  double reach_;
  double scale_;
};

}  // namespace wardcheck
