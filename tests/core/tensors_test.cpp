#include <cstring>

#include "models/onnx/tensors.h"
#include "models/score_columns.h"
#include "models/scorers.h"
#include "models/scoring.h"
#include "support.h"

namespace wardcheck::test {
namespace {

// A model of one input "X" that takes `columns`, over all rows of a table.
struct Rig {
  Rig(std::string_view text, std::string type, Strings columns, double fixed_rows = kMissing)
      : table(csv(text)),
        facts{.inputs = {{"X", type, Doubles{fixed_rows, kMissing}}}, .outputs = {{"p", "float32"}}},
        model(onnx_model(facts, {}, {.name = "m"}, "")),
        variant{.name = "clean",
                .table = &table,
                .id_column = table.find("id"),
                .rows = std::make_shared<Rows>(all_rows(table.size()))} {
    model.kind = &kind_of(Task::binary);
    model.feeds = {{"X", std::move(type), std::move(columns)}};
    model.outputs = {{1}};
  }

  Tensor tensor(size_t begin = 0) {
    std::vector<Tensor> tensors;
    fill_tensors(model, facts, variant, nullptr, begin, variant.size() - begin, tensors, notices);
    return tensors.at(0);
  }

  Columns answer(Task task, const Doubles& values) {
    model.kind = &kind_of(task);
    Columns scores(model.outputs.output_of.size(), Doubles(variant.size()));
    read_answer(model, variant, 0, values, variant.size(), scores);
    return scores;
  }

  Columns scores(Task task, const Strings& columns, double scale = 1) {
    model.kind = &kind_of(task);
    return read_score_columns(model, columns, variant, scale, notices);
  }

  Table table;
  ModelFacts facts;
  Model model;
  Variant variant;
  Notices notices;
};

template <typename Number>
Doubles values_of(const Tensor& tensor) {
  std::vector<Number> numbers(tensor.bytes.size() / sizeof(Number));
  std::memcpy(numbers.data(), tensor.bytes.data(), tensor.bytes.size());
  return {numbers.begin(), numbers.end()};
}

// Answers each batch with its own input.
void echo(const Stage& stage) {
  for (const Job& job : stage.jobs) job.accept(values_of<double>(std::get<Batch>(job.order()).tensors.at(0)));
}

constexpr std::string_view kTwo = "id,age,bmi,ward\na,70,0.1,ICU\nb,50,,\n";

}  // namespace

TEST_CASE("A tensor holds the variant's rows, row by row, in the input's type", "[tensors]") {
  Rig rig(kTwo, "float64", {"bmi", "age"});
  CHECK_THAT(values_of<double>(rig.tensor()), AllNear({0.1, 70, kMissing, 50}, 0));
  rig.variant.rows = std::make_shared<Rows>(Rows{1, 0});
  rig.model.feeds[0].type = "float32";
  CHECK(values_of<float>(rig.tensor(1)) == Doubles{0.1F, 70});
  CHECK(values_of<int64_t>(Rig(kTwo, "int64", {"age"}).tensor()) == Doubles{70, 50});
  CHECK(values_of<int32_t>(Rig("x\n-3\n1e12\n", "int32", {"x"}).tensor()) == Doubles{-3, 2147483647});
  CHECK(values_of<int8_t>(Rig("x\nTRUE\n0\n", "bool", {"x"}).tensor()) == Doubles{1, 0});
  CHECK(Rig(kTwo, "string", {"ward", "id"}).tensor().texts == Strings{"ICU", "a", "", "b"});
}

TEST_CASE("A missing number is sent as the fill value, else the sentinel, else NaN", "[tensors]") {
  const ModelFacts facts{.outputs = {{"p", "float32"}}};
  CHECK(onnx_model(facts, {.absent_sentinel = -1}, {.null_fill = 0}, "").fill == 0);
  CHECK(onnx_model(facts, {.absent_sentinel = -1}, {}, "").fill == -1);
  Rig rig(kTwo, "float64", {"bmi"});
  rig.facts.inputs.front().columns = {{MissingFate::routing_lost}};
  rig.model.fill = -1;
  CHECK(values_of<double>(rig.tensor()) == Doubles{0.1, -1});
  CHECK(rig.notices.empty());
  rig.model.fill = kMissing;
  CHECK_THAT(values_of<double>(rig.tensor()), AllNear({0.1, kMissing}));
  CHECK(codes_of(rig.notices) == Strings{"nan_reached_trees"});
}

TEST_CASE("A whole-number input refuses fractions and missing values", "[tensors]") {
  Rig rig(kTwo, "int64", {"bmi"});
  CHECK(REFUSAL(check_inputs(rig.model, rig.model.feeds, rig.table, Rows{0, 1}, rig.notices)) ==
        "[features] m takes \"bmi\" as a whole number, but cohort.csv has 0.1 at line 2. Check that it is the right "
        "column, in the right unit.");
  CHECK(REFUSAL(rig.tensor(1)) ==
        "[null_fill] m takes \"bmi\" as a whole number, which cannot be NaN, and it is missing for cohort.csv, line 3 "
        "(ID \"b\"). "
        "Set a fill value (--null-fill), or absent_sentinel in the contract.");
  Variant blackout = whole_table(rig.table);
  blackout.altered = {"bmi"};
  CHECK(rig.model.scorer->unscorable(rig.model, blackout) == Rows{0, 1});
}

TEST_CASE("Inputs with percent signs or no values raise notices, and words are refused", "[tensors]") {
  Rig rig("spo2,lactate,ward\n97%,NA,ICU\n", "float32", {"spo2", "lactate"});
  check_inputs(rig.model, rig.model.feeds, rig.table, Rows{0}, rig.notices);
  CHECK(codes_of(rig.notices) == Strings{"percent_read_as_fraction", "input_always_missing"});
  rig.model.feeds[0].columns = {"ward"};
  CHECK(REFUSAL(check_inputs(rig.model, rig.model.feeds, rig.table, Rows{0}, rig.notices))
            .contains("has \"ICU\" (1 time)"));
}

TEST_CASE("An input that already holds the contract's sentinel raises a notice", "[tensors]") {
  Rig rig("bmi\n21\n-999\n", "float32", {"bmi"});
  rig.model.contract.absent_sentinel = -999;
  check_inputs(rig.model, rig.model.feeds, rig.table, Rows{0}, rig.notices);
  CHECK(rig.notices.empty());
  check_inputs(rig.model, rig.model.feeds, rig.table, Rows{0, 1}, rig.notices);
  CHECK(codes_of(rig.notices) == Strings{"sentinel_in_input"});
}

TEST_CASE("A variant changes or blacks out only its own columns", "[tensors]") {
  Rig rig(kTwo, "float64", {"age", "bmi"});
  rig.variant.altered = {"age"};
  CHECK_THAT(values_of<double>(rig.tensor()), AllNear({kMissing, 0.1, kMissing, kMissing}));
  rig.variant.alter = [](double value, size_t position) { return value + 1 + static_cast<double>(position); };
  CHECK_THAT(values_of<double>(rig.tensor(1)), AllNear({52, kMissing}));
}

TEST_CASE("A path is straight in measurements, and takes the nearer end of whole numbers and words", "[tensors]") {
  Rig rig("age,ward\n70,ICU\n50,ED\n", "float64", {"age"});
  rig.variant.rows = std::make_shared<Rows>(Rows{0, 0});
  rig.variant.far_rows = {1, 1};
  rig.variant.t = {0.25, 0.75};
  CHECK(values_of<double>(rig.tensor()) == Doubles{65, 55});
  rig.model.feeds[0].type = "int64";
  CHECK(values_of<int64_t>(rig.tensor()) == Doubles{70, 50});
  rig.model.feeds[0] = {"X", "string", {"ward"}};
  CHECK(rig.tensor().texts == Strings{"ICU", "ED"});
}

TEST_CASE("Each label's score is picked out of the answer", "[tensors]") {
  Rig rig(kTwo, "float32", {"age"});
  CHECK(rig.answer(Task::binary, {0.75, 0.25, 0.5, 0.5}) == Columns{{0.25, 0.5}});
  CHECK(rig.answer(Task::binary, {1 + 1e-6, -1e-6}) == Columns{{1, 0}});
  rig.model.outputs.output_of = {0};
  CHECK(rig.answer(Task::regression, {-7, 120}) == Columns{{-7, 120}});
  rig.model.outputs.lone_output_is_negative = true;
  CHECK(rig.answer(Task::binary, {0.25, 1}) == Columns{{0.75, 0}});
  rig.model.outputs.output_of = {2, 0, 1};
  CHECK(rig.answer(Task::multiclass, {0.1, 0.2, 0.7, 0.6, 0.3, 0.1}) == Columns{{0.7, 0.1}, {0.1, 0.6}, {0.2, 0.3}});
  rig.model.outputs.output_of = {1, 0};
  CHECK(rig.answer(Task::multilabel, {0.9, 0.1, 0.8, 0.2, 0.7, 0.3, 0.6, 0.4}) == Columns{{0.2, 0.4}, {0.1, 0.3}});
}

TEST_CASE("An answer that is no probability is refused with the likely cause", "[tensors]") {
  Rig rig(kTwo, "float32", {"age"});
  CHECK(REFUSAL(rig.answer(Task::binary, {0.5, kMissing})) ==
        "[null_fill] m answered NaN for cohort.csv, line 3 (ID \"b\"). Most models do so when an input is missing. Set "
        "a fill value "
        "(--null-fill) or absent_sentinel in the contract, or export the model with an imputer in its pipeline.");
  CHECK(REFUSAL(rig.answer(Task::binary, {-2e-5, 0.5}))
            .starts_with("[input.task_type] m answered -2e-05 for cohort.csv, line 2 (ID \"a\"), which is no "
                         "probability. It likely gives logits"));
  CHECK(REFUSAL(rig.answer(Task::binary, {0.5, 0.5, 0.5, 0.502})) ==
        "[input.task_type] m's class probabilities sum to 1.002, not 1, for cohort.csv, line 3 (ID \"b\"). It may lack "
        "a final softmax, or be a multilabel model.");
  CHECK(REFUSAL(rig.answer(Task::binary, Doubles(6, 1.0 / 3)))
            .starts_with("[input.task_type] m gives 3 scores for each patient, but this binary study needs 1 or 2."));
  CHECK(REFUSAL(rig.answer(Task::binary, {0.5})) ==
        "[] m gave 1 value for 2 rows. Wardcheck needs the same number for each row.");
}

TEST_CASE("A score column outside 0 to 1 only ranks, unless it is scaled", "[tensors]") {
  Rig rig("p\n25\n100\n", "float32", {});
  const Columns scaled = rig.scores(Task::binary, {"p"}, 100);
  CHECK(scaled == Columns{{0.25, 1}});
  CHECK(are_probabilities(scaled));
  CHECK(rig.notices.empty());
  const Columns points = rig.scores(Task::binary, {"p"});
  CHECK(points == Columns{{25, 100}});
  CHECK_FALSE(are_probabilities(points));
  CHECK(codes_of(rig.notices) == Strings{"ranking_score"});
}

TEST_CASE("Class columns may be rounded, but must be probabilities that sum to 1", "[tensors]") {
  Rig rig("a,b,c,d,e\n0.33,0.33,0.33,0.32,33\n", "float32", {});
  rig.model.outputs.output_of = {0, 1, 2};
  CHECK(rig.scores(Task::multiclass, {"a", "b", "c"}) == Columns{{0.33}, {0.33}, {0.33}});
  CHECK(REFUSAL(rig.scores(Task::multiclass, {"a", "b", "d"})) ==
        "[input.prediction_columns] cohort.csv, line 2 has class probabilities that sum to 0.98, not 1. Check that "
        "there is a column for every class, and that they are given as one model's (--prediction-columns).");
  CHECK(REFUSAL(rig.scores(Task::multiclass, {"a", "b", "e"}))
            .starts_with("[input.score_scale] cohort.csv, line 2 has 33 in column \"e\""));
}

TEST_CASE("Batches come back as each pass's scores, and an untouched model is not asked", "[scoring]") {
  constexpr size_t kRows = 1300;
  std::string text = "p,other\n";
  Doubles expected;
  for (size_t row = 0; row < kRows; ++row) text += concat(expected.emplace_back(share(row, 2048)), ",1\n");
  Rig rig(text, "float64", {"p"}, 1);
  Variant elsewhere = rig.variant;
  elsewhere.altered = {"other"};
  std::vector<ScoresByModel> results;
  const auto keep = [&](ScoresByModel scores) { results.push_back(std::move(scores)); };
  const std::vector models{rig.model};
  const Stage stage = score_passes(models, {{elsewhere, keep}, {rig.variant, keep}, {elsewhere, keep}}, rig.notices);
  REQUIRE(stage.jobs.size() > 1);
  echo(stage);
  REQUIRE(results.size() == 3);
  CHECK(results[0].at(0).empty());
  CHECK(results[1].at(0) == Columns{expected});
  CHECK(results[2].at(0).empty());
}

TEST_CASE("Passes that share a batch each get their own scores, in order", "[scoring]") {
  constexpr size_t kRows = 700;
  constexpr size_t kPasses = 40;
  std::string text = "p\n";
  for (size_t row = 0; row < kRows; ++row) text += concat(share(row, 2048), "\n");
  Rig rig(text, "float64", {"p"});
  std::vector<Pass> passes;
  size_t finished = 0;
  for (size_t pass = 0; pass < kPasses; ++pass) {
    Variant shifted = rig.variant;
    shifted.altered = {"p"};
    shifted.alter = [pass](double value, size_t) { return value + share(pass, 128); };
    Doubles expected;
    for (size_t row = 0; row < kRows; ++row) expected.push_back(share(row + (16 * pass), 2048));
    passes.push_back({shifted, [&finished, pass, expected](const ScoresByModel& scores) {
                        CHECK(finished++ == pass);
                        CHECK(scores == ScoresByModel(2, {expected}));
                      }});
  }
  const std::vector models(2, rig.model);
  const Stage stage = score_passes(models, passes, rig.notices);
  REQUIRE(stage.jobs.size() < kPasses);
  echo(stage);
  CHECK(finished == kPasses);
}

TEST_CASE("Supplied predictions are found by variant and ID", "[scoring]") {
  Rig rig(kTwo, "float32", {});
  const auto look_up = [&](std::string_view rows) {
    Workspace workspace;
    workspace.files["scores.csv"].table =
        std::make_shared<Table>(csv(concat("variant_name,source_row_id,p\n", rows), {}, "scores.csv"));
    std::vector<Model> models = gather_models(workspace, {{{{"bundle.predictions", Strings{"scores.csv"}}}}});
    models.front().kind = rig.model.kind;
    models.front().outputs = rig.model.outputs;
    Columns found;
    score_passes(models, {{rig.variant, [&](ScoresByModel scores) { found = std::move(scores.at(0)); }}}, rig.notices);
    return found;
  };
  CHECK(look_up("clean,b,0.2\njitter,a,0.9\nclean,a,0.1\n") == Columns{{0.1, 0.2}});
  CHECK(REFUSAL(look_up("clean,a,0.1\n")) ==
        "[] scores.csv is missing the row for \"b\" of variant clean. Score every row of the bundle.");
  CHECK(REFUSAL(look_up("clean,a,0.1\nclean,a,0.1\n")) ==
        "[] scores.csv, line 3 repeats \"a\" of variant clean. Keep one row for each.");
}

}  // namespace wardcheck::test
