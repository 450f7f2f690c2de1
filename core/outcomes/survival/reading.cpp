#include "outcomes/survival/reading.h"

#include "outcomes/classes.h"
#include "outcomes/survival/recognition.h"
#include "table/date.h"
#include "table/naming.h"

namespace wardcheck {
namespace {

bool means_censored(const std::string& label) {
  return mentions(label, {" censor", " alive ", " living ", " lost ", " ltfu ", " withdr", " moved ", " emigrat",
                          " free ", " none "});
}

// Every order that is plausible, if there are few.
std::vector<Mend> plausible_orders(const OutcomeCells& cells) {
  constexpr size_t kMostValues = 3;
  Strings values = distinct_outcomes(cells, kMostValues);
  if (values.size() < 2 || values.size() > kMostValues) return {};
  const bool names_censoring = std::ranges::count_if(values, means_censored) == 1;
  const std::string lowest = values.front();
  std::vector<Mend> mends;
  std::ranges::sort(values);
  for (bool more = true; more; more = std::ranges::next_permutation(values).found) {
    if (names_censoring ? means_censored(values.front()) : values.size() == 2 || values.front() == lowest)
      mends.push_back({std::string(kLabelsSetting), values});
  }
  return mends;
}

Doubles read_lengths(const OutcomeColumns& outcome) {
  const OutcomeCells& cells = outcome.companions.front();
  if (looks_like_date(cells.text(0)) && !cells.table->is_mostly_numeric(*cells.column)) {
    refuse({Cause::bad_cell, "input.time_column", cells.table->name()}, cells.place(),
           " holds dates, and not lengths of follow-up. Give the two dates (--start-column, --end-column) instead.");
  }
  Doubles lengths = gather(cells.table->checked_numbers(*cells.column, cells.rows), cells.rows);
  for (size_t i = 0; i < lengths.size(); ++i) {
    if (lengths[i] >= 0 && std::isfinite(lengths[i])) continue;
    refuse({Cause::bad_cell, "input.time_column", cells.table->name()}, outcome.place_of_patient(i),
           " has a follow-up of ", in_quotes(cells.text(i)), " in column ", in_quotes(cells.column->name()),
           ", which must be a number of 0 or more. Correct it, or leave the row out (--where).");
  }
  return lengths;
}

std::vector<Date> read_real_dates(const OutcomeColumns& outcome, const OutcomeCells& cells, std::string_view setting,
                                  Notices& notices) {
  std::vector<Date> dates = read_dates(*cells.table, *cells.column, cells.rows, setting, notices);

  if (const size_t i =
          std::ranges::find_if(dates, [](Date date) { return date != 0 && is_placeholder(date); }) - dates.begin();
      i < dates.size()) {
    refuse(
        {Cause::bad_cell, setting, cells.table->name()}, outcome.place_of_patient(i), " has ", in_quotes(cells.text(i)),
        " in column ", in_quotes(cells.column->name()),
        ", which looks like a stand-in for no date. For a patient with no event, give the date of the last contact.");
  }
  return dates;
}

// One date may have a time of day where the other has none, so only whole days are counted.
Doubles read_days_between(const OutcomeColumns& outcome, Notices& notices) {
  const OutcomeCells& start = outcome.companions.front();
  const OutcomeCells& last_contact = outcome.companions[1];
  const OutcomeCells& event = outcome.companions.back();
  const std::vector<Date> starts = read_real_dates(outcome, start, "input.start_column", notices);
  const std::vector<Date> last_contacts = read_real_dates(outcome, last_contact, "input.end_column", notices);
  const std::vector<Date> events =
      &event == &last_contact ? last_contacts : read_real_dates(outcome, event, "input.event_date_column", notices);
  return collect(all_rows(starts.size()), [&](uint32_t i) -> double {
    const OutcomeCells& end = events[i] == 0 ? last_contact : event;
    const Date ends = events[i] == 0 ? last_contacts[i] : events[i];
    if (ends == 0) {
      refuse({Cause::incomplete_rows, "input.end_column", end.table->name()}, outcome.place_of_patient(i),
             " has no date in column ", in_quotes(end.column->name()),
             ", nor one of an event. Fill it in, or leave the row out (--where).");
    }
    if (ends < starts[i]) {
      refuse({Cause::bad_cell, "input.end_column", end.table->name()}, outcome.place_of_patient(i),
             " has a negative follow-up: it ends on ", in_quotes(end.text(i)), ", before its start on ",
             in_quotes(start.text(i)), ". Correct it, or leave the row out (--where).");
    }
    return day_of(ends) - day_of(starts[i]);
  });
}

// Each patient's position among the labels. Leaving out those with another value would bias every result, so the mends
// give that value a meaning.
Rows read_statuses(const OutcomeColumns& outcome, const Strings& labels, const Strings& also_censored) {
  constexpr size_t kMostStrays = 8;
  const OutcomeCells& cells = outcome.columns.front();
  Strings known = labels;
  for (const std::string& value : also_censored) {
    if (find_class(labels, value).value_or(0) > 0)
      refuse({Cause::invalid_setting, kAlsoCensoredSetting}, in_quotes(value),
             " cannot both mean censored (--also-censored) and be an event (--class-labels).");
    known.push_back(value);
  }
  for (const std::string& value : distinct_outcomes(cells, known.size() + kMostStrays)) {
    if (find_class(known, value)) continue;
    std::vector<Mend> mends;
    for (auto [setting, list] : {std::pair{kAlsoCensoredSetting, also_censored}, {kLabelsSetting, labels}}) {
      list.push_back(value);
      mends.push_back({std::string(setting), list});
    }
    refuse({Cause::bad_cell, kLabelsSetting, cells.table->name(), mends}, cells.place(), " has ", in_quotes(value),
           ", which is none of the classes ", quoted_list(labels),
           ". Say that it means censored (--also-censored), or add it as a competing event (--class-labels).");
  }
  return collect(read_classes(outcome, cells, known),
                 [&](uint32_t status) { return status < labels.size() ? status : 0; });
}

// In the unit of `longest`.
double reachable_horizon(const FollowUpOptions& options, const Duration& longest, const std::string& file) {
  // Rounded up, it could read as the very horizon that is refused.
  const Duration shortened{std::floor(longest.length * 1000) / 1000, longest.unit};
  const std::string reach = concat("The longest follow-up in ", file, " is ", shortened.text(), ".");
  if (options.horizon.empty())
    refuse({Cause::invalid_setting, kHorizonSetting},
           "Give the horizon (--horizon): the time by which the model states its risk. ", reach);
  const Duration stated = options.read_horizon();
  const double horizon = stated.in(longest.unit);
  if (horizon <= longest.length) return horizon;
  // Five years is 1826.25 days, where a registry stops at 1825 or 1826.
  constexpr double kAsGoodAs = 0.99;
  const std::string nearest = shortened.text();
  const bool is_near = longest.length >= kAsGoodAs * horizon;
  refuse({Cause::invalid_setting, kHorizonSetting, file,
          is_near ? std::vector<Mend>{{std::string(kHorizonSetting), nearest}} : std::vector<Mend>{}},
         "No patient was followed to the horizon (--horizon) of ", stated.text(),
         stated.unit == longest.unit ? ""
                                     : concat(", which is ", std::round(100 * horizon) / 100, " ",
                                              name_of(longest.unit.value_or(TimeUnit::days))),
         ". ", reach,
         is_near ? concat(" If that is meant for the horizon, give ", nearest, ".")
                 : " Check the unit, or use a model for a nearer horizon.");
}

void note_odd_statuses(const OutcomeCells& cells, const Strings& labels, const Rows& statuses, Notices& notices) {
  if (!includes(statuses, 0U)) {
    notify(notices, FollowUpNotice::no_one_censored, "Every patient has an event in ", cells.place(),
           ". If those without one were left out, say for want of an end date, the observed risks are far too high.");
  }
  for (const std::string& label : std::span(labels).subspan(1)) {
    if (!means_censored(label)) continue;
    notify(notices, FollowUpNotice::censoring_taken_for_event, in_quotes(label), " is taken as ",
           &label == &labels[1] ? "the event" : "a competing event, after which the event cannot happen",
           ". If it only ends follow-up, say that it means censored (--also-censored).");
  }
}

}  // namespace

Strings guess_statuses(const OutcomeCells& cells, const Strings& also_censored) {
  std::vector<Strings> usual{{"0:living", "1:deceased"}};
  for (const char* censored : {"censored", "alive", "living"}) {
    for (const char* event : {"event", "dead", "died", "death", "deceased"}) usual.push_back({censored, event});
  }
  // In a column such as "censored" or "alive", a 1 or a yes is likely no event.
  const bool is_reversed =
      means_censored(cells.column->name()) || mentions(cells.column->name(), {" cnsr ", " cens ", " survived "});
  if (!is_reversed) append(usual, std::vector<Strings>{{"0", "1"}, {"n", "y"}, {"negative", "positive"}});
  constexpr size_t kMostValues = 10;
  Strings values = distinct_outcomes(cells, kMostValues);
  std::erase_if(values, [&](const std::string& value) { return find_class(also_censored, value).has_value(); });
  if (Strings labels = spelt_as_in(values, usual); !labels.empty()) return labels;
  refuse({Cause::ambiguous, kLabelsSetting, cells.table->name(), plausible_orders(cells)}, cells.place(), " has ",
         quoted_outcomes(cells),
         ", and it is unclear which is the event. Give the classes (--class-labels): censored first, then the event, "
         "then any competing events. More values can mean censored (--also-censored).");
}

FollowUp read_follow_up(const OutcomeColumns& outcome, const Strings& labels, const FollowUpOptions& options,
                        Notices& notices) {
  const OutcomeCells& cells = outcome.columns.front();
  const Rows statuses = read_statuses(outcome, labels, options.also_censored);
  if (options.time.empty() && options.event_date.empty())
    note_unused_event_date(outcome.companions.back(), cells, notices);
  note_odd_statuses(cells, labels, statuses, notices);
  FollowUp follow_up{.times = options.time.empty() ? read_days_between(outcome, notices) : read_lengths(outcome)};
  if (options.time.empty()) {
    for (double& time : follow_up.times) time = Duration{time, TimeUnit::days}.in(options.unit());
  }
  const double horizon = follow_up.horizon = reachable_horizon(
      options, {std::ranges::max(follow_up.times), options.unit()}, outcome.companions.back().table->name());
  for (size_t i = 0; i < statuses.size(); ++i) {
    double& time = follow_up.times[i];
    const Ending if_censored = time < horizon ? Ending::censored_early : Ending::event_free;
    const Ending if_not = statuses[i] == 1 ? Ending::event : Ending::competing;
    follow_up.endings.push_back(statuses[i] == 0 || time > horizon ? if_censored : if_not);
    time = std::min(time, horizon);
  }
  return follow_up;
}

}  // namespace wardcheck
