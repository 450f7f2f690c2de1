#include "cohort/events.h"

#include <numeric>
#include <unordered_map>

#include "cohort/awaiting.h"
#include "cohort/join.h"

namespace wardcheck {
namespace {

// Each row's stay, numbered in the order of the IDs.
Rows number_stays(const Cohort& cohort) {
  std::unordered_map<std::string_view, uint32_t> first_seen;
  std::vector<std::string_view> ids;
  Rows stay_of;
  stay_of.reserve(cohort.size());
  for (const uint32_t row : cohort.rows) {
    const auto [found, added] = first_seen.try_emplace(cohort.id_column->text(row), ids.size());
    if (added) ids.push_back(found->first);
    stay_of.push_back(found->second);
  }
  Rows order = all_rows(ids.size());
  // Copies lie close together, where the table's own cells are scattered over the whole log.
  const Strings copies(ids.begin(), ids.end());
  std::ranges::sort(order, [&](uint32_t a, uint32_t b) { return id_before(copies[a], copies[b]); });
  Rows rank(ids.size());
  for (uint32_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  return gather(rank, stay_of);
}

void note_scores_at_one_time(const Cohort& cohort, Notices& notices) {
  const Timeline& timeline = cohort.timeline;
  Rows twins;
  for (uint32_t i = 1; i < cohort.size(); ++i) {
    if (timeline.stay_of[i] == timeline.stay_of[i - 1] && timeline.times[i] == timeline.times[i - 1])
      twins.push_back(i);
  }
  if (twins.empty()) return;
  notify(notices, CohortNotice::scores_at_one_time, cohort.table->name(), " has ", counted(twins.size(), "row"),
         " with the ID and time of another, as at ", cohort.table->place(cohort.rows[twins.front()]),
         ". Each counts as a score. If they are copies, or another model's scores, filter the rows (--where).");
}

// In a table of events, a row with no time may be an event whose time was not recorded.
void drop_untimed(Listing& listing, Doubles& times, const Column& column, bool are_no_events) {
  Rows timed;
  Rows untimed;
  for (uint32_t i = 0; i < times.size(); ++i) (std::isnan(times[i]) ? untimed : timed).push_back(i);
  if (!untimed.empty() && !are_no_events) {
    const Table& table = *listing.table;
    refuse({Cause::incomplete_rows, "input.untimed_is_no_event", table.name(), {{"input.untimed_is_no_event", true}}},
           table.name(), ", ", table.place(listing.rows[untimed.front()]), " has no time in column ",
           in_quotes(column.name()), " (", counted(untimed.size(), "row"),
           " in all). Fill it in, or say that a row with no time is no event (--untimed-is-no-event).");
  }
  listing.rows = gather(listing.rows, timed);
  listing.ids = gather(listing.ids, timed);
  times = gather(times, timed);
}

void sort_distinct(Doubles& times) {
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
}

// Events come at a steady rate until their extract ends, so a long silence after the last suggests that it has.
void note_early_end(const Timeline& timeline, Doubles events, const Window& window, const Table& table,
                    Notices& notices) {
  constexpr double kSilentGaps = 7;
  constexpr double kShareThatMatters = 0.02;
  constexpr size_t kFewestEvents = 10;
  sort_distinct(events);
  if (events.size() < kFewestEvents) return;
  const double reach = window.lead + (std::isinf(window.length) ? 0 : window.length);
  const Time surely_over =
      events.back() + (kSilentGaps * (events.back() - events.front()) / static_cast<double>(events.size() - 1));
  const auto passing = [&](Time end) {
    return static_cast<size_t>(std::ranges::count_if(timeline.times, [&](Time time) { return time + reach > end; }));
  };
  if (share(passing(surely_over), timeline.times.size()) < kShareThatMatters) return;
  notify(notices, CohortNotice::events_end_early, "The last event in ", table.name(), " is at ",
         time_text(events.back()), ", but the windows of ", passing(events.back()), " of the ",
         counted(timeline.times.size(), "score"),
         " run past that, and count as having no later event. If the extract ends there, give its end (--data-end).");
}

Events read_events(const Cohort& cohort, const Table& table, const CohortOptions& options, TimeReader& reader,
                   Notices& notices) {
  const TimeColumns columns = find_time_columns(table, options.timing.event_time, "input.event_time");
  const Column& column = *columns.date;
  if (&table == cohort.table && &column == table.find(options.timing.score_time)) {
    refuse({Cause::invalid_setting, "input.event_time"}, "Column ", in_quotes(column.name()),
           " cannot be the time of both the score and the event. Choose another (--event-time), or add an events table "
           "(--events).");
  }
  Listing listing = list_events(cohort, table, {column.name()}, options, notices);
  Doubles times = reader.read(table, columns, listing.rows, "input.event_time", notices);
  const bool is_apart = &table != cohort.table;
  const size_t rows = times.size();
  drop_untimed(listing, times, column, !is_apart || options.timing.untimed_is_no_event);
  if (options.timing.data_end.empty())
    note_early_end(cohort.timeline, times, options.timing.read_window(reader), table, notices);

  const std::vector<Stay> stays = cohort.timeline.stays();
  const auto id_of = [&](const Stay& stay) { return cohort.id_column->text(cohort.rows[stay.begin]); };
  Events events{options.timing.read_window(reader), Columns(stays.back().number + 1)};
  std::vector<std::pair<std::string_view, Time>> strangers;
  for (size_t i = 0; i < times.size(); ++i) {
    if (const auto found = std::ranges::lower_bound(stays, listing.ids[i], id_before, id_of);
        found != stays.end() && id_of(*found) == listing.ids[i]) {
      events.of_stay[found->number].push_back(times[i]);
    } else {
      strangers.emplace_back(listing.ids[i], times[i]);
    }
  }
  Rows unlisted;
  for (const Stay& stay : stays) {
    if (events.of_stay[stay.number].empty()) unlisted.push_back(stay.begin);
    sort_distinct(events.of_stay[stay.number]);
  }
  if (is_apart)
    count_unmatched(cohort, listing, collect(strangers, [](const auto& event) { return event.first; }), unlisted,
                    options);
  events.census.without_stay = count_distinct(strangers);
  events.census.untimed = is_apart ? rows - times.size() : 0;
  return events;
}

// All that can be counted before any row is left out.
void count_events(const Timeline& timeline, Events& events) {
  EventCensus& census = events.census;
  census.listed = census.without_stay;
  for (const Stay& stay : timeline.stays()) {
    std::span<const Time> own = events.of_stay[stay.number];
    census.listed += own.size();
    if (!events.window.events_repeat && own.size() > 1) {
      census.not_first += own.size() - 1;
      own = own.first(1);
    }
    census.before_scores +=
        std::ranges::lower_bound(own, timeline.times[stay.begin] + events.window.lead) - own.begin();
  }
}

void note_unused_events(const Cohort& cohort, const Table& table, const CohortOptions& options, Notices& notices) {
  const Events& events = *cohort.timeline.events;
  const EventCensus& census = events.census;
  const std::string of_all = concat(" of the ", counted(census.listed, "event"), " in ", table.name());
  // With a reference, one table holds the events of both cohorts.
  if (census.without_stay > 0 && !options.has_reference()) {
    notify(notices, CohortNotice::events_without_stay, census.without_stay, of_all,
           " had no stay among the rows taken from ", cohort.table->name(),
           ". No figure counts them, not even as missed.");
  }
  constexpr double kManyRepeats = 0.1;
  if (share(census.not_first, census.listed) > kManyRepeats) {
    notify(notices, CohortNotice::events_repeat, census.not_first, of_all,
           " follow an earlier one of the same ID, so they and the scores before them are not used. If they are new "
           "events, say that the event can happen again (--repeat-events).");
  }
  if (census.before_scores > 0) {
    notify(notices, CohortNotice::events_before_scores, census.before_scores, of_all,
           " came before any usable score in ", cohort.table->name(),
           events.window.lead > 0 ? ", given the least lead time" : "",
           ". No alert could have caught them, and no figure counts them as missed.");
  }
}

}  // namespace

void order_by_stay(Cohort& cohort, Notices& notices) {
  Timeline& timeline = cohort.timeline;
  const Rows stay_of = number_stays(cohort);
  // Placing each row in its stay's stretch leaves only short sorts, so the time grows as the rows do.
  Rows next(std::ranges::max(stay_of) + 1);
  for (const uint32_t stay : stay_of) ++next[stay];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  timeline.stay_of.reserve(cohort.size());
  std::vector<std::pair<Time, uint32_t>> placed(cohort.size());
  for (size_t i = 0; i < cohort.size(); ++i) placed[next[stay_of[i]]++] = {timeline.times[i], cohort.rows[i]};
  for (uint32_t stay = 0; stay < next.size(); ++stay) {
    const size_t begin = timeline.stay_of.size();
    const auto own = std::span(placed).subspan(begin, next[stay] - begin);
    if (!std::ranges::is_sorted(own)) std::ranges::sort(own);
    timeline.stay_of.resize(next[stay], stay);
  }
  for (size_t i = 0; i < cohort.size(); ++i) std::tie(timeline.times[i], cohort.rows[i]) = placed[i];
  note_scores_at_one_time(cohort, notices);
}

void label_by_events(Cohort& cohort, const Table& table, const CohortOptions& options, TimeReader& reader,
                     Notices& notices) {
  const auto events = std::make_shared<Events>(read_events(cohort, table, options, reader, notices));
  Timeline& timeline = cohort.timeline;
  timeline.events = events;
  count_events(timeline, *events);
  std::vector<Fate> fates = collect(all_rows(cohort.size()), [&](uint32_t i) {
    return fate_of(timeline.times[i], events->of_stay[timeline.stay_of[i]], events->window);
  });
  const auto count = [&](Fate fate) { return static_cast<size_t>(std::ranges::count(fates, fate)); };
  events->scores = {count(Fate::no_event), count(Fate::event), count(Fate::after_event),
                    count(Fate::window_incomplete)};
  Rows in_time = all_rows(cohort.size());
  std::erase_if(in_time, [&](uint32_t i) { return fates[i] == Fate::after_event; });
  cohort.keep(in_time,
              events->window.lead > 0 ? "scored after the event, or less than the least lead time before it"
                                      : "scored after the event",
              ExclusionCode::after_event);
  std::erase(fates, Fate::after_event);
  cohort.outcome_cells = {
      being_listed(table, collect(fates, [](Fate fate) { return fate == Fate::event ? 0 : OutcomeCells::kAbsent; }))};
  cohort.awaited = collect(
      fates, [](Fate fate) { return fate == Fate::window_incomplete ? Awaited::window_incomplete : Awaited::no; });
  if (!options.periods.is_monitored()) keep_known_outcomes(cohort);

  EventCensus& census = events->census;
  census.counted = timeline.foreseen_events().size();
  census.in_no_window = census.listed - census.without_stay - census.not_first - census.before_scores - census.counted;
  note_unused_events(cohort, table, options, notices);
}

}  // namespace wardcheck
