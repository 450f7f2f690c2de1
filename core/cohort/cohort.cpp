#include "cohort/cohort.h"

#include <cmath>
#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "cohort/awaiting.h"
#include "cohort/events.h"
#include "cohort/join.h"
#include "outcomes/classes.h"
#include "table/date.h"
#include "table/number.h"

namespace wardcheck {
namespace {

constexpr std::string_view kRepeatedRows = "another row of the same ID was kept";

void require_ids(const Cohort& cohort) {
  const Table& table = *cohort.table;
  const Column& ids = *cohort.id_column;
  for (const uint32_t row : cohort.rows) {
    if (ids.text(row).empty()) {
      refuse({Cause::bad_cell, "input.sample_id_column", table.name()}, table.name(), ", ", table.place(row),
             " has an empty ID in column ", in_quotes(ids.name()), ". Give it one, or remove the row.");
    }
  }
}

void order_by_id(Cohort& cohort) {
  require_ids(cohort);
  const Column& ids = *cohort.id_column;
  const auto before = [&](uint32_t a, uint32_t b) { return id_before(ids.text(a), ids.text(b)); };
  if (!std::ranges::is_sorted(cohort.rows, before)) std::ranges::stable_sort(cohort.rows, before);
}

bool same_id(const Cohort& cohort, size_t i, size_t j) {
  return cohort.id_column->text(cohort.rows[i]) == cohort.id_column->text(cohort.rows[j]);
}

// Refuses a repeated ID that is rounded or only means missing. Such rows are different patients, and keeping one of
// them would drop the others.
void refuse_false_twin(const Cohort& cohort, size_t i) {
  const std::string id = cohort.id(i);
  if ((id.contains("E+") || id.contains("e+")) && id.find_first_of(".,") == 1) {
    refuse({Cause::repeated_id, "", cohort.table->name()}, cohort.place(i),
           " has a duplicate ID that a spreadsheet has rounded, so different patients now share it. Export the ID "
           "column again as text.");
  }
  if (means_missing(id) || cohort.table->is_listed_missing(id)) {
    refuse({Cause::repeated_id, "input.sample_id_column", cohort.table->name()}, cohort.place(i),
           " has a duplicate ID that only means missing. Give each such row its own, or remove them.");
  }
}

// The table may be a log, if two rows of one ID differ in a date.
std::vector<Mend> mends_for_twins(const Table& table, uint32_t first, uint32_t second) {
  std::vector<Mend> mends{{"input.per_id", "first"}, {"input.per_id", "last"}, {"input.per_id", "max"}};
  for (const Column& column : table.columns()) {
    if (column.size() == table.size() && column.values().empty() && column.text(first) != column.text(second) &&
        looks_like_date(column.text(first)))
      mends.push_back({"input.score_time", column.name()});
  }
  return mends;
}

void settle_repeated_ids(Cohort& cohort, std::optional<PerId> per_id) {
  Rows kept;
  for (uint32_t i = 0; i < cohort.size(); ++i) {
    const bool repeats = i > 0 && same_id(cohort, i - 1, i);
    if (repeats) refuse_false_twin(cohort, i);
    if (!repeats || per_id == PerId::max) {
      kept.push_back(i);
    } else if (per_id == PerId::last) {
      kept.back() = i;
    } else if (!per_id) {
      const Table& table = *cohort.table;
      refuse({Cause::repeated_id, "input.per_id", table.name(),
              mends_for_twins(table, cohort.rows[i - 1], cohort.rows[i])},
             table.name(), " has the duplicate ID ", in_quotes(cohort.id(i)), ", at ", table.place(cohort.rows[i - 1]),
             " and ", table.place(cohort.rows[i]),
             ". If the table is a log of scores, choose the time of each score (--score-time). Otherwise keep one row "
             "per ID (--per-id), or, for repeat visits, use a visit's ID and name the patient column "
             "(--cluster-column). If visits have no ID, unset the ID column.");
    }
  }
  cohort.keep(kept, std::string(kRepeatedRows));
}

template <typename Predicate>
void require_complete(Cohort& cohort, const CohortOptions& options, const std::string& what, Predicate is_missing,
                      Problems& problems) {
  Rows kept = all_rows(cohort.size());
  std::erase_if(kept, is_missing);
  if (kept.size() < cohort.size() && !options.exclude_incomplete) {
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

// Numbers the clusters of some of the rows afresh.
void renumber_clusters(Cohort& cohort, const Rows& positions) {
  Rows numbers(cohort.cluster_names.size(), UINT32_MAX);
  Rows kept;
  cohort.cluster_of = gather(cohort.cluster_of, positions);
  for (uint32_t& cluster : cohort.cluster_of) {
    if (numbers[cluster] == UINT32_MAX) {
      numbers[cluster] = kept.size();
      kept.push_back(cluster);
    }
    cluster = numbers[cluster];
  }
  cohort.cluster_names = gather(cohort.cluster_names, kept);
}

void cluster_by_stay(Cohort& cohort) {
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
}

void read_days(Cohort& cohort, const CohortOptions& options, Notices& notices, Problems& problems) {
  const Column& column = cohort.table->column(options.periods.column(), "monitor.by");
  cohort.days = read_dates(*cohort.table, column, cohort.rows, "monitor.by", notices);
  require_complete(
      cohort, options, concat("date in column ", in_quotes(column.name())),
      [&](uint32_t i) { return cohort.days[i] == 0 || cohort.table->is_listed_missing(column.text(cohort.rows[i])); },
      problems);
  std::ranges::transform(cohort.days, cohort.days.begin(), day_of);
  await_recent_outcomes(cohort, options.periods);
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

void require_scores(Cohort& cohort, const std::string& name, bool by_default, const CohortOptions& options,
                    Problems& problems) {
  const Table& table = *cohort.table;
  if (by_default && table.find(name) == nullptr && table.columns().size() > 1) {
    refuse({Cause::missing_column, "input.prediction_column", table.name()}, table.name(),
           " has no column \"prediction\", and no other scores were given. ",
           "Choose the column of scores (--prediction-column), or add an ONNX model (--model).");
  }
  const Column& column = table.column(name, "input.prediction_column");
  const auto scores = table.checked_numbers(column, cohort.rows);
  require_complete(
      cohort, options, concat("prediction in column ", in_quotes(column.name())),
      [&](uint32_t i) { return std::isnan(scores[cohort.rows[i]]); }, problems);
}

}  // namespace

OutcomeColumns Cohort::outcome_columns() const {
  return {outcome_cells, [this](size_t i) { return place(i); }};
}

std::string Cohort::id(size_t i) const {
  return id_column == nullptr ? concat(rows[i] + 1) : std::string(id_column->text(rows[i]));
}

std::string Cohort::place(size_t i) const {
  return concat(table->name(), ", ", table->place(rows[i]),
                id_column == nullptr ? "" : concat(" (ID ", in_quotes(id(i)), ")"));
}

size_t Cohort::count_patients(const Rows& positions) const {
  return timeline.empty() || cluster_of.empty() ? positions.size() : count_numbers(gather(cluster_of, positions));
}

void Cohort::keep(const Rows& positions, const std::string& reason, std::optional<ExclusionCode> code) {
  if (positions.size() == size()) return;
  exclusions.push_back({reason, size() - positions.size(), code});
  if (positions.empty())
    refuse({Cause::no_rows, "", table->name()}, "No row of ", table->name(), " is left. The last ", size(),
           " went because: ", reason, ".");
  rows = gather(rows, positions);
  for (OutcomeCells& cells : outcome_cells) cells.rows = gather(cells.rows, positions);
  outcome.truth = gather_rows(outcome.truth, positions);
  if (!cluster_of.empty()) renumber_clusters(*this, positions);
  if (!days.empty()) days = gather(days, positions);
  if (!awaited.empty()) awaited = gather(awaited, positions);
  if (!timeline.empty()) timeline.times = gather(timeline.times, positions);
  if (!timeline.stay_of.empty()) timeline.stay_of = gather(timeline.stay_of, positions);
}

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

  const bool can_join = !timing.has_events() && (source.outcomes == nullptr || is_ordered);
  if (can_join && !problems.attempt([&] { find_outcomes(cohort, source, options, notices, problems); }))
    cohort.outcome_cells.clear();
  for (const auto& name : source.score_columns)
    problems.attempt([&] { require_scores(cohort, name, source.scores_by_default, options, problems); });
  if (has_lone_ids && options.per_id) problems.attempt([&] { settle_repeated_ids(cohort, options.per_id); });
  if (is_ordered && timing.has_events())
    problems.attempt([&] {
      label_by_events(cohort, source.outcomes == nullptr ? table : *source.outcomes, options, times, notices);
    });
  times.note_assumptions(notices);
  if (options.periods.is_monitored() && !source.is_reference)
    problems.attempt([&] { read_days(cohort, options, notices, problems); });
  if (!options.cluster_column.empty()) {
    problems.attempt([&] { read_clusters(cohort, options.cluster_column); });
  } else {
    cluster_by_stay(cohort);
  }
  for (const auto& name : table.options().limit_columns)
    problems.attempt([&] { count_limits(cohort, name, source.outcomes, notices); });
  return cohort;
}

Rows keep_one_per_id(Cohort& cohort, const CohortOptions& options, std::span<const double> scores) {
  const bool is_timed = !cohort.timeline.empty();
  // A score that was high long before the event did not foresee it.
  const auto rank = [&](uint32_t i) {
    return std::pair{is_timed && cohort.has_outcome(i) ? cohort.outcome.truth.front()[i] : 0, scores[i]};
  };
  Rows kept;
  for (uint32_t i = 0; i < cohort.size(); ++i) {
    if (i == 0 || !same_id(cohort, i - 1, i)) {
      kept.push_back(i);
    } else if (options.per_id == PerId::last || (options.per_id == PerId::max && rank(i) > rank(kept.back()))) {
      kept.back() = i;
    }
  }
  cohort.keep(kept, std::string(kRepeatedRows));
  if (options.cluster_column.empty()) {
    cohort.cluster_of.clear();
    cohort.cluster_names.clear();
  }
  return kept;
}

bool share_ids(const Cohort& a, const Cohort& b) {
  if (a.id_column == nullptr) return false;
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const auto left = a.id_column->text(a.rows[i]);
    const auto right = b.id_column->text(b.rows[j]);
    if (left == right) return true;
    ++(id_before(left, right) ? i : j);
  }
  return false;
}

std::optional<Respelling> find_respelt_patient(const Cohort& a, const Cohort& b) {
  const auto ids_of = [](const Cohort& cohort) {
    std::vector<std::string_view> ids;
    for (const uint32_t row : cohort.id_column == nullptr ? Rows{} : cohort.rows)
      ids.push_back(cohort.id_column->text(row));
    return ids;
  };
  return find_respelling(ids_of(a), ids_of(b), loosely).or_else([&] {
    return find_respelling(a.cluster_names, b.cluster_names, loosely);
  });
}

bool share_clusters(const Cohort& a, const Cohort& b) {
  const std::unordered_set<std::string_view> names(a.cluster_names.begin(), a.cluster_names.end());
  return std::ranges::any_of(b.cluster_names, [&](auto name) { return names.contains(name); });
}

}  // namespace wardcheck
