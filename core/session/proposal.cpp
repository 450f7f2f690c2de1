#include "session/proposal.h"

#include <unordered_set>

#include "analyses/monitor/schedule.h"
#include "base/limits.h"
#include "cohort/join.h"
#include "models/columns/columns.h"

#include "models/scorers.h"
#include "pasteur/adapter.h"
#include "table/date.h"
#include "table/duration.h"
#include "table/naming.h"
#include "table/number.h"

namespace wardcheck {
namespace {

size_t count_labels(const Table& table, const Column& column, size_t most) {
  return table.distinct_labels(column, most, kRowsGuessedFrom).size();
}

double share_distinct(const Column& column) {
  std::unordered_set<std::string_view> seen;
  const size_t rows = std::min(column.size(), kRowsGuessedFrom);
  for (size_t row = 0; row < rows; ++row) seen.insert(column.text(row));
  return share(seen.size(), rows);
}

class Proposer {
 public:
  Proposer(const Table& table, Strings taken) : table_(&table), taken_(std::move(taken)) {}

  // The first free column that fits, which is then no longer free.
  template <typename Fits>
  Strings take(Fits fits, size_t most = 1, bool from_the_end = false) {
    Strings names;
    const auto& columns = table_->columns();
    for (size_t i = 0; i < columns.size() && names.size() < most; ++i) {
      const Column& column = columns[from_the_end ? columns.size() - 1 - i : i];
      if (!column.unnamed() && column.flaw().empty() && std::ranges::count(taken_, fold(column.name()), fold) == 0 &&
          fits(column))
        names.push_back(column.name());
    }
    append(taken_, names);
    return names;
  }

 private:
  const Table* table_;
  Strings taken_;
};

Strings propose_outcome(const Table& table, Proposer& proposer) {
  const auto is_recognised = [&](const Column& column) {
    return std::ranges::any_of(outcome_kinds(),
                               [&](const OutcomeKind* kind) { return kind->recognises(table, column); });
  };
  const auto two_valued = [&](const Column& column) { return count_labels(table, column, 2) == 2; };
  Strings found = proposer.take([](const Column& column) {
    // In "risk_5y" the y is for years.
    return mentions(column.name(), {" target ", " outcome ", " label ", " observed ", " actual "}) ||
           (mentions(column.name(), {" y "}) && !duration_in(column.name()));
  });
  if (found.empty()) found = proposer.take(is_recognised, 1, true);
  if (found.empty()) {
    found = proposer.take(
        [&](const Column& column) {
          return mentions(column.name(), {" event", " died", " death", " dead", " mortality", " readmi", " malignan",
                                          " cancer", " sepsis", " deteriorat", " diagnos"}) &&
                 // A third value is likely a word for missing, which the user is then asked about.
                 (two_valued(column) || count_labels(table, column, 3) == 3);
        },
        1, true);
  }
  if (found.empty())
    found = proposer.take(
        [&](const Column& column) {
          return !mentions(column.name(), {" sex", " gender", "male ", " type ", " kind "}) && two_valued(column);
        },
        1, true);
  return found;
}

// Null if the study has none, or it could not be read.
const Table* outcomes_table(const Workspace& workspace, const Settings& settings) {
  const auto reading = settings.get<ReadOptions>();
  const File* const file =
      workspace.find(sheet_key(settings.get<CohortOptions>().outcomes_file(reading), reading.outcomes_sheet));
  return file == nullptr ? nullptr : file->table.get();
}

bool names_an_id(const Column& column) {
  return mentions(column.name(),
                  {" id ", "patientid ", " mrn ", " patient ", " encounter ", " subject ", " record ", " csn "});
}

bool holds_scores(const Table& table, const Column& column) {
  const bool is_survival =
      mentions(column.name(), {" surv"}) && duration_in(column.name()) && count_labels(table, column, 3) > 3;
  return (is_survival ||
          mentions(column.name(), {" pred ", "predict", " score ", " risk ", " prob ", " probabilit"})) &&
         table.is_mostly_numeric(column);
}

// A number may be an ID that happens to read as a date, so its column's name must speak for it.
bool holds_times(const Table& table, const Column& column) {
  if (!column.flaw().empty() || mentions(column.name(), {"birth", " dob "})) return false;
  if (table.is_numeric(column))
    return mentions(column.name(), {"time ", "date ", " dttm ", " dt ", " at ", "stamp "}) && !column.blank();
  const auto first = table.distinct_labels(column, 2, kRowsGuessedFrom);
  return std::ranges::any_of(first, looks_like_date);
}

// Of the columns that fit, the one that `rank` puts highest.
template <typename Fits, typename Rank>
const Column* best_column(const Table& table, Fits fits, Rank rank) {
  const Column* best = nullptr;
  for (const Column& column : table.columns()) {
    if (!column.unnamed() && column.flaw().empty() && fits(column) && (best == nullptr || rank(column) > rank(*best)))
      best = &column;
  }
  return best;
}

// Where no name settles it, the time that varies most is likelier than that of an admission.
const Column* likely_time(const Table& table, std::initializer_list<std::string_view> words) {
  return best_column(
      table, [&](const Column& column) { return holds_times(table, column); },
      [&](const Column& column) { return std::pair{mentions(column.name(), words), share_distinct(column)}; });
}

// A stay's ID repeats in the log, is best found among the events too, and takes more values than a patient's.
const Column* likely_stay(const Table& log, const Table* events) {
  const auto is_shared = [&](const Column& column) {
    return events != nullptr &&
           std::ranges::count(collect(events->columns(), &Column::name), fold(column.name()), fold) > 0;
  };
  const auto is_named = [](const Column& column) {
    return names_an_id(column) || mentions(column.name(), {" visit", " stay", " admission", " episode", " spell"});
  };
  return best_column(
      log, [&](const Column& column) { return (is_named(column) || is_shared(column)) && !holds_times(log, column); },
      [&](const Column& column) {
        const double distinct = share_distinct(column);
        return std::tuple{distinct < 1, is_named(column), is_shared(column), distinct};
      });
}

struct LogColumns {
  const Column* stay;
  const Column* score_time;
  const Column* event_time;
};

LogColumns likely_log_columns(const Table& log, const Table* events) {
  return {likely_stay(log, events), likely_time(log, {" scor", " pred", " calc", " run "}),
          events == nullptr ? nullptr : likely_time(*events, {" event", " onset", " happen", " occur"})};
}

// Dates that cannot be read are left for the study's check to explain.
Strings likely_baseline(const Table& table, const PeriodOptions& periods) {
  Strings found;
  Notices unused;
  Problems().attempt([&] {
    std::vector<Date> dates = read_dates(table, table.column(periods.column(), ""), all_rows(table.size()), "", unused);
    std::erase(dates, 0);
    if (dates.empty()) return;
    const auto [first, last] = std::ranges::minmax(dates);
    found = {day_text(likely_baseline_end(day_of(first), day_of(last), periods.calendar()))};
  });
  return found;
}

Strings time_if_any(const Table* table, const Column* column) {
  if (column == nullptr) return {};
  const Column* const clock = clock_beside(*table, *column);
  return {clock == nullptr ? column->name() : concat(column->name(), "+", clock->name())};
}

// In a log, the time of an event is empty for most rows.
const Column* likely_own_event_time(const Table& log, const Column* score_time) {
  const auto share_empty = [&](const Column& column) {
    const size_t rows = std::min(column.size(), kRowsGuessedFrom);
    return share(std::ranges::count_if(all_rows(rows), [&](uint32_t row) { return means_missing(column.text(row)); }),
                 rows);
  };
  return best_column(
      log,
      [&](const Column& column) {
        return &column != score_time && holds_times(log, column) && share_empty(column) > 0.3;
      },
      share_empty);
}

Strings name_if_any(const Column* column) { return column == nullptr ? Strings{} : Strings{column->name()}; }

Proposal propose_columns(const Workspace& workspace, const Settings& settings) {
  const auto cohort = settings.get<CohortOptions>();
  const auto columns = settings.get<ColumnOptions>();
  const Table& table = workspace.table(cohort.path);
  Strings taken = cohort.targets;
  append(taken, columns.score_columns);
  taken.push_back(cohort.id_column);
  Strings classes;
  for (const ScorerKind* kind : scorer_kinds()) {
    if (kind->reads != nullptr) append(taken, kind->reads(settings, workspace).value_or(Strings{}));
  }
  for (const SettingValues& model : settings.models) {
    const Contract contract = find_contract(workspace, model.get<ModelOptions>());
    if (contract.kind != nullptr && contract.kind->has_column_per_label) classes = contract.classes;
  }
  Proposal proposal;
  const auto propose = [&](const char* path, const Strings& names, bool as_list) {
    if (names.empty()) return;
    auto& value = proposal.add(path, names);
    if (!as_list) value = names.front();
  };
  if (const auto periods = settings.get<PeriodOptions>(); periods.is_monitored() && !cohort.has_reference())
    propose("monitor.baseline_until", likely_baseline(table, periods), false);
  const auto timing = settings.get<TimeOptions>();
  const bool is_log = timing.is_timed() || !cohort.events_path.empty();
  if (is_log) {
    const Table* const events = cohort.events_path.empty() ? nullptr : outcomes_table(workspace, settings);
    const auto [stay, score_time, event_time] = likely_log_columns(table, events);
    propose("input.sample_id_column", name_if_any(stay), false);
    propose("input.score_time", time_if_any(&table, score_time), false);
    const bool may_hold_events = events == nullptr && cohort.targets.empty() && cohort.outcomes_path.empty();
    propose("input.event_time",
            may_hold_events ? time_if_any(&table, likely_own_event_time(table, score_time))
                            : time_if_any(events, event_time),
            false);
    append(taken, name_if_any(stay));
    append(taken, name_if_any(score_time));
  }
  Proposer proposer(table, taken);
  if (cohort.id_column.empty() && !is_log) {
    Strings ids =
        proposer.take([&](const Column& column) { return names_an_id(column) && share_distinct(column) == 1; });
    // A column whose IDs repeat is still proposed, so that the user is asked what to do about the repeats.
    if (ids.empty())
      ids = proposer.take([&](const Column& column) { return names_an_id(column) && share_distinct(column) > 0.1; });
    if (ids.empty())
      ids = proposer.take([&](const Column& column) {
        return mentions(column.name(), {" csn ", " encounter ", " visit", " stay"}) && names_an_id(column) &&
               count_labels(table, column, 20) > 20;
      });
    propose("input.sample_id_column", ids, false);
  }
  if (cohort.cluster_column.empty()) {
    propose("uncertainty.cluster_column", proposer.take([&](const Column& column) {
      if (!mentions(column.name(),
                    {" patient id ", "patientid ", " patient n", " mrn ", " subject id ", " person id "}))
        return false;
      const double distinct = share_distinct(column);
      return (distinct > 0.05 || (is_log && count_labels(table, column, 20) > 20)) && distinct < 1;
    }),
            false);
  }
  if (settings.models.empty() && columns.score_columns.empty() && columns.class_score_columns.empty()) {
    propose("input.prediction_column",
            proposer.take(
                [&](const Column& column) { return holds_scores(table, column) && !(is_log && names_an_id(column)); },
                limits::kModels),
            true);
  }
  if (cohort.listed_are_events || timing.has_events() || !cohort.events_path.empty() ||
      proposal.find("input.event_time") != nullptr)
    return proposal;
  if (const Table* outcomes = outcomes_table(workspace, settings); outcomes != nullptr && cohort.targets.empty()) {
    Proposer of_outcomes(*outcomes, {cohort.outcomes_id});
    Strings found = propose_outcome(*outcomes, of_outcomes);
    // A list of events has one value in every row.
    if (found.empty())
      found = of_outcomes.take([&](const Column& column) {
        return outcomes->distinct_labels(column, 1, kRowsGuessedFrom) == std::vector<std::string_view>{"1"};
      });
    propose("input.target_column", found, true);
  } else if (cohort.targets.empty() && cohort.outcomes_path.empty() &&
             settings.get<BundleOptions>().labels_path.empty()) {
    const bool labels_are_columns =
        !classes.empty() && std::ranges::all_of(classes, [&](const auto& name) { return table.find(name) != nullptr; });
    propose("input.target_column", labels_are_columns ? classes : propose_outcome(table, proposer), true);
  }
  return proposal;
}

// For the outcome column that the user chose, or else the one that is proposed.
void propose_companions(const Workspace& workspace, const Settings& settings, const OutcomeKind& kind,
                        Proposal& proposal) {
  const auto cohort = settings.get<CohortOptions>();
  const OutcomeKind* const chosen = kind_named(settings.get<TaskOptions>().task);
  if ((chosen != nullptr && chosen != &kind) || settings.get<TimeOptions>().is_timed() ||
      (settings.get<PeriodOptions>().is_monitored() && !kind.objection_to(Use::monitoring).empty()))
    return;
  const auto* const proposed = proposal.find("input.target_column");
  const Strings& targets = proposed == nullptr ? cohort.targets : std::get<Strings>(*proposed);
  const Table* const outcomes = outcomes_table(workspace, settings);
  const Table& table = outcomes == nullptr ? workspace.table(cohort.path) : *outcomes;
  const Column* const outcome = targets.size() == 1 ? table.find(targets.front()) : nullptr;
  if (outcome == nullptr) return;
  const Named<std::string> likely = kind.propose(table, *outcome, settings);
  for (const auto& [path, value] : likely) proposal.add(path, value);
  const auto* const scores = proposal.find("input.prediction_column");
  const auto names_survival = [](const std::string& name) {
    return mentions(name, {" surv"}) && !mentions(name, {" risk "});
  };
  if (!likely.empty() && scores != nullptr && std::ranges::all_of(std::get<Strings>(*scores), names_survival))
    proposal.add("input.score_is", name_of(ScoreMeaning::survival));
}

}  // namespace

Proposal propose_roles(const Workspace& workspace, const Settings& settings) {
  Proposal proposal = propose_columns(workspace, settings);
  for (const OutcomeKind* kind : outcome_kinds()) propose_companions(workspace, settings, *kind, proposal);
  return proposal;
}

bool seems_log_with_events(const Workspace& workspace, const Settings& settings) {
  constexpr double kMostDistinctStays = 0.9;
  const Table& log = workspace.table(settings.get<CohortOptions>().path);
  const Table* const events = outcomes_table(workspace, settings);
  const auto [stay, score_time, event_time] = likely_log_columns(log, events);
  if (stay == nullptr || score_time == nullptr || event_time == nullptr || share_distinct(*stay) > kMostDistinctStays)
    return false;
  // A table that has all the log's columns, or scores of its own, is more likely another log.
  const Strings names = collect(events->columns(), &Column::name);
  const auto is_in_both = [&](const Column& column) { return includes(names, column.name()); };
  const auto is_score = [&](const Column& column) { return holds_scores(*events, column); };
  return !std::ranges::all_of(log.columns(), is_in_both) && std::ranges::none_of(events->columns(), is_score);
}

std::vector<EventKinds> event_kinds_of(const Workspace& workspace, const Settings& settings) {
  const Table* const outcomes = outcomes_table(workspace, settings);
  if (outcomes == nullptr) return {};
  const auto cohort = settings.get<CohortOptions>();
  Strings roles = cohort.targets.empty() ? Strings{std::string(kUsualTarget)} : cohort.targets;
  // A column of kinds is often the only one that could be proposed as the outcome.
  std::erase_if(roles, [&](const std::string& name) {
    return outcomes->find(name) != nullptr && names_kinds(*outcomes, *outcomes->find(name));
  });
  append(roles, Strings{cohort.outcomes_id, cohort.id_column, std::string(kUsualId)});
  return find_event_kinds(*outcomes, roles);
}

}  // namespace wardcheck
