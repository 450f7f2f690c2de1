// Decisions against outcomes.
#pragma once

#include "base/names.h"
#include "metrics/scored.h"

namespace wardcheck {

struct Confusion {
  double tp = 0;
  double fp = 0;
  double fn = 0;
  double tn = 0;

  [[nodiscard]] double events() const { return tp + fn; }
  [[nodiscard]] double flagged() const { return tp + fp; }
  [[nodiscard]] double total() const { return tp + fp + fn + tn; }
  WARDCHECK_FIELDS(Confusion, tp, fp, fn, tn)
};

}  // namespace wardcheck
