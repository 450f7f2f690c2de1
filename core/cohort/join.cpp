#include "cohort/join.h"

#include <unordered_map>

#include "outcomes/classes.h"

namespace wardcheck {
namespace {

std::vector<Mend> mends_for_unlisted(const std::vector<OutcomeCells>& joined, const Rows& events) {
  const OutcomeCells& cells = joined.front();
  const auto is_event = [&](uint32_t row) { return class_key(cells.column->text(row)) == "1"; };
  if (joined.size() == 1 && std::ranges::all_of(events, is_event)) return {{"input.absent_outcome", "0"}};
  std::vector<Mend> mends{{"input.exclude_incomplete", true}};
  const auto is_no_event = [&](uint32_t row) { return class_key(cells.column->text(row)) == "0"; };
  if (joined.size() == 1 && !cells.table->is_numeric(*cells.column) && std::ranges::none_of(events, is_no_event))
    mends.push_back({"input.listed_are_events", true});
  return mends;
}

// The listing's row `i` repeats the ID of the table's row `first`.
void require_same_outcome(const std::vector<OutcomeCells>& joined, const Listing& listing, size_t i, uint32_t first) {
  const Table& outcomes = *listing.table;
  const uint32_t row = listing.rows[i];
  for (const OutcomeCells& cells : joined) {
    if (class_key(cells.column->text(row)) == class_key(cells.column->text(first))) continue;
    const std::string duplicate = concat(outcomes.name(), " has the duplicate ID ", in_quotes(listing.ids[i]));
    const std::string places = concat(", at ", outcomes.place(first), " and ", outcomes.place(row), ". ");
    if (joined.size() == 1 && names_kinds(outcomes, *cells.column)) {
      refuse({Cause::repeated_id, "input.listed_are_events", outcomes.name(), {{"input.listed_are_events", true}}},
             duplicate, " with different values of ", in_quotes(cells.column->name()), places,
             "If those are kinds of event, say that anyone listed had the event (--listed-are-events), and choose "
             "the kinds that count (--event-where). Otherwise keep one.");
    }
    const auto& kinds = listing.kinds;
    refuse({Cause::repeated_id, kinds.empty() ? "" : "input.event_where", outcomes.name()}, duplicate,
           " with different outcomes", places, "Keep one",
           kinds.empty()
               ? "."
               : concat(", or count only one kind of event (--event-where): ", kinds.front().describe(), "."));
  }
}

}  // namespace

OutcomeCells being_listed(const Table& table, const Rows& rows) {
  std::vector<Column> columns;
  columns.emplace_back(kUsualTarget, 0).append({"1"});
  const auto made = std::make_shared<Table>(table.name(), std::move(columns), Rows{}, Reading{}, ReadOptions{});
  const auto in_that_table = [](uint32_t row) { return row == OutcomeCells::kAbsent ? row : 0; };
  return {made.get(), &made->columns().front(), collect(rows, in_that_table), "0", made};
}

bool names_kinds(const Table& outcomes, const Column& column) {
  const auto is_yes_or_no = [&](uint32_t row) {
    return find_class({"0", "1", "n", "y"}, column.text(row)).has_value();
  };
  return column.flaw().empty() && !outcomes.is_mostly_numeric(column) &&
         std::ranges::none_of(all_rows(column.size()), is_yes_or_no);
}

std::vector<OutcomeCells> join_outcomes(const Cohort& cohort, const CohortSource& source, const CohortOptions& options,
                                        Notices& notices) {
  const Table& outcomes = *source.outcomes;
  const Strings targets = options.listed_are_events ? Strings{} : source.targets;
  const Listing listing = list_events(cohort, outcomes, targets, options, notices);
  std::vector<OutcomeCells> joined;
  for (const auto& target : targets)
    joined.push_back({&outcomes, &outcome_column(source, target), {}, options.absent_outcome});
  std::unordered_map<std::string_view, uint32_t> row_of;
  for (size_t i = 0; i < listing.rows.size(); ++i) {
    const auto [first, added] = row_of.try_emplace(listing.ids[i], listing.rows[i]);
    if (!added) require_same_outcome(joined, listing, i, first->second);
  }

  Rows rows;
  Rows unlisted;
  std::vector<bool> is_matched(outcomes.size());
  for (uint32_t i = 0; i < cohort.size(); ++i) {
    const auto found = row_of.find(cohort.id_column->text(cohort.rows[i]));
    rows.push_back(found == row_of.end() ? OutcomeCells::kAbsent : found->second);
    if (found == row_of.end()) unlisted.push_back(i);
    if (found != row_of.end()) is_matched[found->second] = true;
  }
  std::vector<std::string_view> strangers = listing.ids;
  std::erase_if(strangers, [&](std::string_view id) { return is_matched[row_of.at(id)]; });
  const size_t unmatched = count_unmatched(cohort, listing, std::move(strangers), unlisted, options);
  const size_t absent = unlisted.size();
  if (absent > 0 && options.absent_outcome.empty() && !options.exclude_incomplete && !joined.empty()) {
    refuse({Cause::incomplete_rows, "input.absent_outcome", outcomes.name(), mends_for_unlisted(joined, listing.rows)},
           cohort.place(unlisted.front()), " is not in ", outcomes.name(), " (", counted(absent, "row"),
           " in all). If that table lists only those with the event, ",
           "say what the others get (--absent-outcome); else leave out incomplete rows (--exclude-incomplete).");
  }
  // With a reference, one table holds the outcomes of both cohorts, so each cohort is bound to lack some of its IDs.
  if (unmatched > 0 && !options.has_reference()) {
    notify(notices, CohortNotice::outcomes_unmatched, outcomes.name(), " has ", counted(unmatched, "ID"), " that ",
           cohort.table->name(), " lacks. Their outcomes are not used.");
  }
  if (options.listed_are_events) return {being_listed(outcomes, rows)};
  for (OutcomeCells& cells : joined) cells.rows = rows;
  return joined;
}

}  // namespace wardcheck
