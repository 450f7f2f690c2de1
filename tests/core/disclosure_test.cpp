// Random cohorts and policies against a reader who has only the public receipt, and good knowledge of the model.
#include <numeric>
#include <set>

#include "open_study.h"

namespace wardcheck::test {
namespace {

// Every private word has this in it.
constexpr std::string_view kMarker = "zqx";
constexpr double kThreshold = 0.3;
constexpr size_t kGroups = 3;

struct Patient {
  size_t cluster;
  size_t group;
  size_t outcome;
  size_t decision;
  double score;
  double flag;
  double lab;
  size_t category;
};

using Patients = std::vector<Patient>;
using Test = std::function<bool(const Patient&)>;

enum class Scores : uint8_t { continuous, two_values, below_threshold, above_threshold };

struct World {
  Task task;
  size_t groups;
  std::vector<Scores> scores;  // by group
  bool clustered;
  bool shared_ids;
  Patients current;
  Patients reference;
};

template <typename T>
T pick(Random& random, std::initializer_list<T> choices) {
  return std::data(choices)[random.next_below(choices.size())];
}

bool chance(Random& random, double probability) { return next_uniform(random) < probability; }

// Rates are drawn so that cells often fall on both sides of the minimum.
Patients draw_patients(Random& random, const World& world) {
  const double flag_rate = pick(random, {0.03, 0.4});
  const double missing_rate = pick(random, {0.0, 0.03, 0.3});
  const double rare_rate = pick(random, {0.0, 0.03, 0.3});
  Patients patients;
  for (size_t group = 0; group < world.groups; ++group) {
    const double event_rate = pick(random, {0.0, 0.06, 0.4, 0.4, 0.5, 0.5, 0.5, 0.5});
    const double error_rate = pick(random, {0.1, 0.4, 0.5});
    const Scores scores = world.scores[group];
    for (size_t left = pick(random, {4, 25, 40, 40, 50, 50, 60, 60}); left > 0; --left) {
      Patient& one = patients.emplace_back(Patient{world.clustered ? random.next_below(60) : patients.size(), group});
      one.outcome = chance(random, event_rate) ? 1 : 0;
      one.decision = chance(random, error_rate) ? 1 - one.outcome : one.outcome;
      if (scores == Scores::below_threshold || scores == Scores::above_threshold)
        one.decision = scores == Scores::above_threshold ? 1 : 0;
      one.score = 0.05 + (0.3 * double(one.decision)) + (scores == Scores::two_values ? 0 : 0.2 * next_uniform(random));
      one.flag = chance(random, flag_rate) ? 1 : 0;
      one.lab = chance(random, missing_rate) ? kMissing : next_uniform(random);
      one.category = chance(random, rare_rate) ? 2 : random.next_below(2);
    }
  }
  return patients;
}

World draw_world(Random& random) {
  World world{pick(random, {Task::binary, Task::binary, Task::binary, Task::binary, Task::binary, Task::multiclass,
                            Task::multilabel, Task::regression}),
              2 + random.next_below(kGroups - 1)};
  for (size_t group = 0; group < world.groups; ++group) {
    using enum Scores;
    world.scores.push_back(
        pick(random, {continuous, continuous, continuous, two_values, below_threshold, above_threshold}));
  }
  world.clustered = chance(random, 0.2);
  world.shared_ids = chance(random, 0.1);
  world.current = draw_patients(random, world);
  if (chance(random, 0.5)) world.reference = draw_patients(random, world);
  return world;
}

std::string table_of(const World& world, const Patients& patients, std::string_view prefix) {
  const bool named_classes = world.task == Task::binary || world.task == Task::multiclass;
  return table_text("zqxId,zqxPatient,zqxSite,zqxWard,zqxOutcome,zqxOther,zqxScore,zqxRest,zqxFlag,zqxLab,zqxKind",
                    patients.size(), [&](size_t i) {
                      const Patient& one = patients[i];
                      // Of two classes, the larger wins.
                      const double score = one.score + (world.task == Task::multiclass ? 0.5 - kThreshold : 0);
                      return concat(prefix, i, ",", prefix, "P", one.cluster, ",zqxSite", one.group, ",zqxWard", i % 2,
                                    named_classes ? ",zqxClass" : ",", one.outcome, ",", 1 - one.outcome, ",", score,
                                    ",", 1 - score, ",", one.flag, ",", std::isnan(one.lab) ? "" : concat(one.lab),
                                    ",zqxKind", one.category);
                    });
}

std::string settings_of(const World& world) {
  const Strings by_task{
      R"("target_column": "zqxOutcome", "class_labels": ["zqxClass0", "zqxClass1"], "prediction_column": "zqxScore")",
      R"("target_column": "zqxOutcome", "class_labels": ["zqxClass0", "zqxClass1"],
         "prediction_columns": ["zqxRest", "zqxScore"])",
      R"("target_column": ["zqxOther", "zqxOutcome"], "prediction_columns": ["zqxRest", "zqxScore"])",
      R"("target_column": "zqxOutcome", "prediction_column": "zqxScore")"};
  return concat(R"("input": {"sample_id_column": "zqxId", "slice_columns": ["zqxSite", "zqxWard"], "task_type": ")",
                kind_of(world.task).name, R"(", )", by_task[size_t(world.task)], R"(}, "project": "zqxProject",
      "about": {"intended_use": "zqxUse", "setting": "zqxSetting", "outcome": "zqxDefinition"},
      "uncertainty": {"resamples": 20, "include_slices": true}, "evaluation.threshold": )",
                kThreshold, world.clustered ? R"(, "uncertainty.cluster_column": "zqxPatient")" : "",
                world.reference.empty() ? "" : R"(, "diagnostics": {"reference_path": "zqxFolder/zqxReference.csv",
      "independent_cohorts": true, "numeric_metadata": ["zqxFlag", "zqxLab"], "categorical_metadata": ["zqxKind"]})",
                R"(, "quality_gate": {"schema_version": "quality-policy/v1", "min_samples": 1,
      "metric": {"accuracy": {"min": 0}, "zqxMetric": {"min": 0}}, "slices": {"worst_accuracy_min": 0,
      "critical": {"zqxAlias": {"column": "zqxWard", "value": "zqxWard0", "metric": "accuracy", "min": 0}}}})");
}

struct Policy {
  size_t minimum;
  std::string text;
  Strings site_words;  // approved only as a whole partition
  Strings other_words;
};

Policy draw_policy(Random& random, const World& world) {
  Policy policy{pick<size_t>(random, {3, 5, 5, 11})};
  const auto toss = [&](double probability) { return chance(random, probability) ? "true" : "false"; };
  std::string text = concat(R"({"schema_version": "release-policy/v1", "id": "p", "enabled": true,
      "require_privacy_audit": false, "include_quality_gate": true, "review_reference": "zqxReview",
      "include_input_schema": true, "include_model_digest": true, "min_cell_size": )",
                            policy.minimum);
  text += concat(R"(, "include_degradation": )", toss(0.7));
  text += concat(R"(, "include_slice_inference": )", toss(0.5));
  if (chance(random, 0.9)) {
    const size_t labels = chance(random, 0.85) ? world.groups : world.groups + pick(random, {-1, 1});
    for (size_t group = 0; group < labels; ++group) policy.site_words.push_back(concat("zqxSite", group));
    text += concat(R"(, "slices": {"zqxSite": [)", quoted_list(policy.site_words), "]}");
    policy.site_words.emplace_back("zqxSite");
    if (labels != world.groups) policy.site_words.clear();
  }
  Strings features{R"("target")", R"("prediction")"};
  for (const std::string name : {"Flag", "Lab", "Kind"}) {
    const size_t how = random.next_below(3);
    if (how == 0) features.push_back(concat(R"({"feature": "zqx)", name, R"(", "alias": ")", name, R"("})"));
    if (how == 1) features.push_back(json_string(policy.other_words.emplace_back("zqx" + name)));
  }
  policy.text = concat(text, R"(, "public_shift_features": [)", join(features, ","), "]}");
  return policy;
}

// What linear equations in the unknown counts settle, by Gaussian elimination.
class Algebra {
 public:
  // The last entry of a row is its right-hand side.
  void know(Doubles row) {
    reduce(row);
    const auto pivot = std::ranges::max_element(row.begin(), row.end() - 1, {}, [](double x) { return std::abs(x); });
    const double scale = *pivot;
    if (std::abs(scale) < 1e-7) return;
    for (double& entry : row) entry /= scale;
    pivots_.push_back(pivot - row.begin());
    rows_.push_back(std::move(row));
  }

  [[nodiscard]] double solve(Doubles sum) const {
    reduce(sum);
    const bool settled = std::all_of(sum.begin(), sum.end() - 1, [](double x) { return std::abs(x) < 1e-7; });
    return settled ? -sum.back() : kMissing;
  }

 private:
  void reduce(Doubles& row) const {
    for (size_t i = 0; i < rows_.size(); ++i) {
      const double factor = row[pivots_[i]];
      for (size_t j = 0; factor != 0 && j < row.size(); ++j) row[j] -= factor * rows_[i][j];
    }
  }

  Columns rows_;
  std::vector<size_t> pivots_;
};

// A weight for each of TN, FP, FN and TP, summed over the groups in a bit mask.
Doubles weighted(size_t groups, const Doubles& weights, double total = 0) {
  Doubles row;
  for (size_t group = 0; group < kGroups; ++group) append(row, ((groups >> group) & 1) == 1 ? weights : Doubles(4));
  row.push_back(total);
  return row;
}

// The whole cohort or one subgroup, as published.
struct PublicCell {
  size_t groups;
  double n;
  std::map<std::string, double> metrics;
};

using Seen = std::map<std::string, size_t>;

class Reader {
 public:
  Reader(const World& world, const Patients& patients, size_t minimum, Seen& seen)
      : world_(&world), patients_(&patients), minimum_(minimum), seen_(&seen) {}

  void read_cells(const std::vector<PublicCell>& cells) {
    Algebra algebra;
    for (size_t group = 0; group < kGroups; ++group) {
      const size_t only = size_t{1} << group;
      if (group >= world_->groups || world_->scores[group] == Scores::below_threshold)
        know_none(algebra, only, {{0, 1, 0, 0}, {0, 0, 0, 1}});
      if (group >= world_->groups || world_->scores[group] == Scores::above_threshold)
        know_none(algebra, only, {{1, 0, 0, 0}, {0, 0, 1, 0}});
    }
    for (const PublicCell& cell : cells) learn(algebra, cell);
    static const Columns kSums{{1, 1, 1, 1}, {0, 0, 1, 1}, {1, 1, 0, 0}, {0, 1, 0, 1}, {1, 0, 1, 0}, {1, 0, 0, 0},
                               {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}, {0, 1, 1, 0}, {1, 0, 0, 1}};
    for (size_t groups = 1; groups < size_t{1} << world_->groups; ++groups) {
      for (const Doubles& sum : kSums) {
        const double count = algebra.solve(weighted(groups, sum));
        if (std::isnan(count)) continue;
        CAPTURE(groups, sum);
        expose(count,
               [&](const Patient& one) { return in(groups, one) && sum[(2 * one.outcome) + one.decision] == 1; });
      }
    }
  }

  void read_features(const Fixture& distributions, const std::string& side) {
    for (const auto& name : distributions.keys()) {
      CAPTURE(name);
      ++(*seen_)["features"];
      const Fixture one = distributions[name];
      const double n = one.number("n_" + side);
      CHECK_FALSE(one.has("min_observed_cell"));
      if (name.ends_with("Lab")) {
        expose(one.number("missing_" + side), [](const Patient& patient) { return std::isnan(patient.lab); });
      } else if (name.ends_with("Flag")) {
        expose(one.number("mean_" + side) * n, [](const Patient& patient) { return patient.flag == 1; });
      } else if (name.ends_with("Kind")) {
        // If the other cohort lacks a category, the distance can be its share.
        const Test rare = [](const Patient& patient) { return patient.category == 2; };
        expose(count_of(rare), rare);
      } else if (name == "target" && world_->task == Task::regression) {
        expose(one.number("mean_" + side) * n, [](const Patient& patient) { return patient.outcome == 1; });
      }
    }
  }

 private:
  static bool in(size_t groups, const Patient& one) { return ((groups >> one.group) & 1) == 1; }

  static void know_none(Algebra& algebra, size_t groups, const Columns& cells) {
    for (const Doubles& cell : cells) algebra.know(weighted(groups, cell));
  }

  [[nodiscard]] double count_of(const Test& test) const { return double(std::ranges::count_if(*patients_, test)); }

  // The reader has worked out `count`. It must be right, or the reader proves nothing; and it must not be small.
  void expose(double count, const Test& test) {
    ++(*seen_)["counts worked back"];
    std::set<size_t> people;
    for (const Patient& one : *patients_) {
      if (test(one)) people.insert(one.cluster);
    }
    REQUIRE_THAT(count, Near(count_of(test), 1e-5));
    CAPTURE(people.size());
    REQUIRE((people.empty() || people.size() >= minimum_));
  }

  void learn(Algebra& algebra, const PublicCell& cell) const {
    const auto know = [&](const Doubles& weights, double total) {
      if (!std::isnan(total + std::reduce(weights.begin(), weights.end())))
        algebra.know(weighted(cell.groups, weights, total));
    };
    const auto metric = [&](const std::string& name) {
      return cell.metrics.contains(name) ? cell.metrics.at(name) : kMissing;
    };
    know({1, 1, 1, 1}, cell.n);
    // Two Brier scores, or RMSE and R², give e(1 - e). The reader is told which root is right, and is given the events
    // outright wherever a classifier has any metric.
    const double events = count_of([&](const Patient& one) { return in(cell.groups, one) && one.outcome == 1; });
    if (world_->task == Task::regression ? cell.metrics.contains("r2") : !cell.metrics.empty())
      know({0, 0, 1, 1}, events);
    know({1, 0, 0, 1}, metric("accuracy") * cell.n);
    if (world_->task == Task::multiclass && cell.metrics.contains("macro_f1"))
      know({0, 0, 0, 1},
           count_of([&](const Patient& one) { return in(cell.groups, one) && one.outcome + one.decision == 2; }));
    if (world_->task != Task::binary) return;
    know({0, 0, 0, 1}, metric("sensitivity") * events);
    know({1, 0, 0, 0}, metric("specificity") * (cell.n - events));
    know({0, 1, 0, 1}, metric("flag_rate") * cell.n);
    know({0, -kThreshold / (1 - kThreshold), 0, 1}, metric("net_benefit") * cell.n);
    know({0, -metric("ppv"), 0, 1 - metric("ppv")}, 0);
    know({1 - metric("npv"), 0, -metric("npv"), 0}, 0);
    know({0, -metric("f1"), -metric("f1"), 2 * (1 - metric("f1"))}, 0);
    for (size_t group = 0; group < world_->groups; ++group) {
      if (((cell.groups >> group) & 1) == 1 && world_->scores[group] != Scores::two_values) return;
    }
    // The scores are 0.05 and 0.35.
    know({ratio(0.5, cell.n - events), 0, 0, ratio(0.5, events)}, metric("auroc"));
    know({0.05, 0.35, 0.05, 0.35}, ratio(events, metric("oe_ratio")));
    know({0.0025, 0.1225, 0.9025, 0.4225}, metric("brier") * cell.n);
  }

  const World* world_;
  const Patients* patients_;
  size_t minimum_;
  Seen* seen_;
};

void add_metrics(PublicCell& cell, const Fixture& metrics, const std::string& member) {
  for (const auto& name : metrics.keys()) {
    const double value = member.empty() ? metrics[name].number() : metrics[name].number(member);
    if (!std::isnan(value)) cell.metrics[name] = value;
  }
}

// The whole first. A number counts wherever in the receipt it stands.
std::vector<PublicCell> cells_of(const Fixture& evaluation, const World& world, const std::string& side) {
  const size_t all = (size_t{1} << world.groups) - 1;
  const auto each_site = [&](const Fixture& part, const auto& read) {
    for (size_t group = 0; part["slices"].has("zqxSite") && group < world.groups; ++group)
      read(size_t{1} << group, part.at(concat("slices.zqxSite.zqxSite", group)));
  };
  std::vector<PublicCell> cells;
  const auto read = [&](size_t groups, double n, const Fixture& part) {
    add_metrics(cells.emplace_back(PublicCell{groups, n}), part["metrics"], "");
    if (part.has("uncertainty")) add_metrics(cells.back(), part.at("uncertainty.metrics"), "estimate");
  };
  if (side == "current") {
    read(all, evaluation.number("sample_counts.n_samples"), evaluation);
    for (const Fixture& rule : evaluation.at("quality_gate.rules").dump() == "[]"
                                   ? std::vector<Fixture>{}
                                   : evaluation.at("quality_gate.rules").items()) {
      if (rule.text("rule") != "min_samples")
        cells.front().metrics[split(rule.text("rule"), '.')[1]] = rule.number("value");
    }
    each_site(evaluation, [&](size_t groups, const Fixture& site) { read(groups, site.number("n"), site); });
  }
  if (!evaluation.has("degradation_summary")) return cells;
  const Fixture summary = evaluation["degradation_summary"];
  add_metrics(cells.emplace_back(PublicCell{all, summary.number("n_" + side)}), summary["overall"], side);
  each_site(summary, [&](size_t groups, const Fixture& site) {
    add_metrics(cells.emplace_back(PublicCell{groups, site.number("n_" + side)}), site["metrics"], side);
  });
  return cells;
}

void check_words(std::string bytes, const Strings& approved) {
  for (const auto& word : approved) {
    const std::string whole = json_string(word);
    for (size_t at = bytes.find(whole); at != std::string::npos; at = bytes.find(whole, at))
      bytes.erase(at, whole.size());
  }
  const size_t leak = fold(bytes).find(kMarker);
  REQUIRE((leak == std::string::npos ? "" : bytes.substr(leak, 40)) == "");
}

void check_release(OpenStudy& study, const World& world, const Policy& policy, Seen& seen) {
  const std::string receipt = study.release(policy.text).text("receipt");
  ++seen[receipt.empty() ? "refused" : concat(kind_of(world.task).name)];
  if (receipt.empty()) return;
  const Fixture evaluation = Fixture::parse(receipt).at("shareable.evaluation");
  const bool has_sites = evaluation["slices"].has("zqxSite");
  Strings approved = policy.other_words;
  if (has_sites) append(approved, policy.site_words);
  check_words(receipt, approved);
  ++seen[has_sites ? "partitions" : "partitions withheld"];
  if (has_sites && evaluation["metrics"].has("accuracy"))
    ++seen[evaluation.at("slices.zqxSite.zqxSite0.metrics").has("accuracy") ? "cell decisions"
                                                                            : "whole decisions only"];

  const bool has_diagnostics = evaluation.has("degradation_summary");
  REQUIRE_FALSE((has_diagnostics && world.shared_ids));
  for (const std::string& side : has_diagnostics ? Strings{"current", "reference"} : Strings{"current"}) {
    CAPTURE(side);
    Reader reader(world, side == "current" ? world.current : world.reference, policy.minimum, seen);
    reader.read_cells(cells_of(evaluation, world, side));
    if (has_diagnostics) reader.read_features(evaluation.at("degradation_summary.distributions"), side);
  }
}

}  // namespace

TEST_CASE("No unapproved word gets out, and no small count, whether printed or worked back", "[disclosure]") {
  Seen seen;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    Random random(seed, "disclosure");
    const World world = draw_world(random);
    OpenStudy study(table_of(world, world.current, "zqxNow"), "zqxFolder/zqxCohort.csv");
    if (!world.reference.empty())
      study.table("zqxFolder/zqxReference.csv",
                  table_of(world, world.reference, world.shared_ids ? "zqxNow" : "zqxThen"));
    for (const std::string file : {"zqxFolder/zqxCohort.csv", "zqxFolder/zqxReference.csv"}) {
      if (file.contains("Cohort") || !world.reference.empty())
        study.ask("set_digest", concat(R"("sha256": "zqxDigest", "path": ")", file, "\""));
    }
    CAPTURE(seed);
    study.run(settings_of(world));
    if (seed == 0) CHECK(study.ask("local_receipt").text().contains("zqxDigest"));
    for (int i = 0; i < 3; ++i) {
      const Policy policy = draw_policy(random, world);
      CAPTURE(policy.text);
      check_release(study, world, policy, seen);
    }
  }
  // A gate that let nothing out, or cases that never met a rule, would pass the rest.
  for (const auto* kind :
       {"binary", "multiclass", "multilabel", "regression", "refused", "partitions", "partitions withheld",
        "cell decisions", "whole decisions only", "features", "counts worked back"}) {
    CAPTURE(kind);
    CHECK(seen[kind] >= 10);
  }
}

}  // namespace wardcheck::test
