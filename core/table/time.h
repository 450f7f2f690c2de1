// Columns of dates with their time of day, and whether two of them can be compared.
#pragma once

#include "table/clock.h"
#include "table/table.h"

namespace wardcheck {

WARDCHECK_ENUM(TimeNotice, dates_beside_times, zone_assumed)

// Since the start of 1970: in UTC if it has an offset, and otherwise on whichever clock wrote it.
using Time = double;

struct TimeColumns {
  const Column* date = nullptr;
  const Column* clock = nullptr;  // if the time of day has a column of its own
};

// `name` is a column, or two as in "DATE+TIME". Refuses one that is absent, blaming `setting`.
TimeColumns find_time_columns(const Table& table, std::string_view name, std::string_view setting);

// The column right after one of dates alone, if it holds times of day. Otherwise null.
const Column* clock_beside(const Table& table, const Column& dates);

// One reader takes all the times that are to be compared, so that it sees when they are of different sorts.
class TimeReader {
 public:
  // `zone` is empty, an offset for the times that have none, or kAsWritten. Refuses anything else.
  explicit TimeReader(std::string_view zone);
  static constexpr std::string_view kAsWritten = "as-written";

  // kMissing where the date is. Refuses other text, blaming `setting`, and a mix of times with and without a zone.
  Doubles read(const Table& table, const TimeColumns& columns, std::span<const uint32_t> rows, std::string_view setting,
               Notices& notices);
  // A setting's value, which a message calls `what`.
  Time read(std::string_view text, std::string_view what, std::string_view setting);

  // Says what was assumed of all that has been read.
  void note_assumptions(Notices& notices) const;

 private:
  template <typename Describe>
  Time settle(double day, const Clock& clock, const Describe& describe);

  std::string zone_;
  std::optional<double> assumed_offset_;
  // An example of each, for a message.
  std::string with_zone_;
  std::string without_zone_;
  Named<double> zone_names_;
  Strings dates_alone_;
  bool has_times_of_day_ = false;
};

// As in 2024-01-31 14:25:00.
std::string time_text(Time time);

}  // namespace wardcheck
