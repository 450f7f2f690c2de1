// Questions that need no open study, by name: settings, limits, receipts, pooling and lessons.
#pragma once

#include "base/json_fwd.h"

namespace wardcheck {

Json answer(std::string_view question, const Json& request);

}  // namespace wardcheck
