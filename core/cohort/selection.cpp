// Which rows of a table make a cohort.
#include <ranges>
#include <unordered_map>

#include "cohort/awaiting.h"
#include "cohort/events.h"
#include "cohort/ids.h"
#include "cohort/join.h"
#include "outcomes/classes.h"
#include "table/number.h"

namespace wardcheck {
namespace {

template <typename Predicate>
void require_complete(Cohort& cohort, const CohortOptions& options, const std::string& what, Predicate is_missing,
                      Problems& problems) {
  if (std::ranges::none_of(std::views::iota(0U, static_cast<uint32_t>(cohort.size())), is_missing)) return;
  Rows kept = all_rows(cohort.size());
  std::erase_if(kept, is_missing);
  if (!options.exclude_incomplete) {
    Rows absent = all_rows(cohort.size());
    std::erase_if(absent, std::not_fn(is_missing));
    const uint32_t first = std::ranges::min(absent, {}, [&](uint32_t i) { return cohort.rows[i]; });
    const std::string complaint =
        concat(cohort.place(first), " has a missing ", what, " (", counted(absent.size(), "row"), " in all). ");
    if (kept.empty())
      refuse({Cause::incomplete_rows, "", cohort.table->name()}, complaint, "No row has one: choose another column.");
    problems.add({Cause::incomplete_rows,
                  "input.exclude_incomplete",
                  cohort.table->name(),
                  {{"input.exclude_incomplete", true}}},
                 complaint, "Fill it in, or leave out incomplete rows (--exclude-incomplete).");
  }
  cohort.keep(kept, "missing " + what);
}

void number_clusters(Cohort& cohort, const std::vector<std::string_view>& names) {
  std::unordered_map<std::string_view, uint32_t> numbers;
  for (const auto name : names) {
    const auto [found, added] = numbers.try_emplace(name, numbers.size());
    if (added) cohort.cluster_names.push_back(name);
    cohort.cluster_of.push_back(found->second);
  }
}

void cluster_by_stay(Cohort& cohort) {
  cohort.cluster_of.reserve(cohort.timeline.stay_of.size());
  for (const Stay& stay : cohort.timeline.stays()) {
    cohort.cluster_of.resize(stay.end, cohort.cluster_names.size());
    cohort.cluster_names.push_back(cohort.id_column->text(cohort.rows[stay.begin]));
  }
}

void order_by_time(Cohort& cohort, const CohortOptions& options, TimeReader& reader, Notices& notices,
                   Problems& problems) {
  require_ids(cohort);
  const TimeColumns columns = find_time_columns(*cohort.table, options.timing.score_time, "input.score_time");
  cohort.timeline.id_names = id_meaning(cohort.id_column->name());
  cohort.timeline.times = reader.read(*cohort.table, columns, cohort.rows, "input.score_time", notices);
  require_complete(
      cohort, options, concat("time in column ", in_quotes(columns.date->name())),
      [&](uint32_t i) { return std::isnan(cohort.timeline.times[i]); }, problems);
  order_by_stay(cohort, notices);
  for (const Stay& stay : cohort.timeline.stays()) {
    if (stay.end - stay.begin > 1) refuse_false_twin(cohort, stay.begin + 1);
  }
}

void read_clusters(Cohort& cohort, const std::string& name) {
  const Column& column = cohort.table->column(name, "uncertainty.cluster_column");
  std::vector<std::string_view> names;
  for (size_t i = 0; i < cohort.size(); ++i) {
    names.push_back(cohort.table->label(column, cohort.rows[i]));
    if (names.back().empty()) {
      refuse({Cause::bad_cell, "uncertainty.cluster_column", cohort.table->name()}, cohort.place(i),
             " has no value in the cluster column ", in_quotes(name), ". Fill it in.");
    }
  }
  number_clusters(cohort, names);
}

void note_hidden_rows(const Table& table, Notices& notices) {
  if (table.reading().hidden_rows == 0) return;
  notify(notices, TableNotice::hidden_rows, table.name(), " has ", counted(table.reading().hidden_rows, "hidden row"),
         ", and hidden rows are read like any other. To leave them out, filter the rows (--where).");
}

void count_skipped_lines(Cohort& cohort, Notices& notices) {
  const Table& table = *cohort.table;
  const Rows& skipped = table.reading().skipped_lines;
  if (!skipped.empty()) cohort.exclusions.push_back({"a line that was skipped", skipped.size()});
  for (const uint32_t line : table.reading().skipped_patients) {
    notify(notices, TableNotice::patient_skipped, table.name(), ", line ", line,
           " is skipped (--skip-line), but it looks like a patient. Check that the number was not meant for another "
           "file.");
  }
  for (const uint32_t line : table.options().lines_to_skip(table.name())) {
    if (!includes(skipped, line))
      refuse({Cause::invalid_setting, "input.skip_lines", table.name()}, table.name(),
             " has nothing to skip (--skip-line) at line ", line, ".");
  }
}

void count_limits(const Cohort& cohort, const std::string& name, const Table* outcomes, Notices& notices) {
  const Table& table = *cohort.table;
  if (outcomes != nullptr && table.find(name) == nullptr && outcomes->find(name) != nullptr) return;
  const Rows& limits = table.numbers(table.column(name, "input.limit_as_value")).limits;
  const auto is_limit = [&](uint32_t row) { return std::ranges::binary_search(limits, row); };
  if (const auto count = static_cast<size_t>(std::ranges::count_if(cohort.rows, is_limit)); count > 0) {
    notify(notices, TableNotice::limits_read_as_values, table.name(), ", column ", in_quotes(name), " has ",
           counted(count, "limit"), ", such as ",
           in_quotes(table.find(name)->text(*std::ranges::find_if(cohort.rows, is_limit))),
           ". Each is read as its number.");
  }
}

// Each is in the outcomes table if that has it for every patient, and else in the cohort's own.
void find_companions(Cohort& cohort, const CohortSource& source, const CohortOptions& options, Problems& problems) {
  const bool lists_all =
      source.companions.empty() || !includes(cohort.outcome_cells.front().rows, OutcomeCells::kAbsent);
  for (const auto& [name, setting, what, may_have_gaps] : source.companions) {
    const bool is_listed = source.outcomes != nullptr && source.outcomes->find(name) != nullptr;
    const bool is_joined = is_listed && lists_all && !options.listed_are_events;
    if (is_listed && !is_joined && cohort.table->find(name) == nullptr) {
      refuse({Cause::missing_column, setting, cohort.table->name()}, "Column ", in_quotes(name), " is only in ",
             source.outcomes->name(), ", so the patients who are not listed there have no ", what,
             ". Give it for every patient, in either table.");
    }
    const Table& table = is_joined ? *source.outcomes : *cohort.table;
    const OutcomeCells& cells = cohort.companion_cells.emplace_back(
        &table, &table.column(name, setting), is_joined ? cohort.outcome_cells.front().rows : cohort.rows);
    if (may_have_gaps) continue;
    require_complete(
        cohort, options,
        concat(what, " in column ", in_quotes(cells.column->name()), is_joined ? " of " + table.name() : ""),
        [&](uint32_t i) { return means_missing(cells.text(i)) || table.is_listed_missing(cells.text(i)); }, problems);
  }
}

void find_outcomes(Cohort& cohort, const CohortSource& source, const CohortOptions& options, Notices& notices,
                   Problems& problems) {
  const Table& table = *cohort.table;
  const auto in_own_table = [&](const std::string& name) {
    return OutcomeCells{&table, &outcome_column(source, name), cohort.rows};
  };
  cohort.outcome_cells = source.outcomes == nullptr ? collect(source.targets, in_own_table)
                                                    : join_outcomes(cohort, source, options, notices);
  for (OutcomeCells& cells : cohort.outcome_cells) {
    cells.unknown = options.missing_outcomes;
    // "None" may be a class, as in a grade of severity, so it does not count as missing. NA is never a class.
    const auto is_missing = [&](uint32_t row) {
      const auto text = cells.text(row);
      return text.empty() || (text.size() > 1 && means_missing(text) && fold(text) != "none") || text == "." ||
             cells.table->is_listed_missing(text) || (!cells.unknown.empty() && find_class(cells.unknown, text));
    };
    if (options.periods.is_monitored()) {
      Rows missing = all_rows(cohort.size());
      std::erase_if(missing, std::not_fn(is_missing));
      if (missing.size() < cohort.size()) await_outcomes(cohort, cells, missing);
    }
    require_complete(cohort, options, concat("outcome in column ", in_quotes(cells.column->name())), is_missing,
                     problems);
  }
  find_companions(cohort, source, options, problems);
}

void read_days(Cohort& cohort, const CohortOptions& options, Notices& notices, Problems& problems) {
  const Column& column = cohort.table->column(options.periods.column(), "monitor.by");
  cohort.days = read_dates(*cohort.table, column, cohort.rows, "monitor.by", notices);
  require_complete(
      cohort, options, concat("date in column ", in_quotes(column.name())),
      [&](uint32_t i) { return cohort.days[i] == 0; }, problems);
  std::ranges::transform(cohort.days, cohort.days.begin(), day_of);
}

// The rows that pass the filters make the reference, and the others the current cohort.
void take_own_part(Cohort& cohort, const Strings& tests, bool is_reference, Notices& notices) {
  constexpr std::string_view kSetting = "diagnostics.reference_where";
  const Table& table = *cohort.table;
  Rows passing = cohort.rows;
  Exclusions not_left_out;
  apply_filters(table, tests, kSetting, passing, not_left_out, notices);
  if (passing.size() == cohort.size()) {
    refuse({Cause::no_rows, kSetting, table.name()}, "Every row of ", table.name(),
           " is in the reference (--reference-where), so there is no current cohort.");
  }
  std::erase_if(cohort.rows, [&](uint32_t row) { return std::ranges::binary_search(passing, row) != is_reference; });
  for (const auto& [column, blank] : count_untested(table, tests, kSetting)) {
    notify(notices, CohortNotice::reference_untested, "In ", table.name(), ", column ", in_quotes(column),
           " is empty in ", counted(blank, "row"),
           ". Those cannot be in the reference (--reference-where), so they count as current.");
  }
}

template <typename Predicate>
void require_scored(Cohort& cohort, const CohortOptions& options, const std::string& what, Predicate is_missing,
                    Problems& problems) {
  for (uint32_t i = 0; options.periods.is_monitored() && i < cohort.size(); ++i) {
    if (is_missing(i)) cohort.unscored_days.push_back(cohort.days.empty() ? 0 : cohort.days[i]);
  }
  require_complete(cohort, options, what, is_missing, problems);
}

void leave_out_unscorable(Cohort& cohort, const ScoreGaps& gaps, const CohortOptions& options, Problems& problems) {
  const Rows positions = gaps.find(cohort);
  if (positions.size() == cohort.size()) return;  // scoring will refuse it, and name the input
  require_scored(
      cohort, options, concat("input of ", gaps.model, ", or one that it cannot use"),
      [&](uint32_t i) { return std::ranges::binary_search(positions, i); }, problems);
}

void require_scores(Cohort& cohort, const std::string& name, bool by_default, const CohortOptions& options,
                    Problems& problems) {
  const Table& table = *cohort.table;
  if (by_default && table.find(name) == nullptr && table.columns().size() > 1) {
    refuse({Cause::missing_column, "input.prediction_column", table.name()}, table.name(),
           " has no column \"prediction\", and no other scores were given. ",
           "Choose the column of scores (--prediction-column), or add an ONNX model or a formula (--model).");
  }
  const Column& column = table.column(name, "input.prediction_column");
  const auto scores = table.checked_numbers(column, cohort.rows);
  require_scored(
      cohort, options, concat("prediction in column ", in_quotes(column.name())),
      [&](uint32_t i) { return std::isnan(scores[cohort.rows[i]]); }, problems);
}

}  // namespace

const Column* find_id_column(const Table& table, const CohortOptions& options, bool needed) {
  if (!options.id_column.empty()) return &table.column(options.id_column, "input.sample_id_column");
  const Column* const usual =
      table.find(kUsualId) == nullptr ? nullptr : &table.column(kUsualId, "input.sample_id_column");
  if (usual == nullptr && needed) {
    refuse({Cause::invalid_setting, "input.sample_id_column", table.name()}, table.name(),
           " needs an ID column for this study, and has none named \"sample_id\". ",
           "Name the ID column (--sample-id-column).");
  }
  return usual;
}

const Column& outcome_column(const CohortSource& source, const std::string& name) {
  const Table& table = source.outcomes == nullptr ? *source.table : *source.outcomes;
  if (table.find(name) != nullptr) return table.column(name, "input.target_column");
  Refused absence = table.absence_of(name, "input.target_column");
  if (source.target_by_default && absence.mends.empty())
    absence.message = "Choose the outcome column (--target). " + absence.message;
  if (source.outcomes != nullptr) {
    absence.message += " If it lists only patients who had the event, say so (--listed-are-events).";
    absence.mends.push_back({"input.listed_are_events", true});
  }
  throw Refusal({absence});
}

Cohort select_cohort(const CohortSource& source, const CohortOptions& options, Notices& notices, Problems& problems) {
  const Table& table = *source.table;
  Cohort cohort{.table = &table, .rows = all_rows(table.size()), .spelt_like = source.spelt_like};
  note_hidden_rows(table, notices);
  if (source.outcomes != nullptr) note_hidden_rows(*source.outcomes, notices);
  problems.attempt([&] { count_skipped_lines(cohort, notices); });
  const TimeOptions& timing = options.timing;
  const bool needs_id =
      source.needs_id || options.require_id || options.per_id || source.outcomes != nullptr || timing.is_timed();
  problems.attempt([&] { cohort.id_column = find_id_column(table, options, needs_id); });
  if (!options.reference_where.empty())
    problems.attempt([&] { take_own_part(cohort, options.reference_where, source.is_reference, notices); });
  problems.attempt(
      [&] { apply_filters(table, options.where, "input.where", cohort.rows, cohort.exclusions, notices); });
  TimeReader times(timing.zone);
  const bool is_ordered = cohort.id_column != nullptr && problems.attempt([&] {
    timing.is_timed() ? order_by_time(cohort, options, times, notices, problems) : order_by_id(cohort);
  });
  const bool has_lone_ids = is_ordered && !timing.is_timed();
  if (has_lone_ids && !options.per_id) problems.attempt([&] { settle_repeated_ids(cohort, std::nullopt); });

  const bool has_days = options.periods.is_monitored() && !source.is_reference &&
                        problems.attempt([&] { read_days(cohort, options, notices, problems); });
  const bool can_join = !timing.has_events() && (source.outcomes == nullptr || is_ordered);
  if (can_join && !problems.attempt([&] { find_outcomes(cohort, source, options, notices, problems); }))
    cohort.outcome_cells.clear();
  for (const auto& name : source.score_columns)
    problems.attempt([&] { require_scores(cohort, name, source.scores_by_default, options, problems); });
  for (const ScoreGaps& gaps : source.score_gaps)
    problems.attempt([&] { leave_out_unscorable(cohort, gaps, options, problems); });
  if (has_lone_ids && options.per_id) problems.attempt([&] { settle_repeated_ids(cohort, options.per_id); });
  if (is_ordered && timing.has_events())
    problems.attempt([&] {
      label_by_events(cohort, source.outcomes == nullptr ? table : *source.outcomes, options, times, notices);
    });
  times.note_assumptions(notices);
  if (has_days) problems.attempt([&] { await_recent_outcomes(cohort, options.periods); });
  if (!options.cluster_column.empty()) {
    problems.attempt([&] { read_clusters(cohort, options.cluster_column); });
  } else {
    cluster_by_stay(cohort);
  }
  for (const auto& name : table.options().limit_columns)
    problems.attempt([&] { count_limits(cohort, name, source.outcomes, notices); });
  return cohort;
}

}  // namespace wardcheck
