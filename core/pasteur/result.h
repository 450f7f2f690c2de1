#pragma once

#include "report/report.h"

namespace wardcheck {

// The result of `evaluate TYPE`, with Pasteur's neutral values where nothing was measured.
Json pasteur_json(const Report& report, const ModelReport& model);

}  // namespace wardcheck
