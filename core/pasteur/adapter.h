// Makes a study of Pasteur's files: a bundle for the cohort and its changed rows, and groups or targets for the
// outcome.
#pragma once

#include "pasteur/bundle.h"
#include "study/draft.h"

namespace wardcheck {

WARDCHECK_ENUM(BundlePart, blackout, jitter, flipper)

struct BundleOptions {
  std::string root;
  std::optional<BundlePart> type;
  std::string labels_path;
  Strings group_ids;
  std::string targets_path;
  std::string targets_id_column = "node_id";

  static SettingTable settings();
  void check(const Settings& settings) const;
};

// `bundle_files` lists what is below the bundle's folder. Refuses a bundle that lacks a part that the study asks for.
std::vector<Need> bundle_needs(const BundleOptions& options, const Strings& bundle_files);
// Changes nothing in a recipe that has none of Pasteur's files.
void adapt_recipe(Recipe& recipe, Notices& notices);
// From the bundle if there is one, and otherwise from the settings.
StressPlan plan_stress_or_read_bundle(const StressRequest& request, const Settings& settings);

}  // namespace wardcheck
