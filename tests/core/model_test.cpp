#include "fixtures.h"
#include "models/onnx/inputs.h"
#include "models/scorers.h"
#include "support.h"

namespace wardcheck::test {
namespace {

TensorFacts tensor(std::string name, double width, Strings classes = {}) {
  return {std::move(name), "float32", Doubles{kMissing, width}, std::move(classes)};
}

struct Bound {
  Strings columns;
  Strings notices;
};

Bound bound(std::vector<TensorFacts> inputs, std::string_view header, Strings features = {}, Contract contract = {},
            const Strings& spare = {}) {
  const ModelFacts facts{"m.onnx", std::move(inputs), {tensor("p", 1)}};
  Model model = onnx_model(facts, std::move(contract), {.path = "m.onnx", .features = std::move(features)}, "");
  Notices notices;
  const Table table = csv(concat(header, "\n", join(Strings(split(header, ',').size(), "1"), ",")));
  model.feeds = match_inputs(model, facts, {{{.table = &table}}, {"id", "y"}, spare}, notices);
  return {model.input_columns(), codes_of(notices)};
}

struct Given {
  Strings class_labels;
  std::optional<double> threshold;
};

// Gives the codes of the notices.
Strings fit(Model& model, Task task, const Strings& labels, const Given& settings) {
  const Table table = csv("x\n1\n");
  const Cohorts cohorts{{{.table = &table, .rows = std::make_shared<Rows>(all_rows(1))}}};
  const Outcome outcome{&kind_of(task), labels, Columns(kind_of(task).output_names(labels).size())};
  Notices notices;
  fit_model(model, cohorts, outcome, settings.class_labels.empty() ? LabelOrder::not_at_all : LabelOrder::by_name,
            settings.threshold, notices);
  return codes_of(notices);
}

// The model's scorer must not be used, since the facts are gone.
Model with_outputs(Strings classes, Task task, const Strings& labels, Contract contract = {}, ModelOptions own = {},
                   const Given& settings = {}) {
  const ModelFacts facts{"m.onnx", {tensor("X", 1)}, {tensor("p", kMissing, std::move(classes))}};
  own.path = "m.onnx";
  Model model = onnx_model(facts, std::move(contract), std::move(own), "");
  fit(model, task, labels, settings);
  return model;
}

ModelFacts facts_of(std::string_view inputs, std::string_view nodes = "", std::string_view producer = "skl2onnx") {
  const auto graph =
      Fixture::parse(concat(R"({"producer": ")", producer, R"(", "inputs": [)", inputs,
                            R"(], "outputs": [{"name": "p", "type": "float32"}], "nodes": [)", nodes, "]}"));
  return read_model_facts("m.onnx", graph.json());
}

// Each node is "Operator input+input output".
Strings lost_routing(const Strings& nodes, bool routes = false, std::string_view producer = "skl2onnx") {
  Strings written;
  for (const auto& node : nodes) {
    const Strings words = split(node, ' ');
    written.push_back(concat(R"({"operator": ")", words[0], R"(", "inputs": [)", quoted_list(split(words[1], '+')),
                             R"(], "outputs": [")", words[2], R"("], "routes_missing": )",
                             routes ? "true}" : "false}"));
  }
  Strings lost;
  const ModelFacts facts =
      facts_of(R"({"name": "a", "type": "float32"}, {"name": "b", "type": "float32"})", join(written, ","), producer);
  for (const TensorFacts& input : facts.inputs) {
    if (input.fate_of(0).missing == MissingFate::routing_lost) lost.push_back(input.name);
  }
  return lost;
}

}  // namespace

TEST_CASE("One tensor takes the listed columns, else the contract's, else the file's with a notice", "[model]") {
  const std::vector inputs{tensor("X", 2)};
  const Contract contract{.feature_order = {"BMI", "age"}};
  CHECK(bound(inputs, "id,age,y,bmi,x", {"x", "age"}, contract).columns == Strings{"x", "age"});
  const Bound by_contract = bound(inputs, "id,age,y,bmi,x", {}, contract);
  CHECK(by_contract.columns == Strings{"bmi", "age"});
  CHECK(by_contract.notices.empty());
  const Bound by_order = bound(inputs, ",id,age,y,bmi");
  CHECK(by_order.columns == Strings{"age", "bmi"});
  CHECK(by_order.notices == Strings{"feature_order_assumed"});
}

TEST_CASE("A subgroup column is an input only if the count needs it", "[model]") {
  CHECK(bound({tensor("X", 2)}, "id,y,age,site,bmi", {}, {}, {"site"}).columns == Strings{"age", "bmi"});
  CHECK(bound({tensor("X", 3)}, "id,y,age,site,bmi", {}, {}, {"site"}).columns == Strings{"age", "site", "bmi"});
}

TEST_CASE("Columns that do not fit the tensor are refused with both counts", "[model]") {
  const std::vector inputs{tensor("X", 2)};
  CHECK(REFUSAL(bound(inputs, "id,y,a,b,c")) ==
        "[features] m takes 2 inputs, but cohort.csv has 3 columns besides the ID and outcome: \"a\", \"b\", \"c\". "
        "List the input columns (--features) in the model's order, or give its contract (--contract).");
  CHECK(REFUSAL(bound(inputs, "id,y,a,b", {"a"})) ==
        "[features] m takes 2 inputs, but the list of input columns (--features) has 1. Make them agree.");
  CHECK(REFUSAL(bound(inputs, "id,y,a,b", {"a", "A"})) ==
        "[features] m would get column \"a\" twice. List each input column once.");
}

TEST_CASE("Per-column inputs match by name, as the exporter rewrote it", "[model]") {
  const Bound result = bound({tensor("HbA1c____", 1), tensor("_30d_visits", 1), tensor("AGE", 1), tensor("gr__e", 1)},
                             "id,y,age,größe,30d visits,HbA1c (%)");
  CHECK(result.columns == Strings{"HbA1c (%)", "30d visits", "age", "größe"});
  CHECK(result.notices.empty());
}

TEST_CASE("A per-column input with no column, two columns or another's column is refused", "[model]") {
  const std::vector inputs{tensor("age", 1), tensor("b_p", 1)};
  CHECK(
      REFUSAL(bound(inputs, "id,y,age,sbp"))
          .starts_with(
              "[features] m needs an input \"b_p\", and cohort.csv has no such column. The nearest names are \"sbp\""));
  CHECK(REFUSAL(bound(inputs, "id,y,age,b p,b-p"))
            .starts_with("[features] m's input \"b_p\" could be column \"b p\" or \"b-p\"."));
  CHECK(REFUSAL(bound(inputs, "id,y,age,sbp", {"sbp", "age"}))
            .starts_with("[features] m's input \"age\" would get column \"sbp\"."));
  CHECK(bound(inputs, "id,y,sbp,age", {"age", "sbp"}).columns == Strings{"age", "sbp"});
}

TEST_CASE("Listed columns replace a per-column model's namesakes, or are said to be unused", "[model]") {
  const std::vector inputs{tensor("age", 1), tensor("bmi", 1)};
  const std::string_view header = "id,y,age,bmi,age_adm,sbp";
  CHECK(bound(inputs, header, {"age_adm", "bmi"}).columns == Strings{"age_adm", "bmi"});
  CHECK(bound(inputs, header, {"bmi", "age"}).columns == Strings{"age", "bmi"});
  const Bound for_another = bound(inputs, header, {"sbp", "age_adm"});
  CHECK(for_another.columns == Strings{"age", "bmi"});
  CHECK(for_another.notices == Strings{"features_not_used"});
}

TEST_CASE("Score columns whose names give another order of the classes are refused", "[model]") {
  const auto bind = [](Strings columns, Task task, const Strings& labels) {
    Model model = gather_models({}, {{{{"input.prediction_columns", std::move(columns)}}}}).front();
    return fit(model, task, labels, {.class_labels = labels});
  };
  for (const Task task : {Task::multiclass, Task::multilabel}) {
    CHECK(bind({"p_low", "p_mid", "p_high"}, task, {"low", "mid", "high"}).empty());
    CHECK(REFUSAL(bind({"p_low", "p_high", "p_mid"}, task, {"low", "mid", "high"})).contains("names say otherwise"));
  }
  CHECK(REFUSAL(bind({"p_yes", "p_no"}, Task::binary, {"no", "yes"})).contains("names say otherwise"));
  CHECK(bind({"p_1", "p_0"}, Task::binary, {"0", "1"}) == Strings{"class_order_assumed"});
}

TEST_CASE("The output with the scores is found, or its absence explained", "[model]") {
  const auto chosen = [](std::vector<TensorFacts> outputs, std::string named = "") {
    const ModelFacts facts{"m.onnx", {tensor("X", 1)}, std::move(outputs)};
    Model model = onnx_model(facts, {.file = "m.json", .output_name = std::move(named)}, {}, "");
    fit(model, Task::binary, {"0", "1"}, {});
    const Table table = csv("x\n1\n");
    const Variant rows{.table = &table, .rows = std::make_shared<Rows>(all_rows(1))};
    Notices notices;
    return std::get<Batch>(model.scorer->score(model, {&rows}, notices).jobs.at(0).order()).output;
  };
  const TensorFacts label{"label", "int64"};
  CHECK(chosen({label, tensor("logits", 2), tensor("Probabilities", 2)}) == "Probabilities");
  CHECK(chosen({tensor("a", 1), tensor("b", 1)}, "b") == "b");
  CHECK(REFUSAL(chosen({label})) ==
        "[] m.onnx gives only labels (\"label\"), and no scores. Export it with its probabilities.");
  CHECK(REFUSAL(chosen({tensor("a", 1), tensor("b", 1)})).starts_with("[] m.onnx has several outputs: \"a\", \"b\"."));
  CHECK(REFUSAL(chosen({tensor("a", 1)}, "b")).starts_with("[] m.json names the output \"b\""));
}

TEST_CASE("A binary model's risk is found by class name, else by index", "[model]") {
  CHECK(with_outputs({"died", "survived"}, Task::binary, {"survived", "died"}).outputs.output_of == Rows{0});
  CHECK(with_outputs({"0", "1"}, Task::binary, {"No", "Yes"}).outputs.output_of == Rows{1});
  CHECK(with_outputs({"0", "1"}, Task::binary, {"survived", "died"}, {.classes = {"died", "survived"}})
            .outputs.output_of == Rows{0});
  CHECK(with_outputs({}, Task::binary, {"0", "1"}).outputs.output_of == Rows{1});
  CHECK(with_outputs({"0", "1"}, Task::binary, {"0", "1"}, {}, {.positive_class_index = 0}).outputs.output_of ==
        Rows{0});
}

TEST_CASE("One shared class name is enough to find a binary model's risk, unless it is a code", "[model]") {
  CHECK(with_outputs({"died", "survived"}, Task::binary, {"alive", "died"}).outputs.output_of == Rows{0});
  CHECK(with_outputs({"ill", "well"}, Task::binary, {"well", "sepsis"}).outputs.output_of == Rows{0});
  CHECK(with_outputs({"alive", "dead"}, Task::binary, {"alive", "died"}).outputs.output_of == Rows{1});
  CHECK(with_outputs({"1", "2"}, Task::binary, {"0", "1"}).outputs.output_of == Rows{1});
}

TEST_CASE("Classes are matched by name, and a mismatch is refused", "[model]") {
  const Strings labels{"low", "mid", "high"};
  CHECK(with_outputs({"high", "low", "mid"}, Task::multiclass, labels).outputs.output_of == Rows{1, 2, 0});
  CHECK(with_outputs({"0", "1", "2"}, Task::multiclass, labels, {}, {}, {.class_labels = labels}).outputs.output_of ==
        Rows{0, 1, 2});
  CHECK(REFUSAL(with_outputs({"high", "low", "medium"}, Task::multiclass, labels, {}, {}, {.class_labels = labels})) ==
        "[input.class_labels] m has the classes \"high\", \"low\", \"medium\", but the study has \"low\", \"mid\", "
        "\"high\". They must be the same.");
  CHECK(REFUSAL(with_outputs({"0", "1"}, Task::regression, {"y"})) ==
        "[input.task_type] m is a classification model, or has several outputs, but the task is regression. Change the "
        "task (--task), or name one output in a contract (--contract).");
}

TEST_CASE("The threshold is the model's own, else the study's, else marked as a default", "[model]") {
  const Strings labels{"0", "1"};
  CHECK(with_outputs({}, Task::binary, labels, {}, {.threshold = 0.1}, {.threshold = 0.2}).thresholds == Doubles{0.1});
  CHECK_FALSE(with_outputs({}, Task::binary, labels, {}, {}, {.threshold = 0.5}).threshold_is_default);
  const Model unset = with_outputs({}, Task::binary, labels);
  CHECK(unset.thresholds == Doubles{0.5});
  CHECK(unset.threshold_is_default);
  CHECK(with_outputs({}, Task::multilabel, {"aki", "sepsis"}, {.classes = {"sepsis", "aki"}, .thresholds = {0.1, 0.3}})
            .thresholds == Doubles{0.3, 0.1});
}

TEST_CASE("The task is the contract's, else the graph's, and contracts must agree", "[model]") {
  const ModelFacts facts{"m.onnx", {}, {tensor("p", 3)}};
  const auto model = [&](const OutcomeKind* kind) { return onnx_model(facts, {.kind = kind}, {.name = "m"}, ""); };
  CHECK(task_hints({model({})}).declared == &kind_of(Task::multiclass));
  CHECK(task_hints({model({}), model(&kind_of(Task::multilabel))}).declared == &kind_of(Task::multilabel));
  CHECK(REFUSAL(task_hints({model(&kind_of(Task::multiclass)), model(&kind_of(Task::multilabel))}))
            .starts_with("[models]"));
}

TEST_CASE("A contract's known keys are read and checked, and others ignored", "[model]") {
  const Contract contract = read_contract(
      "m.json",
      R"({"author": 1, "task_type": "Multilabel", "input": {"feature_order": ["b", "a"], "absent_sentinel": -1},
                                                        "output": {"classes": ["x", "y"], "thresholds": {"y": 0.2, "x": 0.4}}})");
  CHECK(contract.kind == &kind_of(Task::multilabel));
  CHECK(contract.feature_order == Strings{"b", "a"});
  CHECK(contract.absent_sentinel == -1);
  CHECK(contract.thresholds == Doubles{0.4, 0.2});
  CHECK(REFUSAL(read_contract("m.json", R"({"input": {"absent_sentinel": "-1"}})")) ==
        "[] m.json: input.absent_sentinel must be a number.");
  CHECK(REFUSAL(read_contract("m.json", R"({"output": {"thresholds": [20]}})")) ==
        "[] m.json: output.thresholds must be a number from 0 to 1 for each label.");
}

TEST_CASE("Thresholds by name are refused, not dropped, when a contract lists no classes", "[model]") {
  CHECK(REFUSAL(read_contract("m.json", R"({"output": {"thresholds": {"aki": 0.2}}})")) ==
        "[] m.json: output.thresholds names its labels, so output.classes must list them in the order of the outputs.");
}

TEST_CASE("A model whose inputs are not a table's rows is refused", "[model]") {
  CHECK_THAT(facts_of(R"({"name": "X", "type": "float32", "shape": [null, 4]})").inputs[0].shape.value_or(Doubles{}),
             AllNear({kMissing, 4}));
  CHECK(REFUSAL(facts_of(R"({"name": "X", "type": "float16"})"))
            .starts_with("[] m.onnx has an input \"X\" of type float16, which is not supported."));
  CHECK(REFUSAL(facts_of(R"({"name": "X", "type": "float32", "shape": [1, 3, 8, 8]})"))
            .starts_with("[] m.onnx has an input \"X\" of 4 dimensions"));
}

TEST_CASE("NaN is followed to scikit-learn trees that have lost their routing", "[model]") {
  const Strings bare{"Concat a+b x", "TreeEnsembleClassifier x p"};
  CHECK(lost_routing(bare) == Strings{"a", "b"});
  CHECK(lost_routing(bare, true).empty());
  CHECK(lost_routing(bare, false, "OnnxMLTools").empty());
  CHECK(lost_routing({"Concat a+b x", "LinearClassifier x p"}).empty());
  CHECK(lost_routing({"Imputer a i", "Concat i+b x", "TreeEnsembleRegressor x p"}) == Strings{"b"});
  CHECK(lost_routing({"IsNaN a n", "Where n+fill+a i", "Concat i+b x", "TreeEnsembleClassifier x p"}) == Strings{"b"});
}

TEST_CASE("A missingness indicator beside an input does not hide its NaN", "[model]") {
  CHECK(lost_routing({"IsNaN a n", "Cast n c", "Concat a+c x", "TreeEnsembleClassifier x p"}) == Strings{"a"});
  CHECK(lost_routing({"IsNaN a n", "Cast n c", "Imputer a i", "Concat i+c x", "TreeEnsembleClassifier x p"}).empty());
}

}  // namespace wardcheck::test
