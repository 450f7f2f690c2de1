#include "cohort/join.h"

#include <unordered_map>
#include <unordered_set>

#include "outcomes/classes.h"
#include "table/date.h"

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
      refuse({Cause::mismatch, "input.loose_ids", outcomes.name(), {{"input.loose_ids", true}}}, cohort.place(i),
             " is not in ", outcomes.name(), ", which has ", in_quotes(found->second),
             ". IDs are matched as text: write them the same way in both files, or match them loosely (--loose-ids).");
    }
  }
}

// An ID as the join compares it. Loose IDs are spelt as the cohort spells them.
class JoinKeys {
 public:
  JoinKeys(const Cohort& cohort, bool loose) {
    for (size_t row = 0; loose && row < cohort.table->size(); ++row) {
      const std::string_view id = cohort.id_column->text(row);
      const std::string_view first = spelling_.try_emplace(loosely(id), id).first->second;
      if (first == id) continue;
      refuse({Cause::ambiguous, "input.loose_ids", cohort.table->name(), {{"input.loose_ids", false}}},
             cohort.table->name(), " has the IDs ", in_quotes(first), " and ", in_quotes(id),
             ", which matching loosely (--loose-ids) would take for one patient.");
    }
  }

  [[nodiscard]] std::string_view of(std::string_view id) const {
    const auto found = spelling_.empty() ? spelling_.end() : spelling_.find(loosely(id));
    return found == spelling_.end() ? id : found->second;
  }

 private:
  std::unordered_map<std::string, std::string_view> spelling_;
};

const Column& id_column_of(const Table& outcomes, const Cohort& cohort, const CohortOptions& options) {
  if (!options.outcomes_id.empty()) return outcomes.column(options.outcomes_id, options.outcomes_id_setting);
  if (outcomes.find(cohort.id_column->name()) != nullptr)
    return outcomes.column(cohort.id_column->name(), options.outcomes_id_setting);
  std::unordered_set<std::string> ids;
  for (size_t row = 0; row < cohort.table->size(); ++row) ids.insert(loosely(cohort.id_column->text(row)));
  std::vector<Mend> mends;
  for (const Column& column : outcomes.columns()) {
    std::unordered_set<std::string_view> shared;
    const size_t rows = std::min<size_t>(column.size(), 1000);
    for (size_t row = 0; row < rows; ++row) {
      if (ids.contains(loosely(column.text(row)))) shared.insert(column.text(row));
    }
    if (4 * shared.size() > rows) mends.push_back({std::string(options.outcomes_id_setting), column.name()});
  }
  refuse({Cause::missing_column, options.outcomes_id_setting, outcomes.name(), mends}, outcomes.name(),
         " has no column ", in_quotes(cohort.id_column->name()), " to join by. Its columns are ",
         quoted_list(collect(outcomes.columns(), &Column::name)), ". Choose the one with the IDs (--outcomes-id-col).");
}

std::string describe(const EventKinds& found) {
  const auto with_count = [](const Level& kind) { return concat(in_quotes(kind.label), " (", kind.n, ")"); };
  return concat("column ", in_quotes(found.column), " has ", join(collect(found.kinds, with_count), ", "));
}

// An outcome of 1 for those who are listed and 0 for the others, as a table of one cell.
OutcomeCells being_listed(const Table& outcomes, const Rows& rows) {
  std::vector<Column> columns;
  columns.emplace_back(kUsualTarget, 0).append({"1"});
  const auto table = std::make_shared<Table>(outcomes.name(), std::move(columns), Rows{}, Reading{}, ReadOptions{});
  const auto in_that_table = [](uint32_t row) { return row == OutcomeCells::kAbsent ? row : 0; };
  return {table.get(), &table->columns().front(), collect(rows, in_that_table), "0", table};
}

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

}  // namespace

bool names_kinds(const Table& outcomes, const Column& column) {
  const auto is_yes_or_no = [&](uint32_t row) {
    return find_class({"0", "1", "n", "y"}, column.text(row)).has_value();
  };
  return column.flaw().empty() && !outcomes.is_mostly_numeric(column) &&
         std::ranges::none_of(all_rows(column.size()), is_yes_or_no);
}

std::vector<EventKinds> find_event_kinds(const Table& outcomes, const Strings& other_roles) {
  constexpr size_t kMostKinds = 20;
  std::vector<EventKinds> found;
  for (const Column& column : outcomes.columns()) {
    if (std::ranges::count(other_roles, fold(column.name()), fold) > 0 || !column.flaw().empty() ||
        outcomes.is_mostly_numeric(column))
      continue;
    std::map<std::string_view, size_t> counts;
    for (size_t row = 0; row < column.size() && counts.size() <= kMostKinds; ++row) {
      if (!column.text(row).empty()) ++counts[column.text(row)];
    }
    if (counts.size() < 2 || counts.size() > kMostKinds || looks_like_date(counts.begin()->first)) continue;
    found.push_back(
        {column.name(), collect(counts, [](const auto& kind) { return Level{std::string(kind.first), kind.second}; })});
  }
  return found;
}

std::vector<OutcomeCells> join_outcomes(const Cohort& cohort, const CohortSource& source, const CohortOptions& options,
                                        Notices& notices) {
  const Table& outcomes = *source.outcomes;
  const Strings targets = options.listed_are_events ? Strings{} : source.targets;
  const Column& ids = id_column_of(outcomes, cohort, options);
  std::vector<OutcomeCells> joined;
  for (const auto& target : targets)
    joined.push_back({&outcomes, &outcome_column(source, target), {}, options.absent_outcome});
  Rows events = all_rows(outcomes.size());
  Exclusions not_patients;
  apply_filters(outcomes, options.event_where, "input.event_where", events, not_patients, notices);
  for (const auto& [column, blank] : count_untested(outcomes, options.event_where, "input.event_where")) {
    notify(notices, CohortNotice::events_untested, "In ", outcomes.name(), ", column ", in_quotes(column),
           " is empty in ", counted(blank, "row"),
           ". The filter on events (--event-where) cannot test those, so they do not count as events.");
  }
  Strings roles = targets;
  roles.push_back(ids.name());
  const std::vector<EventKinds> kinds =
      options.event_where.empty() ? find_event_kinds(outcomes, roles) : std::vector<EventKinds>{};
  for (const EventKinds& found : kinds) {
    notify(notices, CohortNotice::events_of_several_kinds, "In ", outcomes.name(), ", ", describe(found),
           ". Every row counts towards the outcome, whatever its kind. If only some should, filter the events "
           "(--event-where).");
  }
  const JoinKeys keys(cohort, options.loose_ids);
  std::unordered_map<std::string_view, uint32_t> row_of;
  for (const uint32_t row : events) {
    if (ids.text(row).empty())
      refuse({Cause::bad_cell, "", outcomes.name()}, outcomes.name(), ", ", outcomes.place(row),
             " has an empty ID. Give it one, or remove the row.");
    const auto [first, added] = row_of.try_emplace(keys.of(ids.text(row)), row);
    for (const OutcomeCells& cells : joined) {
      if (added || class_key(cells.column->text(row)) == class_key(cells.column->text(first->second))) continue;
      if (joined.size() == 1 && names_kinds(outcomes, *cells.column)) {
        refuse({Cause::repeated_id, "input.listed_are_events", outcomes.name(), {{"input.listed_are_events", true}}},
               outcomes.name(), " has the duplicate ID ", in_quotes(ids.text(row)), " with different values of ",
               in_quotes(cells.column->name()), ", at ", outcomes.place(first->second), " and ", outcomes.place(row),
               ". If those are kinds of event, say that anyone listed had the event (--listed-are-events), and choose "
               "the kinds that count (--event-where). Otherwise keep one.");
      }
      refuse({Cause::repeated_id, kinds.empty() ? "" : "input.event_where", outcomes.name()}, outcomes.name(),
             " has the duplicate ID ", in_quotes(ids.text(row)), " with different outcomes, at ",
             outcomes.place(first->second), " and ", outcomes.place(row), ". Keep one",
             kinds.empty()
                 ? "."
                 : concat(", or count only one kind of event (--event-where): ", describe(kinds.front()), "."));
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
  if (absent > 0 && options.absent_outcome.empty() && !options.exclude_incomplete && !joined.empty()) {
    refuse({Cause::incomplete_rows, "input.absent_outcome", outcomes.name(), mends_for_unlisted(joined, events)},
           cohort.place(std::ranges::find(rows, OutcomeCells::kAbsent) - rows.begin()), " is not in ", outcomes.name(),
           " (", counted(absent, "row"), " in all). If that table lists only those with the event, ",
           "say what the others get (--absent-outcome); else leave out incomplete rows (--exclude-incomplete).");
  }
  // With a reference, one table holds the outcomes of both cohorts, so each cohort is bound to lack some of its IDs.
  if (!unmatched.empty() && options.reference_path.empty()) {
    notify(notices, CohortNotice::outcomes_unmatched, outcomes.name(), " has ", counted(unmatched.size(), "ID"),
           " that ", cohort.table->name(), " lacks. Their outcomes are not used.");
  }
  if (options.listed_are_events) return {being_listed(outcomes, rows)};
  for (OutcomeCells& cells : joined) cells.rows = rows;
  return joined;
}

}  // namespace wardcheck
