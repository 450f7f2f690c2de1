// What a hospital's IT needs to apply an update to a model that it cannot open.
#pragma once

#include "base/names.h"
#include "metrics/calibration.h"

namespace wardcheck {

struct TestValue {
  double old_score = 0;  // made up, and in the column's own units
  double new_risk = 0;
  WARDCHECK_FIELDS(TestValue, old_score, new_risk)
};

// Where a hospital keeps a model's old scores.
struct OldScores {
  std::string column;
  double scale = 1;
  bool are_survival = false;
};

struct Handover {
  // To six decimals, as the SQL, the test values and the updated file all have them.
  double intercept = 0;
  double slope = 1;
  double scale = 1;  // the old score is divided by this to give a risk
  std::string sql;   // an expression
  std::vector<TestValue> test_values;
  Link link{};
  bool from_survival = false;  // the old score is one minus the risk
  WARDCHECK_FIELDS(Handover, intercept, slope, scale, sql, test_values, link, from_survival)

  [[nodiscard]] Recalibration update() const { return {intercept, slope, link}; }
};

Handover handover_of(const Recalibration& fitted, const OldScores& old);

// A model's name, as the start of a file's name that is safe on any system and differs from the `taken` ones.
std::string stem_for(const std::string& model, const Strings& taken);

}  // namespace wardcheck
