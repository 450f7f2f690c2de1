#include "metrics/estimator.h"

#include "metrics/censored/censored.h"
#include "metrics/counted/counted.h"

namespace wardcheck {

const Estimator& estimator_for(const FollowUp& follow_up) {
  return follow_up.empty() ? counted_estimator() : censored_estimator();
}

}  // namespace wardcheck
