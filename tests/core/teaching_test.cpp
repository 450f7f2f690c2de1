// Each lesson's claim, at every position of its controls.
#include "support.h"
#include "teaching/lesson.h"

namespace wardcheck::test {
namespace {

LessonResult lesson_at(std::string_view id, double first, double second) {
  const std::vector<Lesson> lessons = all_lessons();
  const auto& controls = std::ranges::find(lessons, id, &Lesson::id)->controls;
  Choices choices;
  choices.add(controls[0].name, first);
  choices.add(controls[1].name, second);
  return teach(id, choices);
}

void at_every_position(std::string_view id, const std::function<void(double, double, const LessonResult&)>& check) {
  const std::vector<Control> controls = teach(id, {}).controls;
  for (const double first : controls[0].positions) {
    for (const double second : controls[1].positions) {
      CAPTURE(first, second);
      check(first, second, lesson_at(id, first, second));
    }
  }
}

double area_under(const std::vector<BandPoint>& curve) {
  double area = 0;
  for (size_t i = 1; i < curve.size(); ++i) area += (curve[i].x - curve[i - 1].x) * (curve[i].y + curve[i - 1].y) / 2;
  return area;
}

}  // namespace

TEST_CASE("Every control starts at one of its positions", "[teaching]") {
  for (const Lesson& lesson : all_lessons()) {
    for (const Control& control : lesson.controls) CHECK(std::ranges::count(control.positions, control.value) == 1);
  }
}

TEST_CASE("An unknown lesson, control or position is refused", "[teaching]") {
  CHECK(REFUSAL(teach("magic", {})).contains("no lesson"));
  CHECK(REFUSAL(teach("auc", {{{"colour", 1}}})).contains("no control"));
  for (const double size : {0.0, -100.0, 1e12, kMissing})
    CHECK(REFUSAL(teach("bootstrap", {{{"size", size}}})).contains("no such position"));
}

TEST_CASE("The AUC is the share of pairs in order, ties counting half, and the area under the curve", "[teaching]") {
  at_every_position("auc", [](double, double levels, const LessonResult& result) {
    double right = 0;
    double tied = 0;
    for (const BandPoint& with : result.curves.at("with")) {
      for (const BandPoint& without : result.curves.at("without")) {
        right += with.y > without.y ? 1 : 0;
        tied += with.y == without.y ? 1 : 0;
        CHECK(result.grid[whole(with.x)][whole(without.x)] == (with.y == without.y ? 0.5 : with.y > without.y));
      }
    }
    const auto& n = result.numbers;
    CHECK(Doubles{n.at("right"), n.at("tied"), n.at("wrong")} == Doubles{right, tied, 100 - right - tied});
    CHECK_THAT(n.at("auroc"), Near((right + (tied / 2)) / 100));
    CHECK_THAT(area_under(result.curves.at("roc")), Near(n.at("auroc")));
    if (levels == 1) CHECK(tied == 100);
  });
}

TEST_CASE("Distorted risks keep their AUC and lose their calibration", "[teaching]") {
  const auto honest = lesson_at("calibration", 1, 1).numbers;
  CHECK_THAT(honest.at("oe_ratio"), Near(1, 0.05));
  CHECK_THAT(honest.at("calibration_slope"), Near(1, 0.05));
  at_every_position("calibration", [&](double odds, double boldness, const LessonResult& result) {
    const auto& n = result.numbers;
    CHECK_THAT(n.at("auroc"), Near(honest.at("auroc")));
    CHECK_THAT(n.at("calibration_slope"), Near(honest.at("calibration_slope") / boldness, 1e-3));
    CHECK_THAT(n.at("oe_ratio"), Near(n.at("event_rate") / n.at("mean_risk")));
    CHECK_FALSE(result.curves.at("calibration").empty());
    if (boldness == 1 && odds != 1) CHECK((n.at("oe_ratio") < 1) == (odds > 1));
  });
}

TEST_CASE("Net benefit trades false alarms for cases, and wrong risks can do harm", "[teaching]") {
  at_every_position("net-benefit", [](double threshold, double odds, const LessonResult& result) {
    const auto& n = result.numbers;
    // The counts are rounded to whole patients.
    CHECK_THAT(n.at("net_benefit"),
               Near((n.at("found") - (n.at("false_alarms") / n.at("alarms_worth_one_found"))) / 1000, 0.002));
    // A lead counts only if it shows in three decimals.
    CHECK((result.statuses.at("best") == "model") ==
          (std::round(1000 * n.at("net_benefit")) > std::round(1000 * std::max(0.0, n.at("treat_all")))));
    if (odds == 1 && threshold > 0.02) CHECK(result.statuses.at("best") == "model");
  });
  CHECK(lesson_at("net-benefit", 0.2, 1).numbers.at("alarms_worth_one_found") == 4);
  CHECK(lesson_at("net-benefit", 0.5, 5).statuses.at("best") == "treat_none");
  CHECK(lesson_at("net-benefit", 0.06, 0.2).statuses.at("best") == "treat_all");
}

TEST_CASE("Average precision falls as the outcome gets rarer, and the AUC holds", "[teaching]") {
  at_every_position("precision", [](double one_in, double gap, const LessonResult& result) {
    const double precision = result.numbers.at("average_precision");
    CHECK(std::abs(result.numbers.at("auroc") - (std::erfc(-gap / 2) / 2)) < 0.04);
    if (gap == 0) CHECK(std::abs((precision * one_in) - 1) < 0.2);
    if (one_in > 2) CHECK(precision < lesson_at("precision", 2, gap).numbers.at("average_precision"));
  });
  CHECK(std::abs(lesson_at("precision", 2, 1.5).numbers.at("average_precision") - 0.85) < 0.03);
  CHECK(std::abs(lesson_at("precision", 10, 1.5).numbers.at("average_precision") - 0.45) < 0.06);
}

TEST_CASE("Macro F1 counts the rare class as a third, and weighted F1 by its size", "[teaching]") {
  at_every_position("f1", [](double found, double rare, const LessonResult& result) {
    const double common = (1000 - rare) / 2;
    const double viral = 1.8 * common / ((2 * common) + ((1 - found) * rare));
    const double own = 2 * found / (1 + found);
    CHECK(std::abs(result.numbers.at("macro_f1") - ((viral + 0.9 + own) / 3)) < 1e-12);
    CHECK(std::abs(result.numbers.at("weighted_f1") - (((common * (viral + 0.9)) + (rare * own)) / 1000)) < 1e-12);
  });
  CHECK(std::abs(lesson_at("f1", 0, 20).numbers.at("weighted_f1") - 0.87) < 0.005);
  CHECK(lesson_at("f1", 0, 20).numbers.at("macro_f1") < 0.6);
}

TEST_CASE("Opposite biases cancel in the mean error, and not in the MAE", "[teaching]") {
  at_every_position("mean-error", [](double ward, double icu, const LessonResult& result) {
    CHECK(std::abs(result.numbers.at("mean_error") - ((ward + icu) / 2)) < 1e-12);
    CHECK(result.numbers.at("mae") > ((std::abs(ward) + std::abs(icu)) / 2) - 1e-12);
  });
}

TEST_CASE("Resiliency cannot see the value that fills every gap", "[teaching]") {
  const auto zero = lesson_at("missing-lab", 1, 0).numbers;
  CHECK(zero.at("resiliency") > 0.9);
  CHECK(zero.at("sensitivity") < 0.1);
  CHECK(lesson_at("missing-lab", 1, 8).numbers.at("sensitivity") > 0.5);
  at_every_position("missing-lab", [&](double rate, double, const LessonResult& result) {
    const auto& n = result.numbers;
    if (rate == 1) CHECK_THAT(n.at("resiliency"), Near(zero.at("resiliency")));
    if (rate == 0) CHECK(n.at("resiliency") == 1);
    CHECK_THAT(n.at("newly_flagged") - n.at("no_longer_flagged"),
               Near(2000 * (n.at("flag_rate") - result.curves.at("flag_rate").front().y), 1e-9));
  });
}

TEST_CASE("The threshold changes the flips and not the jitter stability", "[teaching]") {
  const auto stability = teach("noise", {}).curves.at("stability");
  at_every_position("noise", [&](double sd, double threshold, const LessonResult& result) {
    CHECK(result.numbers.at("stability") == std::ranges::find(stability, sd, &BandPoint::x)->y);
    CHECK((result.numbers.at("flip_rate") == 0) == (sd == 0));
    for (const char* kind : {"steady", "flipping"}) {
      for (const BandPoint& patient : result.curves.at(kind))
        CHECK((patient.lower < threshold && patient.upper >= threshold) == (kind == std::string_view("flipping")));
    }
  });
  CHECK(lesson_at("noise", 0.5, 0.1).numbers.at("flip_rate") >
        3 * lesson_at("noise", 0.5, 0.7).numbers.at("flip_rate"));
}

TEST_CASE("A walk flips where its log odds meet the threshold's, and counts as 1 if they never do", "[teaching]") {
  const auto logit = [](double risk) { return std::log(risk / (1 - risk)); };
  at_every_position("walking", [&](double pair, double threshold, const LessonResult& result) {
    Doubles flips;
    double never = 0;
    double sum = 0;
    for (const Doubles& risks : result.grid) {
      const double t = (logit(threshold) - logit(risks.front())) / (logit(risks.back()) - logit(risks.front()));
      const bool crosses = t >= 0 && t <= 1;
      flips.push_back(crosses ? t : kMissing);
      never += crosses ? 0 : 1;
      sum += crosses ? t : 1;
    }
    CHECK_THAT(result.numbers.at("flips_at"), Near(flips[whole(pair) - 1], 0.003));
    CHECK_THAT(result.numbers.at("never_flipped"), Near(never / 20));
    CHECK_THAT(result.numbers.at("position"), Near(sum / 20, 0.003));
    if (threshold == 0.95) CHECK(never == 20);
  });
}

TEST_CASE("The RMSE ratio favours the weak model, and the R2 ratio neither", "[teaching]") {
  at_every_position("r2", [](double rate, double weak_r2, const LessonResult& result) {
    const auto& n = result.numbers;
    for (const auto& [model, r2] : {std::pair{"strong", 0.8}, {"weak", weak_r2}}) {
      CHECK_THAT(n.at(concat(model, "_r2_ratio")), Near(1 - rate, 1e-9));
      CHECK_THAT(n.at(concat(model, "_rmse_ratio")), Near(std::sqrt((1 - r2) / (1 - r2 + (rate * r2))), 0.03));
    }
    if (rate > 0) CHECK(n.at("weak_rmse_ratio") > n.at("strong_rmse_ratio"));
  });
}

TEST_CASE("The total's change is case mix plus the change within groups", "[teaching]") {
  at_every_position("case-mix", [](double icu_share, double factor, const LessonResult& result) {
    const auto& n = result.numbers;
    const double ward = result.curves.at("ward").front().y;
    CHECK_THAT(n.at("composition"), Near((icu_share - 0.4) * 1.5 * ward, 1e-9));
    CHECK_THAT(n.at("within"), Near(icu_share * 2.5 * (factor - 1) * ward, 1e-9));
    CHECK_THAT(n.at("total"), Near(n.at("composition") + n.at("within"), 1e-9));
    CHECK(result.statuses.at("ward") == "within_threshold");
    CHECK(result.statuses.at("icu") == (factor == 1 ? "within_threshold" : "degraded"));
  });
  CHECK(teach("case-mix", {}).statuses.at("total") == "within_threshold");
  CHECK(lesson_at("case-mix", 0.6, 1).statuses.at("total") == "degraded");
}

TEST_CASE("A late record flatters the model, until the lead time makes up for it", "[teaching]") {
  at_every_position("after-onset", [](double delay, double lead, const LessonResult& result) {
    const auto& n = result.numbers;
    // The window holds twelve hourly scores, and one more of them follows onset for each hour that is not made up for.
    CHECK_THAT(n.at("share_after_onset"), Near(std::max(0.0, delay - lead) / 12));
    CHECK((n.at("auroc") <=> n.at("from_true_onset")) == (delay <=> lead));
  });
}

TEST_CASE("False alarms mount as the tests do, unless they are budgeted", "[teaching]") {
  at_every_position("crying-wolf", [](double measures, double months, const LessonResult& result) {
    // With 400 hospitals, a share's standard error is 0.025 at most.
    CHECK_THAT(result.numbers.at("each_tested"), Near(1 - std::pow(0.95, measures * months), 0.07));
    CHECK_THAT(result.numbers.at("budgeted"), Near(1 - std::exp(-0.05 * months / 12), 0.03));
  });
}

TEST_CASE("Leavers push a plain count either way, and Kaplan-Meier holds unless the sick leave sooner", "[teaching]") {
  at_every_position("censoring", [](double leaving, double sick_leave_sooner, const LessonResult& result) {
    const auto error = [&](std::string_view name) { return result.numbers.at(name) - result.numbers.at("true_risk"); };
    if (leaving == 0) {
      CHECK_THAT((Doubles{error("as_non_events"), error("left_out"), error("weighted")}), AllNear({0, 0, 0}));
      return;
    }
    CHECK(error("as_non_events") < 0);
    CHECK(
        (sick_leave_sooner == 1 ? error("weighted") < 0 : error("left_out") > 0 && std::abs(error("weighted")) < 0.02));
  });
}

TEST_CASE("An interval narrows with the root of the size, and with more events", "[teaching]") {
  for (const double one_in : {20, 10, 5, 2}) {
    CAPTURE(one_in);
    const LessonResult result = lesson_at("bootstrap", 3200, one_in);
    CHECK_THAT(result.numbers.at("truth"), Near(0.8, 1e-4));
    const auto& intervals = result.curves.at("intervals");
    for (size_t i = 1; i < intervals.size(); ++i) {
      const auto width = [&](size_t at) { return intervals[at].upper - intervals[at].lower; };
      CHECK(width(i) < width(i - 1));
      if (i > 1) CHECK_THAT(width(i) / width(i - 2), Near(0.5, 0.15));
    }
    // Hanley and McNeil's approximation.
    const double events = 3200 / one_in;
    const double others = 3200 - events;
    const double variance =
        (0.16 + ((events - 1) * ((0.8 / 1.2) - 0.64)) + ((others - 1) * ((1.28 / 1.8) - 0.64))) / (events * others);
    CHECK_THAT(result.numbers.at("width") / (2 * 1.96 * std::sqrt(variance)), Near(1, 0.25));
  }
  CHECK(lesson_at("bootstrap", 400, 2).numbers.at("width") < lesson_at("bootstrap", 800, 20).numbers.at("width"));
}

TEST_CASE("Subtraction gives a hidden row back, so the gate withholds every clinic", "[teaching]") {
  at_every_position("small-cells", [](double size, double least, const LessonResult& result) {
    CHECK(result.grid.back() == Doubles{size, size / 3});
    const bool small_confusion =
        std::ranges::any_of(result.numbers, [&](const auto& cell) { return cell.second > 0 && cell.second < least; });
    const std::string if_published = small_confusion ? "threshold_free" : "everything";
    CHECK(result.statuses.at("released") == (size / 3 < least ? "nothing" : if_published));
  });
}

}  // namespace wardcheck::test
