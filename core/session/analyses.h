#pragma once

#include "analyses/analysis.h"

namespace wardcheck {

const std::vector<AnalysisKind>& analyses();

}  // namespace wardcheck
