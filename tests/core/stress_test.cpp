#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <numeric>

#include "open_study.h"

namespace wardcheck::test {
namespace {

using Catch::Matchers::ContainsSubstring;

double or_zero(double value) { return std::isnan(value) ? 0 : value; }
double logistic(double x) { return 1 / (1 + std::exp(-x)); }
double mean_of(const Doubles& values) { return std::reduce(values.begin(), values.end()) / double(values.size()); }

double variance_of(Doubles values) {
  const double mean = mean_of(values);
  for (double& value : values) value = (value - mean) * (value - mean);
  return mean_of(values);
}

double stress(const Fixture& report, std::string_view name) {
  return report.number(concat("models.0.stress.", name, ".estimate"));
}

std::string why_no(const Fixture& report, std::string_view name) {
  return report.text(concat("models.0.stress.", name, ".status"));
}

// Under tenths(), the scores are 0.1, 0.3, 0.4 and 0.5; without a, 0.1, 0.3, 0.2 and 0.5.
constexpr std::string_view kFour =
    "sample_id,a,b,c,ward,target,other\n1,0,0,1,x,0,0\n2,0,0,3,y,0,1\n3,2,0,2,x,1,0\n4,0,5,0,y,1,1\n";

Doubles tenths(const Doubles& x) {
  return {std::clamp((or_zero(x[0]) + or_zero(x[1]) + or_zero(x[2])) / 10, 0.0, 1.0)};
}

Fixture stress_four(std::string_view settings, Predict predict = tenths) {
  return OpenStudy(kFour).model("m", {"a", "b", "c"}, std::move(predict)).evaluate(settings);
}

Fixture flip_between_two(std::string_view settings, const std::function<double(double)>& along) {
  return OpenStudy("a,target,value\n0,0,10\n1,1,20\n")
      .model("m", {"a"}, [&](const Doubles& x) { return Doubles{along(x[0])}; })
      .evaluate(settings);
}

// Each task has an outcome here that depends on a and b; c is noise.
std::string cohort_text(size_t rows, bool reversed = false) {
  const Random random(7, "cohort");
  return table_text("sample_id,a,b,c,target,class,value,l0,l1,l2", rows, [&](size_t i) {
    const size_t id = reversed ? rows - 1 - i : i;
    const auto draw = [&](size_t which) { return std::round(100 * random.normal_at((8 * id) + which)) / 100; };
    const double a = draw(0);
    const double b = draw(1);
    const double signal = (2 * a) + b + draw(3);
    return concat(id, ",", a, ",", b, ",", draw(2), ",", int(signal > 0), ",", int(signal > -1) + int(signal > 1), ",",
                  signal, ",", int(a + draw(4) > 0), ",", int(b + draw(5) > 0), ",", int(signal > 1));
  });
}

Predict model_for(Task task) {
  return [task](const Doubles& x) -> Doubles {
    const double signal = (2 * or_zero(x[0])) + or_zero(x[1]);
    if (task == Task::regression) return {signal};
    if (task == Task::binary) return {logistic(signal)};
    if (task == Task::multilabel) return {logistic(or_zero(x[0])), logistic(or_zero(x[1])), logistic(signal - 1)};
    const double total = std::exp(-signal - 1) + 1 + std::exp(signal - 1);
    return {std::exp(-signal - 1) / total, 1 / total, std::exp(signal - 1) / total};
  };
}

constexpr double kCutoff = 0.4;

std::string settings_for(Task task, std::string_view more = R"("uncertainty.enabled": false)") {
  const Strings targets{R"("target")", R"("class", "input.class_labels": [0, 1, 2])", R"(["l0", "l1", "l2"])",
                        R"("value")"};
  return concat(R"("input.task_type": ")", kind_of(task).name, R"(", "input.target_column": )", targets[size_t(task)],
                task == Task::multiclass ? "" : concat(R"(, "evaluation.threshold": )", kCutoff),
                R"(, "stress": {"feature": "a", "blackout_rate": 0.5, "flipper_pairs": 40, "flipper_steps": 6}, )",
                more);
}

const Sheet& sheet_of(const std::vector<Sheet>& sheets, std::string_view file) {
  return sheets.at(std::ranges::find(sheets, file, &Sheet::file) - sheets.begin());
}

// The definitions, applied slowly to the per-patient file.
class Twin {
 public:
  Twin(Task task, std::vector<Sheet> predictions) : task_(task), sheets_(std::move(predictions)) {
    if (task == Task::multiclass) labels_ = {"0", "1", "2"};
    if (task == Task::multilabel) labels_ = {"l0", "l1", "l2"};
  }

  [[nodiscard]] const Strings& labels() const { return labels_; }

  [[nodiscard]] Columns columns(std::string_view variant, std::string_view stem = "m") const {
    Columns found;
    for (const Sheet& sheet : sheets_) {
      if (column_of(sheet, "variant_name").texts.front() != variant) continue;
      for (const auto& label : labels_)
        found.push_back(column_of(sheet, label.empty() ? concat(stem) : concat(stem, "__", label)).numbers);
    }
    REQUIRE(found.size() == labels_.size());
    return found;
  }

  [[nodiscard]] Columns truth() const { return columns("clean", task_ == Task::regression ? "target" : "label"); }

  [[nodiscard]] double skill(std::string_view variant, size_t label) const {
    const Doubles outcome = truth()[label];
    Doubles scores = columns(variant)[label];
    if (task_ != Task::regression) return pairwise_auroc(outcome, scores);
    for (size_t i = 0; i < scores.size(); ++i) scores[i] = std::pow(scores[i] - outcome[i], 2);
    return 1 - (mean_of(scores) / variance_of(outcome));
  }

  // The class, or a bit for each label that is flagged.
  [[nodiscard]] size_t decision(const Columns& scores, size_t row) const {
    size_t largest = 0;
    size_t flags = 0;
    for (size_t label = 0; label < scores.size(); ++label) {
      if (scores[label][row] > scores[largest][row]) largest = label;
      flags += size_t(scores[label][row] >= kCutoff) << label;
    }
    return task_ == Task::multiclass ? largest : flags;
  }

 private:
  Task task_;
  std::vector<Sheet> sheets_;
  Strings labels_{""};
};

struct Stressed {
  explicit Stressed(Task task)
      : study(cohort_text(60)),
        report(study.model("m", {"a", "b", "c"}, model_for(task)).evaluate(settings_for(task))),
        twin(task, study.work("predictions")) {}

  [[nodiscard]] double of_label(size_t label, std::string_view name) const {
    return report.number(concat("models.0.per_label.", twin.labels()[label], ".", name, ".estimate"));
  }

  OpenStudy study;
  Fixture report;
  Twin twin;
};

}  // namespace

TEST_CASE("Resiliency is the AUROC without the feature and its companions, over the clean one", "[stress]") {
  const std::string everyone = R"("stress.feature": "a", "stress.blackout_rate": 1, "evaluation.threshold": 0.35)";
  CHECK_THAT(stress(stress_four(everyone), "resiliency"), Near(0.75));

  const Fixture both = stress_four(everyone + R"(, "stress.blackout_companions": ["b"])");
  CHECK_THAT(stress(both, "resiliency"), Near(0.25));
  const Fixture effect = both.at("models.0.stress_effects.blackout");
  CHECK_THAT(effect.number("primary_change.estimate"), Near(-0.75));
  CHECK_THAT(effect.number("calibration_change.estimate"), Near((2 / 0.6) - (2 / 1.3)));
  CHECK_THAT(effect.number("log_ratios.oe_ratio.estimate"), Near(std::log(1.3 / 0.6)));
  CHECK(effect.number("no_longer_flagged") == 2);
  CHECK(effect.number("newly_flagged") == 0);
  // Patients 3 and 4 lose their flags. Both have the target, and only the second has the other outcome.
  CHECK(effect.number("events_no_longer_flagged") == 2);
  CHECK(stress_four(everyone + R"(, "stress.blackout_companions": ["b"], "input.target_column": "other")")
            .number("models.0.stress_effects.blackout.events_no_longer_flagged") == 1);

  CHECK_THAT(stress(stress_four(everyone + R"(, "input.target_column": "other")"), "resiliency"), Near(4.0 / 3));
}

TEST_CASE("Blackout takes a rounded share of the rows, at least one, and the companions of those rows", "[stress]") {
  const auto [rate, lost] = GENERATE(table<double, int>({{0.1, 4}, {0.34, 14}, {0.001, 1}, {1, 40}}));
  OpenStudy study(cohort_text(40));
  const auto sheets = study.work("bundle", study.study(concat(R"("stress.feature": "a",
      "stress.blackout_companions": ["b"], "stress.blackout_rate": )",
                                                              rate)));
  const auto missing = [&](std::string_view name) {
    Doubles values = column_of(sheet_of(sheets, "blackout/blackout.parquet"), name).numbers;
    for (double& value : values) value = std::isnan(value) ? 1 : 0;
    return values;
  };
  CHECK(std::ranges::count(missing("a"), 1.0) == lost);
  CHECK(missing("b") == missing("a"));
  CHECK(missing("c") == Doubles(40, 0));
}

TEST_CASE("Jitter's noise is the scale times the sample sd, unless it is given in units", "[stress]") {
  CHECK_THAT(stress_four(R"("stress": {"feature": "a", "jitter_scale": 0.02})", model_for(Task::binary))
                 .number("stressed.jitter_sd"),
             Near(0.02));

  constexpr size_t kRows = 4000;
  OpenStudy study(table_text("sample_id,a", kRows + 1, [](size_t i) { return concat(i, i < kRows ? ",5" : ","); }));
  const auto sheets = study.work("bundle", study.study(R"("stress": {"feature": "a", "jitter_sd": 3})"));
  Doubles first = column_of(sheet_of(sheets, "jitter/jitter_0.parquet"), "a").numbers;
  const Doubles second = column_of(sheet_of(sheets, "jitter/jitter_1.parquet"), "a").numbers;
  CHECK(std::isnan(first.back()));
  first.pop_back();
  // Each tolerance is four standard errors.
  CHECK_THAT(mean_of(first) - 5, Near(0, 0.19));
  CHECK_THAT(variance_of(first), Near(9, 0.09));
  for (size_t i = 0; i < kRows; ++i) first[i] -= second[i];
  CHECK_THAT(variance_of(first), Near(18, 0.09));
}

TEST_CASE("A flip is the first crossing in either direction, interpolated between its steps", "[stress]") {
  const auto flip = [](std::string_view settings, const std::function<double(double)>& along) {
    const Fixture report = flip_between_two(settings, along);
    return Doubles{stress(report, "flipper_stability"), stress(report, "flipper_never_flipped")};
  };
  CHECK_THAT(flip(R"("stress.flipper_steps": 3)", [](double t) { return t * t; }), AllNear({2.0 / 3, 0}));
  CHECK_THAT(flip(R"("evaluation.threshold": 0.75)", [](double t) { return 1 - t; }), AllNear({0.25, 0}));
  CHECK_THAT(flip(R"("stress.flipper_steps": 4)", [](double t) { return std::fmod(std::round(3 * t), 2); }),
             AllNear({1.0 / 6, 0}));
  CHECK_THAT(flip("", [](double t) { return t / 2; }), AllNear({1, 0}));
  CHECK_THAT(flip("", [](double t) { return t / 3; }), AllNear({1, 1}));
  CHECK_THAT(flip(R"("input": {"target_column": "value", "task_type": "regression"}, "evaluation.threshold": 15)",
                  [](double t) { return 10 + (20 * t); }),
             AllNear({0.25, 0}));
}

TEST_CASE("Resiliency follows its definition in every task", "[stress]") {
  const Task task = GENERATE(from_range(kTasks));
  CAPTURE(kind_of(task).name);
  const Stressed one(task);
  Doubles ratios;
  for (size_t label = 0; label < one.twin.labels().size(); ++label) {
    ratios.push_back(one.twin.skill("blackout", label) / one.twin.skill("clean", label));
    if (kind_of(task).has_several_outputs) CHECK_THAT(one.of_label(label, "resiliency"), Near(ratios.back()));
  }
  CHECK(mean_of(ratios) < 0.99);
  CHECK_THAT(stress(one.report, "resiliency"), Near(mean_of(ratios)));
  if (kind_of(task).has_several_outputs)
    CHECK_THAT(stress(one.report, "worst_label_resiliency"), Near(std::ranges::min(ratios)));
  if (task != Task::regression) return;
  const double r2 = one.twin.skill("blackout", 0);
  CHECK_THAT(stress(one.report, "blackout_r2"), Near(r2));
  CHECK_THAT(stress(one.report, "blackout_rmse"), Near(std::sqrt((1 - r2) * variance_of(one.twin.truth()[0]))));
}

TEST_CASE("Jitter scores follow their definitions in every task", "[stress]") {
  const Task task = GENERATE(from_range(kTasks));
  CAPTURE(kind_of(task).name);
  const Stressed one(task);
  const std::vector draws{one.twin.columns("jitter_0"), one.twin.columns("jitter_1"), one.twin.columns("jitter_2")};
  Doubles by_label;
  Doubles sds;
  Doubles flipped;
  for (size_t label = 0; label < draws[0].size(); ++label) {
    Doubles variances;
    for (size_t row = 0; row < 60; ++row) {
      variances.push_back(variance_of({draws[0][label][row], draws[1][label][row], draws[2][label][row]}));
      sds.push_back(std::sqrt(variances.back()));
      const auto decision = [&](size_t draw) { return one.twin.decision(draws[draw], row); };
      flipped.push_back(decision(0) != decision(1) || decision(1) != decision(2) ? 1 : 0);
    }
    by_label.push_back(mean_of(variances));
    if (kind_of(task).has_several_outputs)
      CHECK_THAT(one.of_label(label, "jitter_stability"), Near(1 / (1 + (100 * by_label.back()))));
  }
  double v = mean_of(by_label);
  if (task == Task::multiclass) v = (by_label[0] + by_label[1] + by_label[2]) / 2;
  if (task == Task::regression) v /= variance_of(one.twin.truth()[0]);
  CHECK(mean_of(flipped) > 0);
  CHECK_THAT(stress(one.report, "jitter_stability"), Near(1 / (1 + (100 * v))));
  CHECK_THAT(stress(one.report, "decision_flip_rate"), Near(mean_of(flipped)));
  if (!kind_of(task).has_several_outputs) CHECK_THAT(stress(one.report, "jitter_prediction_sd"), Near(mean_of(sds)));
}

TEST_CASE("Flipper walks between unlike patients, and follows its definitions in every task", "[stress]") {
  const Task task = GENERATE(from_range(kTasks));
  CAPTURE(kind_of(task).name);
  Stressed one(task);
  const auto bundle = one.study.work("bundle", one.study.study(settings_for(task)));
  const Sheet& grid = sheet_of(bundle, "flipper/flipper.parquet");
  const Doubles& inputs = column_of(sheet_of(bundle, "clean/clean.parquet"), "a").numbers;
  const Columns scores = one.twin.columns("flipper");
  const Columns truth = one.twin.truth();
  const bool multiclass = task == Task::multiclass;
  Doubles flips;
  Doubles never;
  Doubles detours;
  Columns by_label(3);
  for (size_t begin = 0; begin < scores[0].size(); begin += 6) {
    const auto cell = [&](std::string_view name) { return size_t(column_of(grid, name).numbers[begin]); };
    const size_t label = task == Task::multilabel ? cell("pair_label") : 0;
    const size_t from = multiclass ? cell("label_a") : label;
    const size_t to = multiclass ? cell("label_b") : label;
    CHECK((truth[from][cell("source_a_row")] >= kCutoff) == multiclass);
    CHECK(truth[to][cell("source_b_row")] >= kCutoff);
    CHECK((from != to) == multiclass);
    CHECK_THAT(column_of(grid, "a").numbers[begin + 1],
               Near((0.8 * inputs[cell("source_a_row")]) + (0.2 * inputs[cell("source_b_row")])));
    const auto side = [&](size_t i) {
      return scores[to][begin + i] - (multiclass ? scores[from][begin + i] : kCutoff);
    };
    size_t step = 0;
    while (step < 5 && (side(step) >= 0) == (side(step + 1) >= 0)) ++step;
    flips.push_back(step == 5 ? 1 : (double(step) + (side(step) / (side(step) - side(step + 1)))) / 5);
    never.push_back(step == 5 ? 1 : 0);
    by_label[to].push_back(flips.back());
    if (multiclass) by_label[from].push_back(flips.back());
    detours.push_back(0);
    for (size_t i = begin; i < begin + 6; ++i) {
      if (one.twin.decision(scores, i) != from && one.twin.decision(scores, i) != to) detours.back() = 1;
    }
  }
  CHECK(flips.size() == 40);
  CHECK_THAT(stress(one.report, "flipper_stability"), Near(mean_of(flips)));
  CHECK_THAT(stress(one.report, "flipper_never_flipped"), Near(mean_of(never)));
  if (multiclass) CHECK_THAT(stress(one.report, "flipper_detour_rate"), Near(mean_of(detours)));
  for (size_t label = 0; kind_of(task).has_several_outputs && label < 3; ++label)
    CHECK_THAT(one.of_label(label, "flipper_stability"), Near(mean_of(by_label[label])));
}

TEST_CASE("A label at or below chance, and a regression with no skill, have none to lose", "[stress]") {
  const std::string everyone = R"("stress": {"feature": "a", "blackout_rate": 1, "jitter_iters": 0}, )";
  const Fixture labels =
      stress_four(everyone + R"("input": {"task_type": "multilabel", "target_column": ["target", "other"]})",
                  [](const Doubles& x) { return Doubles{tenths(x)[0], 1 - tenths(x)[0]}; });
  CHECK(labels.text("models.0.per_label.other.resiliency.status") == "no_skill_to_lose");
  CHECK_THAT(stress(labels, "resiliency"), Near(0.75));
  CHECK_THAT(stress(labels, "worst_label_resiliency"), Near(0.75));

  const Fixture values = stress_four(everyone + R"("input": {"task_type": "regression", "target_column": "c"})");
  CHECK(why_no(values, "resiliency") == "no_skill_to_lose");
  CHECK(why_no(values, "flipper_stability") == "not_run");
  CHECK(has_notice(values, "no_cutoff"));
}

TEST_CASE("A stress that cannot be measured has a reason, and Pasteur's form its neutral value", "[stress]") {
  OpenStudy study(kFour);
  const Fixture no_feature = study.model("m", {"a", "b", "c"}, tenths).evaluate("");
  CHECK(why_no(no_feature, "resiliency") == "not_run");
  CHECK(why_no(no_feature, "jitter_stability") == "not_run");
  CHECK(why_no(no_feature, "flipper_stability") == "evaluated");
  const Fixture pasteur = study.ask("pasteur").at("evaluations.0.evaluation");
  CHECK(pasteur.number("evaluations.metric_based.roc_auc.resiliency") == 1);
  CHECK(has_notice(pasteur, "not_measured"));

  study.run(R"("stress": {"feature": "a", "jitter_iters": 1, "jitter_scale": 0})");
  CHECK(why_no(study.ask("report"), "jitter_stability") == "too_few_draws");
  CHECK(why_no(study.evaluate(R"("stress.feature": "a", "input.where": ["a=0"])"), "jitter_stability") ==
        "constant_feature");
  CHECK(why_no(study.evaluate(R"("input.where": ["target=0"])"), "flipper_stability") == "one_class");
  CHECK_THAT(REFUSAL(study.run(R"("stress.feature": "ward")")), ContainsSubstring("No model takes column \"ward\""));
  CHECK_THAT(REFUSAL(study.run(R"("input": {"task_type": "regression", "where": ["target=0"]})")),
             ContainsSubstring("constant target is refused"));

  OpenStudy no_model(kFour);
  no_model.work("bundle", no_model.study(R"("stress.feature": "ward")"));
  CHECK(has_notice(no_model.ask("result"), "text_feature"));
}

TEST_CASE("Models see the same perturbed rows, whatever the order of the file", "[stress]") {
  const auto stress_of = [](bool reversed, int seed) {
    OpenStudy study(cohort_text(40, reversed));
    study.model("m", {"a", "b"}, model_for(Task::binary)).model("copy", {"a", "b"}, model_for(Task::binary));
    study.model("blind", {"b", "c"}, model_for(Task::binary));
    const Fixture report =
        study.evaluate(settings_for(Task::binary, concat(R"("uncertainty": {"resamples": 40, "seed": )", seed, "}")));
    CHECK(report.at("models.0.stress").dump() == report.at("models.1.stress").dump());
    CHECK(report.number("models.0.stress.resiliency.lower") < report.number("models.0.stress.resiliency.upper"));
    // Paired with the clean rows, a ratio of like to like is the same in every resample.
    CHECK(report.number("models.2.stress.resiliency.estimate") == 1);
    CHECK(report.text("models.2.stress.resiliency.interval_status") == "no_variation");
    CHECK(has_notice(report, "feature_not_used"));
    return report.at("models.0.stress").dump();
  };
  const std::string first = stress_of(false, 1);
  CHECK(stress_of(true, 1) == first);
  CHECK(stress_of(false, 2) != first);
}

TEST_CASE("The scan ranks every input by its full blackout, and draws every rate from that one pass", "[stress]") {
  OpenStudy study(cohort_text(60));
  study.model("m", {"c", "b", "a"}, [](const Doubles& x) { return model_for(Task::regression)({x[2], x[1]}); });
  const Fixture report =
      study.evaluate(settings_for(Task::regression, R"("stress.scan": true, "uncertainty.resamples": 40)"));
  const Fixture scan = report.at("models.0.scan");
  CHECK(scan.keys() == Strings{"a", "b", "c"});
  CHECK(scan.number("c.rank") == 3);
  CHECK(scan.number("c.resiliency.estimate") == 1);
  CHECK(scan.number("c.jitter_stability.estimate") == 1);

  const Table table = csv(cohort_text(60));
  const Doubles value = numbers_of(table, "value");
  const Doubles b = numbers_of(table, "b");
  Doubles errors;
  for (size_t i = 0; i < value.size(); ++i) errors.push_back(std::pow(value[i] - b[i], 2));
  const double kept = (1 - (mean_of(errors) / variance_of(value))) / report.number("models.0.metrics.r2.estimate");
  CHECK_THAT(scan.number("a.resiliency.estimate"), Near(kept));
  // The expected squared error is linear in the rate.
  CHECK(scan.at("a.by_rate").items().size() == 11);
  for (const Fixture& point : scan.at("a.by_rate").items())
    CHECK_THAT(point.number("y"), Near(std::lerp(1, kept, point.number("x"))));
  CHECK(scan.number("a.by_rate.5.lower") < scan.number("a.by_rate.5.upper"));

  CHECK_THAT(scan.number("a.jitter_stability.estimate"), Near(stress(report, "jitter_stability")));
  // For a linear model, v grows with the square of the scale.
  const double at_one = (1 / stress(report, "jitter_stability")) - 1;
  for (const Fixture& point : scan.at("a.by_scale").items())
    CHECK_THAT(point.number("y"), Near(1 / (1 + (at_one * std::pow(point.number("x"), 2)))));
}

TEST_CASE("The scan of a large cohort takes 20,000 rows, and says so", "[stress]") {
  OpenStudy study(table_text("a,target", 20'050, [](size_t i) { return concat(i % 7, ",", i % 2); }));
  size_t blacked_out = 0;
  study.model("m", {"a"}, [&](const Doubles& x) {
    blacked_out += std::isnan(x[0]) ? 1 : 0;
    return Doubles{or_zero(x[0]) / 10};
  });
  const Fixture report = study.evaluate(R"("stress": {"scan": true, "jitter_iters": 0, "flipper_pairs": 0},
      "uncertainty.enabled": false, "evaluation.metrics": ["auroc"])");
  CHECK(blacked_out == 20'000);
  CHECK(has_notice(report, "scan_sampled"));
}

TEST_CASE("A unit mix-up multiplies and then adds, in its share of the patients", "[stress]") {
  const auto effect = [](std::string_view units) {
    return OpenStudy(table_text("a,target", 20, [](size_t i) { return concat("10,", i); }))
        .model("m", {"a"}, [](const Doubles& x) { return Doubles{or_zero(x[0])}; })
        .evaluate(
            concat(R"("stress.feature": "a", "input.task_type": "regression", "evaluation.threshold": 15, )", units))
        .at("models.0.stress_effects.unit_mix_up");
  };
  const Fixture own = effect(R"("stress": {"unit_factor": 2, "unit_offset": 3, "unit_rate": 0.25})");
  CHECK(own.number("patients") == 5);
  CHECK(own.number("newly_flagged") == 5);
  CHECK_THAT(own.number("calibration_change.estimate"), Near(13 * 0.25));
  const Fixture preset = effect(R"("stress": {"unit_preset": "celsius-to-fahrenheit", "unit_rate": 1})");
  CHECK_THAT(preset.number("calibration_change.estimate"), Near(40));
}

TEST_CASE("The sweep finds where a decision flips, and whether it flips back", "[stress]") {
  // Flagged from a = 10 until a reaches b.
  OpenStudy study("a,b,target\n0,20,0\n40,99,1\n7,5,0\n30,99,1\n");
  study.model("m", {"a", "b"}, [](const Doubles& x) { return Doubles{x[0] >= 10 && x[0] < x[1] ? 0.9 : 0.1}; });
  const Fixture sweep = study.evaluate(R"("stress": {"feature": "a", "sweep": true})").at("models.0.sweep");
  CHECK(sweep.number("share_flipping") == 0.75);
  CHECK(sweep.number("share_flipping_back") == 0.25);
  CHECK(sweep.number("points.40.x") == 40);
  CHECK(sweep.number("points.15.flag_rate") == 0.75);
  CHECK(sweep.number("points.25.flag_rate") == 0.5);

  study.work("sweep", R"("position": 0, "feature": "a")");
  CHECK_THAT(study.ask("result").at("0.flips_at").numbers(), AllNear({9.5, 19.5}));
}

TEST_CASE("A bundle that is read back gives the numbers of the study that wrote it", "[bundle]") {
  const Task task = GENERATE(from_range(kTasks));
  CAPTURE(kind_of(task).name);
  Stressed one(task);
  OpenStudy reader("", "");
  reader.model("m", {"a", "b", "c"}, model_for(task));
  Strings files{"bundle.json"};
  for (const Sheet& sheet : one.study.work("bundle", one.study.study(settings_for(task)))) {
    files.push_back(sheet.file);
    reader.table("sim/" + sheet.file, csv_text(sheet, true));
  }
  reader.ask("add_document",
             R"("path": "sim/bundle.json", "text": )" + json_string(one.study.ask("result")["record"].dump()));
  reader.ask("set_bundle_files", concat(R"("files": [)", quoted_list(files), "]"));
  const std::string from_bundle = R"("bundle.root": "sim", "uncertainty.enabled": false, )";
  const Fixture report = reader.evaluate(concat(from_bundle, R"("evaluation.threshold": )", kCutoff));
  for (const auto& name : one.report.at("models.0.stress").keys()) {
    CAPTURE(name);
    CHECK(why_no(report, name) == "evaluated");
    CHECK_THAT(stress(report, name), Near(stress(one.report, name)));
  }

  const bool regression = task == Task::regression;
  CHECK_THAT(REFUSAL(reader.run(from_bundle +
                                (regression ? R"("evaluation.threshold": 3)" : R"("input.task_type": "regression")"))),
             ContainsSubstring(regression ? "do not straddle the cutoff 3" : "The bundle was made for a"));
}

TEST_CASE("The limit on generated rows counts the rows that are kept, and a bundle needs no metric", "[stress]") {
  OpenStudy study(
      table_text("sample_id,a,target", 21'000, [](size_t row) { return concat(row % 2, ",", row, ",", row % 2); }));
  study.model("m", {"a"}, [](const Doubles& x) { return Doubles{std::isnan(x[0]) ? 0.5 : logistic(x[0] / 1e4)}; });
  const Fixture report = study.evaluate(
      R"("input.per_id": "max", "uncertainty.enabled": false, "stress": {"feature": "a", "jitter_iters": 9600})");
  CHECK(report.number("n_samples") == 2);
  CHECK_FALSE(
      study.work("bundle", study.study(R"("input.per_id": "last", "evaluation.primary_metric": "rmse")")).empty());
}

TEST_CASE("A threshold by score column is refused for a model that would ignore it", "[stress]") {
  OpenStudy study("a,p,target\n1,0.2,0\n2,0.7,1\n");
  study.model("m", {"a"}, [](const Doubles& x) { return Doubles{logistic(x[0])}; });
  const auto with_threshold_for = [&](std::string_view name) {
    return study.evaluate(
        concat(R"("input.prediction_column": "p", "evaluation.column_thresholds": {")", name, R"(": 0.3})"));
  };
  CHECK(with_threshold_for("p").number("models.1.thresholds.0") == 0.3);
  CHECK(REFUSAL(with_threshold_for("m")).contains("which is not a score column"));
}

}  // namespace wardcheck::test
