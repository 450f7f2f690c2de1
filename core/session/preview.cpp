#include "session/preview.h"

#include <unordered_set>

#include "models/columns/columns.h"
#include "models/onnx/facts.h"
#include "models/scorers.h"
#include "pasteur/adapter.h"
#include "session/analyses.h"
#include "study/finish.h"
#include "table/date.h"

namespace wardcheck {
namespace {

constexpr size_t kRowsShown = 6;
constexpr size_t kValuesShown = 50;
constexpr size_t kRowsGuessedFrom = 50'000;

Strings distinct_labels(const Table& table, const Column& column, size_t most) {
  const auto labels = table.distinct_labels(column, most, kRowsGuessedFrom);
  return {labels.begin(), labels.end()};
}

ColumnPreview describe_column(const Table& table, const Column& column) {
  if (!column.flaw().empty()) return {.name = column.name(), .type = ColumnType::unreadable, .rows_read = table.size()};
  const Numbers& numbers = table.numbers(column);
  const bool numeric = table.is_numeric(column);
  const bool fits_percent =
      numeric && std::ranges::none_of(numbers.values, [](double value) { return value < 0 || value > 100; }) &&
      std::ranges::any_of(numbers.values, [](double value) { return value > 1; });
  size_t missing = numeric ? column.size() - numbers.observed : 0;
  for (size_t row = 0; !numeric && row < column.size(); ++row) missing += column.text(row).empty() ? 1 : 0;
  Strings first;
  for (size_t row = 0; row < std::min(column.size(), kRowsShown); ++row) first.emplace_back(table.label(column, row));
  const bool dated = !numeric && std::ranges::any_of(first, [](const auto& cell) { return looks_like_date(cell); });
  const Strings values = distinct_labels(table, column, kValuesShown);
  // Where most cells are numbers, the rest are likely codes such as "<5" or "UNK".
  const bool stray = !numbers.unread.empty() && table.is_mostly_numeric(column);
  const ColumnType other_type = dated ? ColumnType::date : ColumnType::text;
  return {column.name(),
          numeric ? ColumnType::number : other_type,
          missing,
          first,
          values.size() > kValuesShown ? std::nullopt : std::optional(values),
          std::string(stray ? column.text(numbers.unread.front()) : ""),
          numeric && numbers.decimal_comma,
          fits_percent,
          column.size()};
}

// "patientID" and "Patient id" both give " patient id ".
std::string words_of(const std::string& name) {
  std::string words = " ";
  for (size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && name[i - 1] >= 'a' && name[i] >= 'A' && name[i] <= 'Z') words += ' ';
    words += is_letter(name[i]) ? fold(name.substr(i, 1)) : " ";
  }
  return words + " ";
}

// Each of `parts` is looked for among the words; a space ties it to a word's start or end.
bool mentions(const Column& column, std::initializer_list<std::string_view> parts) {
  const std::string words = words_of(column.name());
  return std::ranges::any_of(parts, [&](auto part) { return words.contains(part); });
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
  const auto two_valued = [&](const Column& column) { return distinct_labels(table, column, 2).size() == 2; };
  Strings found = proposer.take([](const Column& column) {
    return mentions(column, {" target ", " outcome ", " label ", " y ", " observed ", " actual "});
  });
  if (found.empty()) {
    found = proposer.take(
        [&](const Column& column) {
          return mentions(column, {" event", " died", " death", " dead", " mortality", " readmi", " malignan",
                                   " cancer", " sepsis", " deteriorat", " diagnos"}) &&
                 // A third value is likely a word for missing, which the user is then asked about.
                 (two_valued(column) || distinct_labels(table, column, 3).size() == 3);
        },
        1, true);
  }
  if (found.empty())
    found = proposer.take(
        [&](const Column& column) {
          return !mentions(column, {" sex", " gender", "male ", " type ", " kind "}) && two_valued(column);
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

void describe_rows(const Cohort& cohort, StudyOutline& outline) {
  outline.n = cohort.size();
  outline.classes = cohort.outcome.kind->count_classes(cohort.outcome);
  outline.exclusions = cohort.exclusions;
}

}  // namespace

void schedule_table_preview(const Table& table, Steps& steps, TableShape& shape) {
  const Reading& reading = table.reading();
  shape = {table.name(), table.size(), reading.format, reading.separator, reading.header_row, {}, reading.sheet};
  for (const Column& column : table.columns()) {
    steps.then("Reading the columns", 1, [&] { shape.columns.push_back(describe_column(table, column)); });
  }
}

Proposal propose_roles(const Workspace& workspace, const Settings& settings) {
  const auto cohort = settings.get<CohortOptions>();
  const auto columns = settings.get<ColumnOptions>();
  const Table& table = workspace.table(cohort.path);
  Strings taken = cohort.targets;
  append(taken, columns.score_columns);
  taken.push_back(cohort.id_column);
  Strings classes;
  for (const SettingValues& values : settings.models) {
    const auto model = values.get<ModelOptions>();
    const Contract contract = find_contract(workspace, model);
    append(taken, contract.feature_order);
    for (const TensorFacts& input : workspace.model(model.path).inputs) taken.push_back(input.name);
    if (contract.kind != nullptr && contract.kind->has_column_per_label) classes = contract.classes;
  }
  Proposer proposer(table, taken);
  Proposal proposal;
  const auto propose = [&](const char* path, const Strings& names, bool as_list) {
    if (names.empty()) return;
    auto& value = proposal.add(path, names);
    if (!as_list) value = names.front();
  };
  const auto names_an_id = [](const Column& column) {
    return mentions(column, {" id ", "patientid ", " mrn ", " patient ", " encounter ", " subject ", " record "});
  };
  if (cohort.id_column.empty()) {
    Strings ids =
        proposer.take([&](const Column& column) { return names_an_id(column) && share_distinct(column) == 1; });
    // A column whose IDs repeat is still proposed, so that the user is asked what to do about the repeats.
    if (ids.empty())
      ids = proposer.take([&](const Column& column) { return names_an_id(column) && share_distinct(column) > 0.1; });
    propose("input.sample_id_column", ids, false);
  }
  if (cohort.cluster_column.empty()) {
    propose("uncertainty.cluster_column", proposer.take([&](const Column& column) {
      if (!mentions(column, {" patient id ", "patientid ", " patient n", " mrn ", " subject id ", " person id "}))
        return false;
      const double distinct = share_distinct(column);
      return distinct > 0.05 && distinct < 1;
    }),
            false);
  }
  if (settings.models.empty() && columns.score_columns.empty() && columns.class_score_columns.empty()) {
    propose("input.prediction_column",
            proposer.take(
                [&](const Column& column) {
                  return mentions(column, {" pred ", "predict", " score ", " risk ", " prob ", " probabilit"}) &&
                         table.is_mostly_numeric(column);
                },
                5),
            true);
  }
  if (cohort.listed_are_events) return proposal;
  if (const Table* outcomes = outcomes_table(workspace, settings); outcomes != nullptr && cohort.targets.empty()) {
    Proposer of_outcomes(*outcomes, {cohort.outcomes_id});
    Strings found = propose_outcome(*outcomes, of_outcomes);
    // A list of events has one value in every row.
    if (found.empty())
      found =
          of_outcomes.take([&](const Column& column) { return distinct_labels(*outcomes, column, 1) == Strings{"1"}; });
    propose("input.target_column", found, true);
  } else if (cohort.targets.empty() && cohort.outcomes_path.empty() &&
             settings.get<BundleOptions>().labels_path.empty()) {
    const bool labels_are_columns =
        !classes.empty() && std::ranges::all_of(classes, [&](const auto& name) { return table.find(name) != nullptr; });
    propose("input.target_column", labels_are_columns ? classes : propose_outcome(table, proposer), true);
  }
  return proposal;
}

void schedule_outline(const Workspace& workspace, const Settings& settings, Steps& steps, StudyOutline& outline) {
  CheckedDraft checked = check_study(workspace, settings);
  const Draft& draft = checked.draft;
  for (const AnalysisKind& kind : analyses()) {
    if (kind.foresee) kind.foresee(draft, settings, checked.notices);
  }
  const auto of_model = [](const Model& model) { return ModelOutline{model.name, model.feeds, model.contract.file}; };
  outline = {.task = {std::string(draft.kind().name)},
             .task_source = draft.task_source,
             .labels = draft.current.outcome.labels,
             .models = collect(draft.models, of_model),
             .input_columns = draft.input_columns(),
             .notices = checked.notices};
  describe_rows(draft.current, outline);
  if (draft.can_be_stressed() && draft.options.per_id != PerId::max && draft.options.split_column.empty()) {
    for (const auto& slice : draft.subgroups.slices)
      make_grouping(draft.current, slice, draft.subgroups.slice_groups, outline.notices);
    return;
  }
  schedule_finish(std::move(checked.draft), steps, outline.notices,
                  [&outline](const auto& study) { describe_rows(study->current, outline); });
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
