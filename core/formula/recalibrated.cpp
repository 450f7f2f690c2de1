#include "formula/recalibrated.h"

#include "formula/tokens.h"

namespace wardcheck {

FormulaText recalibrated(FormulaText old, const Recalibration& update, bool gives_survival) {
  const Formula before(old);
  const auto unused_name = [&](std::string name) {
    while (old.define.find(name) != nullptr) name += "_";
    return name;
  };
  const std::string risk = unused_name("old_risk");
  const bool by_odds = update.link == Link::logit;
  const std::string scaled = unused_name(by_odds ? "old_log_odds" : "old_log_hazard");
  old.define.add(risk, gives_survival ? concat("1 - (", old.predict, ")") : old.predict);
  const std::string inside =
      concat("if(", risk, " == 0, ", kRiskForZero, ", if(", risk, " == 1, 1 - ", kRiskForZero, ", ", risk, "))");
  old.define.add(scaled, by_odds
                             ? concat("logit(", inside, ")")
                             : concat("ln(-ln(1 - min(max(", risk, ", ", kRiskForZero, "), 1 - ", kRiskForZero, ")))"));
  const std::string line = concat("(", update.intercept, " + ", update.slope, " * ", scaled, ")");
  old.predict =
      concat(by_odds == gives_survival ? "1 - " : "", by_odds ? "logistic" + line : concat("exp(-exp", line, ")"));
  const auto turned = [=](double value) { return gives_survival ? 1 - value : value; };
  for (WorkedExample& example : old.examples)
    example.prediction = rounded(turned(update(turned(before.work_out(example).value))));
  old.source = concat(old.source, old.source.empty() ? "" : " ", "(recalibrated by Wardcheck",
                      old.examples.empty() ? ")" : "; the examples state the new risks, which no paper gives)");
  return old;
}

FormulaText recalibrated(const std::string& column, double scale, const Recalibration& update, bool gives_survival) {
  return recalibrated({.source = concat("The column ", column),
                       .predict = concat(written_name(column), scale == 1 ? "" : concat(" / ", scale))},
                      update, gives_survival);
}

}  // namespace wardcheck
