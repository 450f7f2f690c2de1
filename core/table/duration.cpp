#include "table/duration.h"

#include <array>

namespace wardcheck {
namespace {

double days_in(TimeUnit unit) {
  constexpr double kYear = 365.25;
  return std::array{1.0, kYear / 12, kYear}.at(static_cast<size_t>(unit));
}

}  // namespace

double Duration::in(std::optional<TimeUnit> other) const {
  return unit && other && unit != other ? length * days_in(*unit) / days_in(*other) : length;
}

std::string Duration::text() const {
  const std::string plural = unit ? " " + name_of(*unit) : "";
  return concat(length, unit && length == 1 ? plural.substr(0, plural.size() - 1) : plural);
}

}  // namespace wardcheck
