#pragma once

#include "base/json_fwd.h"

namespace wardcheck {

// The settings, and the meaning of each metric and stress score: what the build hands to the flags, the form and the
// views.
Json catalogue();

}  // namespace wardcheck
