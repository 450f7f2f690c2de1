// What several test files share. JSON stays out of this header, because it is slow to compile.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers.hpp>
#include <functional>

#include "cohort/cohort.h"
#include "outcomes/kinds.h"
#include "uncertainty/random.h"

namespace wardcheck::test {

// The core never asks which kind of outcome it has, but a test's slow twin must.
enum class Task : uint8_t { binary, multiclass, multilabel, regression };
constexpr std::array kTasks{Task::binary, Task::multiclass, Task::multilabel, Task::regression};
const OutcomeKind& kind_of(Task task);

Table csv(std::string_view text, ReadOptions options = {}, std::string name = "cohort.csv");

Strings names_of(const Table& table);
Strings texts_of(const Table& table, std::string_view column);

// Refuses as a study that used every row would.
Doubles numbers_of(const Table& table, std::string_view column);

// The outcome is the column "y". `table` must outlive the result.
Cohort cohort_of(const Table& table, const CohortOptions& options = {}, Strings score_columns = {});

Cohort selected(const CohortSource& source, const CohortOptions& options, Notices& notices);

// "[setting] message", or "not refused".
std::string refusal_of(const std::function<void()>& work);
#define REFUSAL(...) ::wardcheck::test::refusal_of([&] { static_cast<void>(__VA_ARGS__); })

Strings codes_of(const Notices& notices);

// "2: reason" for each.
Strings reasons_of(const Exclusions& exclusions);

// Matches within `tolerance`, which is relative for values above 1. kMissing matches only kMissing.
class Near : public Catch::Matchers::MatcherBase<double> {
 public:
  explicit Near(double expected, double tolerance = 1e-12) : expected_(expected), tolerance_(tolerance) {}
  [[nodiscard]] bool match(const double& actual) const override;
  [[nodiscard]] std::string describe() const override;

 private:
  double expected_;
  double tolerance_;
};

class AllNear : public Catch::Matchers::MatcherBase<Doubles> {
 public:
  explicit AllNear(Doubles expected, double tolerance = 1e-12)
      : expected_(std::move(expected)), tolerance_(tolerance) {}
  [[nodiscard]] bool match(const Doubles& actual) const override;
  [[nodiscard]] std::string describe() const override;

 private:
  Doubles expected_;
  double tolerance_;
};

double next_uniform(Random& random);

Scored binary_scored(Doubles truth, Doubles scores, double threshold = 0.5, bool probabilities = true);

// Scores that tell something of the outcome, on a grid of `levels` values so that they tie. Several outputs means 3.
Scored random_scored(Random& random, Task task, size_t rows, size_t levels = 1000);

}  // namespace wardcheck::test
