#include "cohort/listing.h"

#include <unordered_map>
#include <unordered_set>

#include "table/date.h"

namespace wardcheck {
namespace {

// Refuses an ID that the outcomes table spells a little differently. That patient would otherwise silently count as
// having no event.
void refuse_near_misses(const Cohort& cohort, const Rows& unlisted, const Table& outcomes,
                        const std::vector<std::string_view>& unmatched) {
  std::unordered_map<std::string, std::string_view> loose;
  for (const auto id : unmatched) loose.emplace(loosely(id), id);
  for (const uint32_t i : loose.empty() ? Rows{} : unlisted) {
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

}  // namespace

std::string EventKinds::describe() const {
  const auto with_count = [](const Level& kind) { return concat(in_quotes(kind.label), " (", kind.n, ")"); };
  return concat("column ", in_quotes(column), " has ", join(collect(kinds, with_count), ", "));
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

Listing list_events(const Cohort& cohort, const Table& table, Strings roles, const CohortOptions& options,
                    Notices& notices) {
  const Column& ids = id_column_of(table, cohort, options);
  Listing listing{&table, all_rows(table.size())};
  Exclusions not_patients;
  apply_filters(table, options.event_where, "input.event_where", listing.rows, not_patients, notices);
  // Most rows of the cohort's own table are no event, and its other columns describe the patient.
  if (&table != cohort.table) {
    for (const auto& [column, blank] : count_untested(table, options.event_where, "input.event_where")) {
      notify(notices, CohortNotice::events_untested, "In ", table.name(), ", column ", in_quotes(column),
             " is empty in ", counted(blank, "row"),
             ". The filter on events (--event-where) cannot test those, so they do not count as events.");
    }
    roles.push_back(ids.name());
    if (options.event_where.empty()) listing.kinds = find_event_kinds(table, roles);
  }
  for (const EventKinds& found : listing.kinds) {
    notify(notices, CohortNotice::events_of_several_kinds, "In ", table.name(), ", ", found.describe(),
           ". Every row counts towards the outcome, whatever its kind. If only some should, filter the events "
           "(--event-where).");
  }
  const JoinKeys keys(cohort, options.loose_ids);
  for (const uint32_t row : listing.rows) {
    if (ids.text(row).empty())
      refuse({Cause::bad_cell, "", table.name()}, table.name(), ", ", table.place(row),
             " has an empty ID. Give it one, or remove the row.");
    listing.ids.push_back(keys.of(ids.text(row)));
  }
  return listing;
}

size_t count_unmatched(const Cohort& cohort, const Listing& listing, std::vector<std::string_view> strangers,
                       const Rows& unlisted, const CohortOptions& options) {
  std::unordered_set<std::string_view> lacking(strangers.begin(), strangers.end());
  for (size_t row = 0; row < cohort.table->size() && !lacking.empty(); ++row)
    lacking.erase(cohort.id_column->text(row));
  const bool none_is_in_cohort = strangers.size() == listing.ids.size();
  strangers.assign(lacking.begin(), lacking.end());
  std::ranges::sort(strangers);
  const Table& table = *listing.table;
  refuse_near_misses(cohort, unlisted, table, strangers);
  if (none_is_in_cohort && !strangers.empty()) {
    refuse({Cause::mismatch, options.outcomes_setting(), table.name()}, "No ID of ", cohort.table->name(), ", such as ",
           in_quotes(cohort.id(0)), ", is in ", table.name(), ", which has IDs such as ",
           in_quotes(listing.ids.front()), ". Check that both use the same kind of ID.");
  }
  return strangers.size();
}

}  // namespace wardcheck
