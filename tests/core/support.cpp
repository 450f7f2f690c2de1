#include "support.h"

#include "table/csv.h"

namespace wardcheck::test {

const OutcomeKind& kind_of(Task task) {
  return *kind_named(std::array{"binary", "multiclass", "multilabel", "regression"}.at(static_cast<size_t>(task)));
}

Table csv(std::string_view text, ReadOptions options, std::string name) {
  CsvReader reader(std::move(name), std::move(options));
  reader.feed(text);
  return reader.finish();
}

Strings names_of(const Table& table) {
  Strings names;
  for (const Column& column : table.columns()) names.push_back(column.name());
  return names;
}

Strings texts_of(const Table& table, std::string_view column) {
  Strings texts;
  for (size_t row = 0; row < table.size(); ++row) texts.emplace_back(table.column(column, "").text(row));
  return texts;
}

Doubles numbers_of(const Table& table, std::string_view column) {
  const auto values = table.checked_numbers(table.column(column, ""), all_rows(table.size()));
  return {values.begin(), values.end()};
}

Cohort cohort_of(const Table& table, const CohortOptions& options, Strings score_columns) {
  Notices notices;
  return selected({.table = &table,
                   .targets = options.targets.empty() ? Strings{"y"} : options.targets,
                   .score_columns = std::move(score_columns)},
                  options, notices);
}

Cohort selected(const CohortSource& source, const CohortOptions& options, Notices& notices) {
  Problems problems;
  Cohort cohort = select_cohort(source, options, notices, problems);
  problems.raise_if_any();
  return cohort;
}

std::string refusal_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Refusal& refusal) {
    return concat("[", refusal.problems.front().setting, "] ", refusal.what());
  }
  return "not refused";
}

Strings codes_of(const Notices& notices) {
  Strings codes;
  for (const Notice& notice : notices) codes.push_back(notice.code);
  return codes;
}

Strings reasons_of(const Exclusions& exclusions) {
  Strings reasons;
  for (const Exclusion& exclusion : exclusions) reasons.push_back(concat(exclusion.n, ": ", exclusion.reason));
  return reasons;
}

bool Near::match(const double& actual) const {
  if (std::isnan(expected_)) return std::isnan(actual);
  return std::abs(actual - expected_) <= tolerance_ * std::max(1.0, std::abs(expected_));
}

std::string Near::describe() const { return concat("is within ", tolerance_, " of ", expected_); }

bool AllNear::match(const Doubles& actual) const {
  return std::ranges::equal(actual, expected_,
                            [&](double one, double expected) { return Near(expected, tolerance_).match(one); });
}

std::string AllNear::describe() const {
  return concat("is within ", tolerance_, " of ", Catch::Detail::stringify(expected_));
}

double next_uniform(Random& random) { return Random::open_unit_interval(random.next_bits()); }

Scored binary_scored(Doubles truth, Doubles scores, double threshold, bool probabilities) {
  return kind_of(Task::binary).scored({std::move(truth)}, {std::move(scores)}, {threshold}, probabilities);
}

Scored random_scored(Random& random, Task task, size_t rows, size_t levels) {
  const size_t labels = kind_of(task).has_several_outputs ? 3 : 1;
  Columns truth(labels, Doubles(rows));
  Columns scores(labels, Doubles(rows));
  for (size_t row = 0; row < rows; ++row) {
    double total = 0;
    for (Doubles& column : scores) {
      column[row] = (random.next_below(levels) + 0.5) / static_cast<double>(levels);
      total += column[row];
    }
    if (task == Task::multiclass) {
      double left = next_uniform(random);
      for (size_t label = 0; label < labels; ++label) {
        scores[label][row] /= total;
        truth[label][row] = left > 0 && left <= scores[label][row] ? 1 : 0;
        left -= scores[label][row];
      }
      continue;
    }
    for (size_t label = 0; label < labels; ++label) {
      const double chance = next_uniform(random);
      const double event = chance < 0.05 + (0.7 * scores[label][row]) ? 1 : 0;
      truth[label][row] = task == Task::regression ? (2 * scores[label][row]) + chance : event;
    }
  }
  const double threshold = task == Task::binary || task == Task::multilabel ? 0.3 : kMissing;
  return kind_of(task).scored(std::move(truth), std::move(scores), Doubles(labels, threshold));
}

}  // namespace wardcheck::test
