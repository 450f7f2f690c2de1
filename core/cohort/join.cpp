#include "cohort/join.h"

#include <unordered_map>
#include <unordered_set>

#include "outcomes/classes.h"

namespace wardcheck {
namespace {

// Refuses an ID that the outcomes table spells a little differently. That patient would otherwise silently count as
// having no event.
void refuse_near_misses(const Cohort& cohort, const Rows& rows, const Table& outcomes,
                        const std::vector<std::string_view>& unmatched) {
  std::unordered_map<std::string, std::string_view> loose;
  for (const auto id : unmatched) loose.emplace(loosely(id), id);
  for (size_t i = 0; i < rows.size() && !loose.empty(); ++i) {
    if (rows[i] != OutcomeCells::kAbsent) continue;
    if (const auto found = loose.find(loosely(cohort.id(i))); found != loose.end()) {
      refuse({Cause::mismatch, "input.outcomes_path", outcomes.name()}, cohort.place(i), " is not in ", outcomes.name(),
             ", which has ", in_quotes(found->second),
             ". IDs are matched as text: write them the same way in both files.");
    }
  }
}

}  // namespace

std::vector<OutcomeCells> join_outcomes(const Cohort& cohort, const Table& outcomes, const Strings& targets,
                                        const CohortOptions& options, Notices& notices, std::string_view their_id) {
  const Column& ids = their_id.empty() ? outcomes.column(cohort.id_column->name(), "input.sample_id_column")
                                       : outcomes.column(their_id, "bundle.targets_id_column");
  std::vector<OutcomeCells> joined;
  for (const auto& target : targets) {
    if (outcomes.columns().size() == 1 && outcomes.find(target) == nullptr) {
      refuse({Cause::wrong_kind_of_file, "input.outcomes_path", outcomes.name()}, outcomes.name(),
             " lists IDs alone. Add a column ", in_quotes(target), " with the outcome of those patients, such as 1.");
    }
    joined.push_back({&outcomes, &outcomes.column(target, "input.target_column"), {}, options.absent_outcome});
  }
  std::unordered_map<std::string_view, uint32_t> row_of;
  for (uint32_t row = 0; row < outcomes.size(); ++row) {
    if (ids.text(row).empty())
      refuse({Cause::bad_cell, "", outcomes.name()}, outcomes.name(), ", ", outcomes.place(row),
             " has an empty ID. Give it one, or remove the row.");
    const auto [first, added] = row_of.try_emplace(ids.text(row), row);
    for (const OutcomeCells& cells : joined) {
      if (added || class_key(cells.column->text(row)) == class_key(cells.column->text(first->second))) continue;
      refuse({Cause::repeated_id, "", outcomes.name()}, outcomes.name(), " has the duplicate ID ",
             in_quotes(ids.text(row)), " with different outcomes, at ", outcomes.place(first->second), " and ",
             outcomes.place(row), ". Keep one.");
    }
  }

  Rows rows;
  for (size_t i = 0; i < cohort.size(); ++i) {
    const auto found = row_of.find(cohort.id_column->text(cohort.rows[i]));
    rows.push_back(found == row_of.end() ? OutcomeCells::kAbsent : found->second);
  }
  for (size_t row = 0; row < cohort.table->size(); ++row) row_of.erase(cohort.id_column->text(row));
  std::vector<std::string_view> unmatched;
  for (const auto& [id, row] : row_of) unmatched.push_back(id);
  std::ranges::sort(unmatched);
  refuse_near_misses(cohort, rows, outcomes, unmatched);

  const auto absent = static_cast<size_t>(std::ranges::count(rows, OutcomeCells::kAbsent));
  if (absent == rows.size() && !unmatched.empty()) {
    refuse({Cause::mismatch, "input.outcomes_path", outcomes.name()}, "No ID of ", cohort.table->name(), ", such as ",
           in_quotes(cohort.id(0)), ", is in ", outcomes.name(), ", which has IDs such as ", in_quotes(ids.text(0)),
           ". Check that both use the same kind of ID.");
  }
  if (absent > 0 && options.absent_outcome.empty() && !options.exclude_incomplete) {
    refuse({Cause::incomplete_rows, "input.absent_outcome", outcomes.name(), {{"input.exclude_incomplete", true}}},
           cohort.place(std::ranges::find(rows, OutcomeCells::kAbsent) - rows.begin()), " is not in ", outcomes.name(),
           " (", counted(absent, "row"), " in all). If that table lists only those with the event, ",
           "say what the others get (--absent-outcome); else leave out incomplete rows (--exclude-incomplete).");
  }
  // With a reference, one table holds the outcomes of both cohorts, so each cohort is bound to lack some of its IDs.
  if (!unmatched.empty() && options.reference_path.empty()) {
    notify(notices, CohortNotice::outcomes_unmatched, outcomes.name(), " has ", counted(unmatched.size(), "ID"),
           " that ", cohort.table->name(), " lacks. Their outcomes are not used.");
  }
  for (OutcomeCells& cells : joined) cells.rows = rows;
  return joined;
}

}  // namespace wardcheck
