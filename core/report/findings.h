// What the results allow us to say. A finding claims a direction only if its whole interval lies on that side.
#pragma once

#include "report/report.h"

namespace wardcheck {

std::vector<Finding> draw_findings(const Report& report);

}  // namespace wardcheck
