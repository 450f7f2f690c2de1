// How long each patient was followed towards a horizon, and how that ended.
#pragma once

#include "base/types.h"

namespace wardcheck {

// At one time they are taken to come in this order, so that events come before censoring.
enum class Ending : uint8_t {
  event,
  competing,       // another event, after which the one of interest cannot happen
  censored_early,  // the patient left before the horizon, so the outcome is unknown
  event_free,      // followed to the horizon
};

// It is empty where every outcome is known.
struct FollowUp {
  double horizon = kMissing;
  Doubles times;  // cut at the horizon
  std::vector<Ending> endings;

  [[nodiscard]] bool empty() const { return times.empty(); }
  [[nodiscard]] bool is_censored(size_t row) const { return !empty() && endings[row] == Ending::censored_early; }
  [[nodiscard]] size_t count(Ending ending) const { return std::ranges::count(endings, ending); }
  [[nodiscard]] FollowUp of(std::span<const uint32_t> rows) const {
    return empty() ? FollowUp{} : FollowUp{horizon, gather(times, rows), gather(endings, rows)};
  }
};

}  // namespace wardcheck
