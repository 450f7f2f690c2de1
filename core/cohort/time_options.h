// The settings that make a cohort of a log of scores, and give it outcomes from timed events.
#pragma once

#include "cohort/timeline.h"

namespace wardcheck {

struct TimeOptions {
  std::string score_time;
  std::string event_time;
  bool untimed_is_no_event = false;
  std::string window;
  std::string min_lead;
  bool repeat_events = false;
  std::string data_end;
  std::string zone;

  static SettingTable settings();
  // This is left until the study is drafted, since the columns are chosen from tables that have been read.
  void require_whole(const Settings& settings) const;

  [[nodiscard]] bool is_timed() const { return !score_time.empty(); }
  [[nodiscard]] bool has_events() const { return !event_time.empty(); }
  [[nodiscard]] Window read_window(TimeReader& reader) const;
};

}  // namespace wardcheck
