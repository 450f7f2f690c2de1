#include "formula/recalibrated.h"

#include "formula/tokens.h"

namespace wardcheck {

FormulaText recalibrated(FormulaText old, const Recalibration& update) {
  const Formula before(old);
  const auto unused_name = [&](std::string name) {
    while (old.define.find(name) != nullptr) name += "_";
    return name;
  };
  const std::string risk = unused_name("old_risk");
  const std::string odds = unused_name("old_log_odds");
  old.define.add(risk, old.predict);
  old.define.add(odds, concat("logit(if(", risk, " == 0, ", kRiskForZero, ", if(", risk, " == 1, 1 - ", kRiskForZero,
                              ", ", risk, ")))"));
  old.predict = concat("logistic(", update.intercept, " + ", update.slope, " * ", odds, ")");
  for (WorkedExample& example : old.examples) example.prediction = rounded(update(before.work_out(example).value));
  old.source = concat(old.source, old.source.empty() ? "" : " ", "(recalibrated by Wardcheck)");
  return old;
}

FormulaText recalibrated(const std::string& column, double scale, const Recalibration& update) {
  return recalibrated({.source = concat("The column ", column),
                       .predict = concat(written_name(column), scale == 1 ? "" : concat(" / ", scale))},
                      update);
}

}  // namespace wardcheck
