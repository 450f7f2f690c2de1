// The settings that say which rows make a cohort, and how it is divided.
#pragma once

#include "base/settings.h"

namespace wardcheck {

// The columns that are taken when the settings name none.
constexpr std::string_view kUsualId = "sample_id";
constexpr std::string_view kUsualTarget = "target";

WARDCHECK_ENUM(PerId, first, last, max)

struct CohortOptions {
  std::string path;
  std::string compare_path;
  std::string reference_path;
  std::string id_column;
  bool require_id = false;
  Strings targets;
  std::string outcomes_path;
  std::string absent_outcome;
  Strings where;
  bool exclude_incomplete = false;
  std::optional<PerId> per_id;
  std::string split_column;
  std::string cluster_column;

  static SettingTable settings();
  void check(const Settings& settings) const;
};

struct SubgroupOptions {
  Strings slices;
  SliceGroups slice_groups;
  size_t min_slice_size = 5;

  static SettingTable settings();
};

}  // namespace wardcheck
