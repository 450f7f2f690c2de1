// A study's settings. The form, the flags and the YAML file are three ways to write them.
// Defaults are here; names, limits and help are in setting_table.cpp. An unset text is empty and an unset number
// kMissing.
#pragma once

#include "base/json_fwd.h"
#include "base/text.h"
#include "table/table.h"

namespace wardcheck {

struct ModelSettings {
  std::string path;
  std::string name;
  std::string contract;
  Strings features;
  std::string input_name;
  double null_fill = kMissing;
  double positive_class_index = kMissing;
  double threshold = kMissing;
  std::string parity_column;
};

// Column, then the name of a group, then the labels that it merges.
using SliceGroups = Named<Named<Strings>>;

struct Settings {
  std::string project;
  std::string intended_use;
  std::string care_setting;
  std::string outcome_definition;

  std::string path;
  std::string compare_path;
  std::string id_column;
  bool require_id = false;
  Strings targets;
  std::string task;
  Strings class_labels;
  Strings score_columns;
  Strings class_score_columns;
  double score_scale = 1;

  std::string encoding = "utf-8";
  std::string sheet;
  std::string separator;
  double header_row = kMissing;
  std::string decimal_mark;
  std::string date_order;
  Strings missing_values;
  Strings text_columns;

  std::string outcomes_path;
  std::string absent_outcome;
  Strings where;
  bool exclude_incomplete = false;
  std::string per_id;
  std::string split_column;

  Strings slices;
  SliceGroups slice_groups;
  double min_slice_size = 5;
  Strings metadata_columns;

  // Each already holds what `model_defaults` supplies.
  std::vector<ModelSettings> models;
  ModelSettings model_defaults;

  double threshold = kMissing;
  Named<double> column_thresholds;
  std::string primary_metric;
  Strings metrics;
  double practical_threshold = 0;
  double noninferiority_margin = kMissing;

  std::string feature;
  Strings companions;
  bool scan = false;
  double blackout_rate = 0.1;
  double jitter_scale = 1;
  double jitter_sd = kMissing;
  double jitter_draws = 3;
  double flipper_pairs = 200;
  double flipper_steps = 20;
  std::string unit_preset;
  double unit_factor = kMissing;
  double unit_offset = kMissing;
  double unit_rate = 0.1;
  bool sweep = false;

  bool uncertainty = true;
  std::string uncertainty_method = "percentile_bootstrap";
  double confidence_level = 0.95;
  double resamples = 1000;
  double min_samples = 20;
  double seed = 42;
  bool slice_uncertainty = false;
  std::string sampling = "stratified";
  std::string cluster_column;

  std::string reference_path;
  bool independent_cohorts = false;
  double degradation_threshold = kMissing;
  Named<double> practical_thresholds;
  double prevalence_threshold = 0.1;
  Strings numeric_metadata;
  Strings categorical_metadata;

  Document quality_gate;
  Document release;
  std::string release_model;
  std::string max_privacy_risk = "moderate";
  std::string privacy_mode;
  double epsilon = kMissing;
  double sensitivity = 1;

  std::string bundle_root;
  std::string bundle_type;
  std::string labels_path;
  Strings group_ids;
  std::string targets_path;
  std::string targets_id_column = "node_id";
  Strings supplied_predictions;
};

// Checks a study and fills in its defaults. Refuses an unknown key by name.
Settings read_settings(const Json& study);

// Every setting that has a value. Reading it back gives the same settings.
Json write_settings(const Settings& settings);

// The table of settings, for the flags, the form and the TypeScript type.
Json describe_settings();

// The header row and separator belong to one file's layout, so they apply to the cohort and its like alone.
ReadOptions read_options(const Settings& settings, bool like_the_cohort);

// A whole-number setting as a count.
inline size_t whole(double setting) { return static_cast<size_t>(setting); }

}  // namespace wardcheck
