// The settings that say how long each patient was followed, and by when the model's risks are stated.
#pragma once

#include "base/settings.h"
#include "outcomes/outcome.h"
#include "table/duration.h"

namespace wardcheck {

struct FollowUpOptions {
  std::string time;
  std::string start;
  std::string end;
  std::string event_date;
  std::string horizon;
  std::optional<TimeUnit> time_unit;
  Strings also_censored;

  static SettingTable settings();

  // The length of follow-up, or its start, its end and any date of the event. Refuses settings that do not go together.
  [[nodiscard]] std::vector<Companion> columns() const;
  // Of the follow-up: as it was given, or days between two dates.
  [[nodiscard]] std::optional<TimeUnit> unit() const { return time_unit || end.empty() ? time_unit : TimeUnit::days; }
  // In the unit that it was typed in.
  [[nodiscard]] Duration read_horizon() const;
};

constexpr std::string_view kAlsoCensoredSetting = "input.also_censored";
constexpr std::string_view kHorizonSetting = "input.horizon";

}  // namespace wardcheck
