// Every pair of models, on the same patients and resamples. Positive means that a is better.
//
// AUROCs are tested as in DeLong, DeLong and Clarke-Pearson (Biometrics 1988;44:837). Any other primary metric gets a
// paired permutation test, whose p is never 0 (Phipson and Smyth, Stat Appl Genet Mol Biol 2010;9:39).
#pragma once

#include "analyses/analysis.h"

namespace wardcheck {

WARDCHECK_ENUM(ComparisonFinding, a_better, b_better, inconclusive, noninferior, not_shown_noninferior, leads_several)
WARDCHECK_ENUM(PairVerdict, a_better, b_better, inconclusive)

struct ComparisonOptions {
  double practical_threshold = 0;
  std::optional<double> noninferiority_margin;

  static SettingTable settings();
};

struct Difference : Estimate {
  double a = kMissing;  // each model's own value, with its sign
  double b = kMissing;
  double p_value = kMissing;
  double p_value_holm = kMissing;  // with three or more models
  std::string test = "none";
  WARDCHECK_FIELDS(Difference, estimate, lower, upper, method, status, interval_status, a, b, p_value, p_value_holm,
                   test)
};

struct Comparison {
  std::string a;
  std::string b;
  Named<Difference> metrics;
  PairVerdict verdict{};
  std::optional<bool> a_noninferior;
  WARDCHECK_FIELDS(Comparison, a, b, metrics, verdict, a_noninferior)
};

struct ComparisonPart {
  std::vector<Comparison> comparisons;
  WARDCHECK_FIELDS(ComparisonPart, comparisons)
};

AnalysisKind comparison_analysis();

}  // namespace wardcheck
