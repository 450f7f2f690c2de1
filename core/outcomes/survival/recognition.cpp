#include "outcomes/survival/recognition.h"

#include "outcomes/survival/reading.h"
#include "table/date.h"
#include "table/naming.h"

namespace wardcheck {
namespace {

// "time_in_hospital" and "days_since_surgery" are inputs, so a word for time is not enough unless it stands alone.
bool names_follow_up(const Column& column, const Column& status) {
  const std::string& name = column.name();
  Strings others = split(trim(words_of(name)), ' ');
  static const Strings kOfTime{"",      "time",   "times", "duration", "day", "days",
                               "month", "months", "year",  "years",    "yrs", "in"};
  const bool is_of_time = std::erase_if(others, [](const std::string& word) { return includes(kOfTime, word); }) > 0 &&
                          mentions(name, {"time", " duration ", " day", " month", " year", " yrs "});
  if (mentions(name, {" visit", " appointment", " risk ", " prob", " pred", " score "})) return false;
  if (mentions(name,
               {" follow", " futime ", " fu ", " fup ", " tte ", " survtime ", " rfstime ", " ftime ", " stime "}))
    return true;
  if (!is_of_time) return false;
  if (others.empty())
    return mentions(name, {" time"}) || (names_a_status(status) && !mentions(name, {" year ", " month ", " day "}));
  // As in "days_to_stroke" beside "stroke".
  const bool names_the_event =
      others.size() == 2 && others.front() == "to" && mentions(status.name(), {" " + others.back()});
  return names_the_event ||
         mentions(name, {" surviv", " os ", " pfs ", " dfs ", " rfs ", " efs ", " event ", " to death ", " at risk "});
}

// Numbers that never pass 1 are more likely chances of survival.
bool holds_lengths(const Table& table, const Column& column) {
  return table.is_numeric(column) &&
         std::ranges::any_of(table.numbers(column).values, [](double value) { return value > 1; }) &&
         table.distinct_labels(column, 2).size() > 2;
}

bool holds_dates(const Table& table, const Column& column) {
  return !table.is_numeric(column) && std::ranges::any_of(table.distinct_labels(column, 2), looks_like_date);
}

const Column* likely_event_date(const Table& table, const Column& status, const Column& end) {
  const auto found = std::ranges::find_if(table.columns(), [&](const Column& column) {
    const bool is_named =
        mentions(column.name(), {" death", " died ", " dod ", " event ", " relapse", " recurr", " progress"}) ||
        words_of(column.name()).contains(words_of(status.name()));
    return &column != &end && &column != &status && is_named && column.flaw().empty() && holds_dates(table, column);
  });
  return found == table.columns().end() ? nullptr : &*found;
}

}  // namespace

bool names_a_status(const Column& column) {
  return mentions(column.name(),
                  {"status ", " event", " censor", " cnsr ", " death ", " died ", " dead ", " relapse", " recurr"}) &&
         !mentions(column.name(), {" smok", " marital ", " insur", " performance ", " employ", " er ", " pr ", " her ",
                                   " date ", " time ", " days "});
}

LikelyFollowUp likely_follow_up(const Table& table, const Column& status) {
  constexpr size_t kMostStatuses = 6;
  if (table.distinct_labels(status, kMostStatuses).size() > kMostStatuses) return {};
  const auto find = [&](auto fits) -> const Column* {
    const auto found = std::ranges::find_if(table.columns(), [&](const Column& column) {
      return &column != &status && column.flaw().empty() && fits(column);
    });
    return found == table.columns().end() ? nullptr : &*found;
  };
  if (const Column* time =
          find([&](const Column& column) { return names_follow_up(column, status) && holds_lengths(table, column); })) {
    const Strings& units = names_of<TimeUnit>();
    const auto unit = std::ranges::find_if(
        units, [&](const std::string& one) { return mentions(time->name(), {" " + one.substr(0, one.size() - 1)}); });
    return {.time = time, .unit = unit == units.end() ? "" : *unit};
  }
  const auto dated = [&](std::initializer_list<std::string_view> words) {
    return find([&](const Column& column) { return mentions(column.name(), words) && holds_dates(table, column); });
  };
  const Column* const start =
      dated({" start", " entry ", " entered ", " index ", " baseline ", " enrol", " diagnos", " randomi", " surgery "});
  const Column* end = dated({" follow", " last ", " censor", " exit "});
  if (end == nullptr && names_a_status(status)) end = dated({" end ", " ended ", " left ", " stop"});
  return start == nullptr || end == nullptr || start == end
             ? LikelyFollowUp{}
             : LikelyFollowUp{nullptr, start, end, likely_event_date(table, status, *end)};
}

Named<std::string> settings_for(const LikelyFollowUp& likely) {
  Named<std::string> values;
  for (const auto& [path, column] : {std::pair{"input.time_column", likely.time},
                                     {"input.start_column", likely.start},
                                     {"input.end_column", likely.end},
                                     {"input.event_date_column", likely.event_date}}) {
    if (column != nullptr) values.add(path, column->name());
  }
  if (!likely.unit.empty()) values.add("input.time_unit", likely.unit);
  return values;
}

void note_unused_event_date(const OutcomeCells& end, const OutcomeCells& status, Notices& notices) {
  const Column* const own = likely_event_date(*end.table, *status.column, *end.column);
  const auto differs = [&](uint32_t row) {
    return row < own->size() && looks_like_date(own->text(row)) && own->text(row) != end.column->text(row);
  };
  if (own == nullptr || std::ranges::none_of(end.rows, differs)) return;
  notify(notices, FollowUpNotice::event_date_ignored, "Follow-up is taken to end on ", in_quotes(end.column->name()),
         ", but ", end.table->name(), " has other dates in ", in_quotes(own->name()),
         ". If those are when the event came, say so (--event-date-column).");
}

void note_unused_follow_up(const OutcomeCells& status, Notices& notices) {
  const LikelyFollowUp likely = likely_follow_up(*status.table, *status.column);
  if (likely.empty()) return;
  const bool is_length = likely.time != nullptr;
  notify(notices, FollowUpNotice::follow_up_ignored, status.table->name(), " seems to have follow-up in ",
         is_length ? "column " + in_quotes(likely.time->name())
                   : concat("columns ", in_quotes(likely.start->name()), " and ", in_quotes(likely.end->name())),
         ", but ", in_quotes(status.column->name()),
         " is taken as a yes or no that is known for everyone. If patients were followed for different times, these "
         "results are wrong. Give ",
         is_length ? "the follow-up column (--time)" : "the two dates (--start-column, --end-column)",
         " and the horizon (--horizon).");
}

}  // namespace wardcheck
