// A length of follow-up, or a horizon.
#pragma once

#include "base/names.h"

namespace wardcheck {

WARDCHECK_ENUM(TimeUnit, days, months, years)

struct Duration {
  double length = 0;
  std::optional<TimeUnit> unit;  // none if the user gave none

  // A year is 365.25 days, and a month a twelfth of that. Without a unit the length stays as it is.
  [[nodiscard]] double in(std::optional<TimeUnit> other) const;
  [[nodiscard]] std::string text() const;
  WARDCHECK_FIELDS(Duration, length, unit)
};

// One of a unit such as "wk" or "years", in small letters. Null for any other word.
const Duration* unit_named(std::string_view word);

// The first length of time in a name such as "risk_5y".
std::optional<Duration> duration_in(std::string_view name);

}  // namespace wardcheck
