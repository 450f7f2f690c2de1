// The time of day and the zone that may follow a date, and lengths of time such as 48h.
#pragma once

#include <optional>
#include <string_view>

namespace wardcheck {

// Times and their lengths are whole milliseconds. A double holds those exactly, so a tie is a tie.
constexpr double kSecond = 1000;
constexpr double kMinute = 60 * kSecond;
constexpr double kHour = 60 * kMinute;
constexpr double kDay = 24 * kHour;

struct Clock {
  std::optional<double> time_of_day;
  std::optional<double> offset;  // how far ahead of UTC
  std::string_view zone_name;    // if the offset was taken from a name such as EST
};

// None if the text is not understood whole.
std::optional<Clock> read_clock(std::string_view text);
// Only for 14:25 and 14:25:30, as most long columns have them. It is several times quicker.
std::optional<double> plain_time_of_day(std::string_view text);

// "Z", "UTC", "+01:00", "-0500" or "GMT+1".
std::optional<double> read_offset(std::string_view text);

// A number and its unit. Refuses anything else, calling it `what` and blaming `setting`.
double read_duration(std::string_view text, std::string_view what, std::string_view setting);

}  // namespace wardcheck
