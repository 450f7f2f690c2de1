// Estimates from rows whose outcomes are all known.
#pragma once

#include "metrics/estimator.h"

namespace wardcheck {

const Estimator& counted_estimator();

}  // namespace wardcheck
