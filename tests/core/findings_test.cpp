#include "open_study.h"

namespace wardcheck::test {
namespace {

// "subject detail" of each finding with this code.
Strings found(const Fixture& report, std::string_view code) {
  Strings all;
  for (const Fixture& finding : report["findings"].items()) {
    if (finding.text("code") == code) all.push_back(concat(finding.text("subject"), " ", finding.text("detail")));
  }
  return all;
}

// Each row's outcomes are drawn with the chance `risk`, which rises along the table.
std::string drawn(std::string_view header, const std::function<std::string(double risk, int a, int b)>& row) {
  constexpr size_t kRows = 400;
  const Random random(3, "findings");
  return table_text(header, kRows, [&](size_t i) {
    const double risk = share(i + 1, kRows + 1);
    return row(risk, int(random.uniform_at(2 * i) < risk), int(random.uniform_at((2 * i) + 1) < risk));
  });
}

}  // namespace

TEST_CASE("The weakest label and a miscalibrated one are named", "[findings]") {
  const Fixture report =
      OpenStudy(
          drawn("a,b,p_a,p_b", [](double risk, int a, int b) { return concat(a, ",", b, ",", risk, ",", 1 - risk); }))
          .evaluate(
              R"("input": {"target_column": ["a", "b"], "prediction_columns": ["p_a", "p_b"]}, "uncertainty.resamples": 20)");
  CHECK(found(report, "weakest_label") == Strings{"auroc b"});
  CHECK(found(report, "label_miscalibrated") == Strings{"calibration_slope b"});
}

TEST_CASE("Risks that run backwards are not called too spread out", "[findings]") {
  const Fixture report = OpenStudy(drawn("target,prediction", [](double risk, int a, int) {
                           return concat(a, ",", 1 - risk);
                         })).evaluate(R"("uncertainty.resamples": 20)");
  CHECK(found(report, "runs_backwards").size() == 1);
  CHECK(found(report, "too_extreme").empty());
}

TEST_CASE("A failed parity check is a finding even when no other can be drawn", "[findings]") {
  const Fixture report = OpenStudy("x,original,target\n0.2,0.2,0\n0.6,0.9,1\n")
                             .model(
                                 "m", {"x"}, [](const Doubles& x) { return x; }, R"(, "parity_column": "original")")
                             .evaluate(R"("evaluation.primary_metric": "f1")");
  CHECK(report["findings"].each("code") == Strings{"primary_needs_threshold", "parity_mismatch"});
}

TEST_CASE("The calibration band covers only the risks at which both outcomes occur", "[findings]") {
  const auto row = [](double risk, int a, int) {
    return concat(risk < 0.2 || risk > 0.8 ? int(risk > 0.8) : a, ",", risk);
  };
  const Fixture report = OpenStudy(drawn("target,prediction", row)).evaluate(R"("uncertainty.enabled": false)");
  const auto curve = report.at("models.0.risk_curves.0.calibration").items();
  REQUIRE(curve.size() > 10);
  for (const Fixture& point : curve) {
    const double from_middle = std::abs(point.number("x") - 0.5);
    if (from_middle < 0.2 || from_middle > 0.3) CHECK(point.has("lower") == (from_middle < 0.2));
  }
}

}  // namespace wardcheck::test
