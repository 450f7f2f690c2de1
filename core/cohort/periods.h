// The weeks, months or quarters over which a cohort is monitored.
#pragma once

#include "table/date.h"

namespace wardcheck {

WARDCHECK_ENUM(PeriodLength, week, month, quarter)

// Periods are numbered without gaps. A week is ISO's, from Monday.
struct Calendar {
  PeriodLength length = PeriodLength::month;

  [[nodiscard]] int period_of(Day day) const;
  [[nodiscard]] Day first_day(int period) const;
  [[nodiscard]] Day last_day(int period) const { return first_day(period + 1) - 1; }
  // "2024-W05", "2024-03" or "2024-Q1".
  [[nodiscard]] std::string label(int period) const;
  // The most that can end in one year.
  [[nodiscard]] int periods_a_year() const;
};

struct PeriodOptions {
  std::string by;
  std::string outcome_lag;

  static SettingTable settings();

  [[nodiscard]] bool is_monitored() const { return !by.empty(); }
  // Both refuse a value that is not COLUMN:LENGTH.
  [[nodiscard]] std::string column() const;
  [[nodiscard]] Calendar calendar() const;
};

// Why a row of a monitored cohort has no outcome yet.
enum class Awaited : uint8_t { no, not_recorded, within_lag, window_incomplete };

}  // namespace wardcheck
