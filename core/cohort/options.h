// The settings that say which rows make a cohort, and how it is divided.
#pragma once

#include "cohort/periods.h"
#include "cohort/time_options.h"
#include "table/read_options.h"

namespace wardcheck {

// The columns that are taken when the settings name none.
constexpr std::string_view kUsualId = "sample_id";
constexpr std::string_view kUsualTarget = "target";
constexpr std::string_view kUsualScores = "prediction";

WARDCHECK_ENUM(PerId, first, last, max)

struct CohortOptions {
  std::string path;
  std::string compare_path;
  std::string reference_path;
  Strings reference_where;
  std::string id_column;
  bool require_id = false;
  Strings targets;
  std::string outcomes_path;
  std::string events_path;
  std::string outcomes_id;
  std::string_view outcomes_id_setting = "input.outcomes_id_column";  // an adapter may take it from another
  Strings event_where;
  std::string absent_outcome;
  bool listed_are_events = false;
  bool loose_ids = false;
  Strings missing_outcomes;
  Strings where;
  bool exclude_incomplete = false;
  std::optional<PerId> per_id;
  std::string split_column;
  std::string cluster_column;
  // These two have settings of their own.
  TimeOptions timing;
  PeriodOptions periods;

  static SettingTable settings();
  void check(const Settings& settings) const;
  [[nodiscard]] bool has_reference() const { return !reference_path.empty() || !reference_where.empty(); }
  // The table of outcomes or of events. With only a sheet of outcomes named, this is the cohort's own workbook.
  [[nodiscard]] std::string outcomes_file(const ReadOptions& reading) const {
    if (!events_path.empty()) return events_path;
    return outcomes_path.empty() && !reading.outcomes_sheet.empty() ? path : outcomes_path;
  }
  [[nodiscard]] std::string_view outcomes_setting() const {
    return events_path.empty() ? "input.outcomes_path" : "input.events_path";
  }
  // Alerts are counted on all of a stay's scores, and the highest is not known before.
  [[nodiscard]] bool picks_rows_after_scoring() const { return per_id == PerId::max || (per_id && timing.is_timed()); }
};

struct SubgroupOptions {
  Strings slices;
  SliceGroups slice_groups;
  size_t min_slice_size = 5;
  Strings metadata_columns;

  static SettingTable settings();
};

}  // namespace wardcheck
