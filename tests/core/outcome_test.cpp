#include "outcomes/outcome.h"

#include "support.h"

namespace wardcheck::test {
namespace {

struct Stated {
  Strings targets;
  std::string task;
  Strings class_labels;
  Strings class_score_columns;
};

struct Read : Outcome {
  Strings notices;
  [[nodiscard]] Rows class_of() const { return kind->strata(truth); }
};

Read read_table(std::string_view text, const Stated& settings, TaskHints hints = {}) {
  const Table table = csv(text, {.separator = "semicolon"});
  const Cohort cohort = cohort_of(table, {.targets = settings.targets});
  Notices notices;
  hints.given = kind_named(settings.task);
  hints.classes.given = settings.class_labels;
  hints.classes.score_columns = settings.class_score_columns;
  const auto [kind, source, labels] = choose_task(cohort.outcome_columns(), hints, notices);
  return {kind->read(cohort.outcome_columns(), labels, {}, notices), codes_of(notices)};
}

Read read(const Strings& cells, const Stated& settings = {}, const TaskHints& hints = {}) {
  return read_table("y\n" + join(cells, "\n"), settings, hints);
}

}  // namespace

TEST_CASE("Every spelling of a class is one class", "[outcome]") {
  const Read outcome = read({"1", "1.0", "TRUE", "Yes", "yes ", "1,0", "0", "-0.0", "False", "NO"});
  CHECK(outcome.kind->name == "binary");
  CHECK(outcome.truth == Columns{{1, 1, 1, 1, 1, 1, 0, 0, 0, 0}});
  CHECK(outcome.notices == Strings{"task_inferred"});
  CHECK(read({"Y", "n"}).truth == Columns{{1, 0}});
  CHECK(read({"Positive", "negative"}).labels == Strings{"negative", "Positive"});
}

TEST_CASE("A cohort with one class is still binary", "[outcome]") {
  CHECK(read({"0", "0"}).truth == Columns{{0, 0}});
  CHECK(read({"1", "1"}).truth == Columns{{1, 1}});
}

TEST_CASE("The positive class comes from the settings or the model, and is never guessed", "[outcome]") {
  CHECK(REFUSAL(read({"died", "survived"})) ==
        "[input.class_labels] cohort.csv, column \"y\" has \"died\", \"survived\", and it is unclear which class is "
        "positive. If it is the outcome column (--target), give the classes (--class-labels): negative first, then "
        "positive.");
  CHECK(REFUSAL(read({"1", "2"})).starts_with("[input.class_labels]"));
  CHECK(read({"died", "survived"}, {.class_labels = {"Survived", "Died"}}).truth == Columns{{1, 0}});
  CHECK(read({"1", "0"}, {.class_labels = {"1", "0"}}).truth == Columns{{0, 1}});
  const Read assumed =
      read({"died", "survived"}, {.task = "binary"}, {.classes = {.of_models = {{"died", "survived"}}}});
  CHECK(assumed.truth == Columns{{0, 1}});
  CHECK(assumed.notices == Strings{"positive_class_assumed"});
}

TEST_CASE("A refusal counts all the outcome's values", "[outcome]") {
  CHECK(REFUSAL(read({"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n"}))
            .contains("\"h\" and 6 more,"));
}

TEST_CASE("A stray code in a 0/1 outcome is refused, not taken for a measurement", "[outcome]") {
  CHECK(REFUSAL(read({"0", "1", "9"})) ==
        "[input.target_column] cohort.csv, column \"y\" has the values \"0\", \"1\", \"9\", so the task is unclear. "
        "Check that it is the outcome column (--target). If "
        "there should be "
        "two classes, correct the others or list them as missing (--missing-outcome); else set the task (--task). "
        "Multiclass needs a score for each class. If it says how follow-up ended, give the follow-up (--time).");
  CHECK(REFUSAL(read({"0", "1", "9"}, {.task = "binary"})) ==
        "[input.class_labels] cohort.csv, line 4 has the outcome \"9\" in column \"y\", which is none of the classes "
        "\"0\", \"1\". "
        "Correct it, or change the classes (--class-labels) or the task (--task).");
}

TEST_CASE("Measurements are a regression", "[outcome]") {
  const Read outcome = read({"1,5", "2,25", "7"});
  CHECK(outcome.kind->name == "regression");
  CHECK(outcome.truth == Columns{{1.5, 2.25, 7}});
  CHECK(outcome.class_of().empty());
  CHECK(read({"1", "2", "7"}, {}, {.predicts_values = true}).kind->name == "regression");
  CHECK(REFUSAL(read({"1.5", ">30"}, {.task = "regression"})).contains("has \">30\" (1 time), first at line 3"));
}

TEST_CASE("Classes take their order from the settings, the model, the score columns or their numbers", "[outcome]") {
  const Strings cells{"low", "high", "mid"};
  const Read given = read(cells, {.class_labels = {"low", "mid", "high", "unseen"}});
  CHECK(given.truth == Columns{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}, {0, 0, 0}});
  CHECK(given.class_of() == Rows{0, 2, 1});
  CHECK(read(cells, {.task = "multiclass"}, {.classes = {.of_models = {{"mid", "low", "high"}}}}).class_of() ==
        Rows{1, 2, 0});
  CHECK(read(cells, {.class_score_columns = {"p_high", "p_mid", "P_LOW"}}).class_of() == Rows{2, 0, 1});
  const Read numbered = read({"2", "0"}, {.task = "multiclass", .class_score_columns = {"a", "b", "c"}});
  CHECK(numbered.class_of() == Rows{2, 0});
  CHECK(numbered.notices == Strings{"class_order_assumed"});
  CHECK(REFUSAL(read(cells, {.class_score_columns = {"a", "b", "c"}})) ==
        "[input.class_labels] cohort.csv, column \"y\" has the classes \"high\", \"low\", \"mid\". Give the classes "
        "(--class-labels) in the order of the scores.");
}

TEST_CASE("A list of classes must fit the task and name each once", "[outcome]") {
  CHECK(REFUSAL(read({"1"}, {.class_labels = {"1", "yes"}})) ==
        "[input.class_labels] The classes (--class-labels) list \"yes\" twice.");
  CHECK(REFUSAL(read({"1"}, {.task = "binary", .class_labels = {"1"}})) ==
        "[input.class_labels] A binary task needs two classes (--class-labels), not 1.");
}

TEST_CASE("Several outcome columns are multilabel", "[outcome]") {
  const Read outcome = read_table("aki;sepsis\n1;no\n1;yes\n0;no\n", {.targets = {"sepsis", "aki"}});
  CHECK(outcome.kind->name == "multilabel");
  CHECK(outcome.labels == Strings{"sepsis", "aki"});
  CHECK(outcome.truth == Columns{{0, 1, 0}, {1, 1, 0}});
  CHECK(REFUSAL(read({"1"}, {.task = "multilabel"})).starts_with("[input.target_column]"));
}

}  // namespace wardcheck::test
