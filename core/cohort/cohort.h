// The patients of a study: which rows of a table, in which order, with which outcome.
#pragma once

#include "cohort/filter.h"
#include "cohort/options.h"
#include "cohort/spelling.h"
#include "outcomes/outcome.h"

namespace wardcheck {

WARDCHECK_ENUM(CohortNotice, outcomes_unmatched, labels_differ_by_case, labels_look_alike, labels_respelt,
               events_of_several_kinds, merge_matches_nothing, events_untested, events_without_stay,
               events_before_scores, scores_at_one_time, highest_is_no_risk, reference_untested, events_end_early,
               events_repeat)

struct Cohort {
  const Table* table = nullptr;
  const Column* id_column = nullptr;
  Rows rows;                       // of the table, ordered by ID
  Timeline timeline;               // empty unless the scores have times
  std::vector<Day> days;           // empty unless it is monitored
  std::vector<Day> unscored_days;  // of the rows that were left out for having no score; 0 in a reference
  std::vector<Awaited> awaited;    // empty if every row has its outcome
  std::vector<OutcomeCells> outcome_cells;
  std::vector<OutcomeCells> companion_cells;
  Outcome outcome;
  Rows cluster_of;  // numbered in order of first appearance; empty without a cluster column or stays
  std::vector<std::string_view> cluster_names;
  Exclusions exclusions;
  // The tables whose labels must agree with this one's, itself among them. The first one's spelling is shown.
  std::vector<const Table*> spelt_like;

  [[nodiscard]] size_t size() const { return rows.size(); }
  [[nodiscard]] std::string id(size_t i) const;
  [[nodiscard]] bool has_outcome(size_t i) const { return awaited.empty() || awaited[i] == Awaited::no; }

  // The file, line and ID of a patient, for a message.
  [[nodiscard]] std::string place(size_t i) const;

  [[nodiscard]] OutcomeColumns outcome_columns() const;
  // The number of clusters if there are any, else of rows.
  [[nodiscard]] size_t independent_rows() const { return cluster_of.empty() ? size() : cluster_names.size(); }
  // How many these positions count as in a rule about small groups. A log has many rows for each patient.
  [[nodiscard]] size_t count_patients(const Rows& positions) const;
  // Keeps these positions, and counts the others under `reason`.
  void keep(const Rows& positions, const std::string& reason, std::optional<ExclusionCode> code = {});
};

// Shorter IDs come first, so that IDs which are numbers sort as numbers.
inline bool id_before(std::string_view a, std::string_view b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

// Null if the table has no ID column. If one is `needed`, that is refused instead.
const Column* find_id_column(const Table& table, const CohortOptions& options, bool needed);

// A model that may have no score for some rows. `find` gives their positions.
struct ScoreGaps {
  std::string model;
  std::function<Rows(const Cohort&)> find;
};

struct CohortSource {
  const Table* table = nullptr;
  const Table* outcomes = nullptr;  // if the outcome is in a second table
  Strings targets;
  std::vector<Companion> companions;
  Strings score_columns;
  bool target_by_default = false;  // the user named no outcome column
  bool scores_by_default = false;  // the user named no model and no column of scores
  bool needs_id = false;
  std::vector<const Table*> spelt_like;
  bool is_reference = false;
  std::vector<ScoreGaps> score_gaps;
};

// The outcome's column in the cohort's own table, or in the one that is joined to it.
const Column& outcome_column(const CohortSource& source, const std::string& name);

// Applies the filters, the join and the one-row-per-ID rule, and checks IDs and completeness. `outcome` is left empty.
// An ID's rows all stay if one is to be picked after scoring. It goes on past each of the `problems` as best
// it can, so that the caller can find more. The cohort has no outcome cells if those could not be found.
Cohort select_cohort(const CohortSource& source, const CohortOptions& options, Notices& notices, Problems& problems);

// Whether any ID or cluster is in both.
bool share_ids(const Cohort& a, const Cohort& b);
bool share_clusters(const Cohort& a, const Cohort& b);

// An ID or cluster of `a` and one of `b` that are spelt differently but are loosely the same, if there are any.
std::optional<Respelling> find_respelt_patient(const Cohort& a, const Cohort& b);

}  // namespace wardcheck
