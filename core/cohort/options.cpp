#include "cohort/options.h"

#include "base/limits.h"

namespace wardcheck {

SettingTable CohortOptions::settings() {
  return {
      {"input.path", "", &CohortOptions::path, "Cohort", "The table of patients.", kFile},
      {"input.compare_path", "", &CohortOptions::compare_path, "Second model's table",
       "The same patients, scored by another model.", kFile},
      {"diagnostics.reference_path", "--reference <file>", &CohortOptions::reference_path, "Reference cohort",
       "An earlier cohort to compare with.", kFile},
      {"diagnostics.reference_where", "--reference-where <test>", &CohortOptions::reference_where,
       "The reference is the rows where",
       "One comparison each, such as admitted<2025-01-01. The other rows are the current cohort."},
      {"input.sample_id_column", "--sample-id-column --id-col <column>", &CohortOptions::id_column, "ID column",
       "Default: sample_id if there is one, else the row number."},
      {"input.require_sample_id", "--require-sample-id", &CohortOptions::require_id, "Require an ID column",
       "Refuse a table that has no ID column."},
      {"input.target_column", "--target --target-col <column>", &CohortOptions::targets, "Outcome column",
       "What happened; several for multilabel. Default: target."},
      {"input.outcomes_path", "--outcomes <file>", &CohortOptions::outcomes_path, "Outcomes table",
       "Take the outcome from this table, joined by ID.", kFile},
      {"input.events_path", "--events <file>", &CohortOptions::events_path, "Events table",
       "Timed events, joined by ID, that give each score its outcome.", kFile},
      {"input.outcomes_id_column", "--outcomes-id-col --events-id-col <column>", &CohortOptions::outcomes_id,
       "ID column of the outcomes", "Or of the events. Default: the one named as the cohort's is."},
      {"input.event_where", "--event-where <test>", &CohortOptions::event_where, "Count only events where",
       "One comparison each, on the outcomes or events table, such as type=Readmitted."},
      {"input.absent_outcome", "--absent-outcome <value>", &CohortOptions::absent_outcome, "Outcome if not listed",
       "What a patient who is not in the outcomes table gets."},
      {"input.listed_are_events", "--listed-are-events", &CohortOptions::listed_are_events,
       "Anyone listed had the event",
       "For an outcomes table with no outcome column: those in it get 1, and the others 0."},
      {"input.loose_ids", "--loose-ids", &CohortOptions::loose_ids, "Match IDs despite leading zeros",
       "In the outcomes table, 17, 017 and 17.0 are one ID, and so are a17 and A17."},
      {"input.missing_outcomes", "--missing-outcome <value>", &CohortOptions::missing_outcomes,
       "Means that the outcome is unknown", "A code such as 9. It is taken as missing in the outcome column alone."},
      {"input.where", "--where <test>", &CohortOptions::where, "Keep only rows where",
       "One comparison each, such as age>=18 or ward=ICU."},
      {"input.exclude_incomplete", "--exclude-incomplete", &CohortOptions::exclude_incomplete,
       "Leave out incomplete rows", "Rows with no outcome or score are counted and left out."},
      {"input.per_id", "--per-id <which>", &CohortOptions::per_id, "One row per ID",
       "The first or last, by time or else in the file, or the first model's highest score."},
      {"input.split_column", "--split-column <column>", &CohortOptions::split_column, "Training rows column",
       "Marks train and test rows, for the membership audit."},
      {"uncertainty.cluster_column", "--cluster-column <column>", &CohortOptions::cluster_column,
       "Patient column, for repeat visits", "Rows that share a value are resampled together."},
  };
}

void CohortOptions::check(const Settings& settings) const {
  check_class_count(targets);
  check_distinct(targets, "input.target_column");
  const auto forbid = [](bool given, std::string_view setting, std::string_view what, std::string_view why) {
    if (given) refuse({Cause::invalid_setting, setting, "", {{std::string(setting), ""}}}, what, why);
  };
  forbid(!reference_where.empty() && !reference_path.empty(), "diagnostics.reference_where",
         "A reference from the cohort's own rows (--reference-where)",
         " cannot go with a reference table (--reference).");
  if (settings.get<TimeOptions>().has_events() || !events_path.empty()) return;
  if (outcomes_path.empty() && settings.get<ReadOptions>().outcomes_sheet.empty()) {
    constexpr std::string_view kWhy = " needs an outcomes table (--outcomes).";
    forbid(!absent_outcome.empty(), "input.absent_outcome", "An outcome for patients who are not listed", kWhy);
    forbid(!outcomes_id.empty(), "input.outcomes_id_column", "An ID column of the outcomes", kWhy);
    forbid(!event_where.empty(), "input.event_where", "A filter on events", kWhy);
    forbid(loose_ids, "input.loose_ids", "Matching IDs loosely", kWhy);
    forbid(listed_are_events, "input.listed_are_events", "Taking anyone listed to have had the event", kWhy);
  } else if (listed_are_events) {
    constexpr std::string_view kWhy = " would go unused, since anyone listed had the event (--listed-are-events).";
    forbid(!targets.empty(), "input.target_column", "The outcome column (--target)", kWhy);
    forbid(!absent_outcome.empty() && absent_outcome != "0", "input.absent_outcome",
           "The outcome for patients who are not listed (--absent-outcome)", kWhy);
  }
}

SettingTable SubgroupOptions::settings() {
  return {
      {"input.slice_columns", "--slice <column>", &SubgroupOptions::slices, "Subgroups",
       "A column; a+b crosses two; age:50,65,80 bins; admitted:month (quarter, year) bins a date."},
      {"input.slice_groups", "", &SubgroupOptions::slice_groups, "Merged subgroups",
       "For a column, each new group and the labels that it takes in."},
      {"input.min_slice_size",
       "--min-slice-size <n>",
       &SubgroupOptions::min_slice_size,
       "Smallest subgroup",
       "A smaller one keeps its count and gets no metrics.",
       {1, limits::kRows}},
      {"input.metadata_columns", "--metadata-column <column>", &SubgroupOptions::metadata_columns, "Also describe",
       "More columns for the cohort table, and to be monitored."},
  };
}

}  // namespace wardcheck
