// Estimates from follow-up, where some patients left before the horizon.
#pragma once

#include "metrics/estimator.h"

namespace wardcheck {

const Estimator& censored_estimator();

}  // namespace wardcheck
