#include "teaching/made_up.h"

#include "uncertainty/random.h"

namespace wardcheck::made_up {
namespace {

constexpr double kMeanGlucose = 8;
constexpr double kGlucoseSd = 2;

}  // namespace

Doubles hundredths(int first, int last, int step) {
  Doubles values;
  for (int count = first; count <= last; count += step) values.push_back(count / 100.0);
  return values;
}

Doubles normals(std::string_view purpose, size_t count) {
  const Random random(kSeed, purpose);
  Doubles values(count);
  for (size_t i = 0; i < count; ++i) values[i] = random.normal_at(i);
  return values;
}

Cohort binary_cohort(Doubles truth) {
  Cohort cohort{.rows = all_rows(truth.size())};
  cohort.outcome = {.kind = &binary_kind(), .truth = {std::move(truth)}};
  return cohort;
}

Scored binary(Doubles truth, Doubles risks, double threshold) {
  return binary_kind().scored({std::move(truth)}, {std::move(risks)}, {threshold});
}

Scored regression(Doubles truth, Doubles predicted) {
  return regression_kind().scored({std::move(truth)}, {std::move(predicted)}, {kMissing}, false);
}

double measured(std::string_view metric, const Scored& scored) { return measure_once(risk_metric(metric), scored); }

void finish(Resampler& resampler) {
  Steps steps;
  resampler.schedule(steps);
  run_here(steps);
}

Ward::Ward(size_t size) : glucose(normals("glucose", size)), all_else(normals("all else", size)) {
  for (double& value : glucose) value = kMeanGlucose + (kGlucoseSd * value);
  const Random fate(kSeed, "outcome");
  Doubles truth = RiskModel{}.risks(glucose, all_else);
  for (size_t row = 0; row < size; ++row) truth[row] = fate.uniform_at(row) < truth[row] ? 1 : 0;
  cohort = binary_cohort(std::move(truth));
}

Doubles RiskModel::risks(const Doubles& glucose, const Doubles& all_else) const {
  const double typical = -1.7 + std::log(odds_factor);
  Doubles all(glucose.size());
  for (size_t row = 0; row < all.size(); ++row)
    all[row] = expit(typical + (boldness * ((0.35 * (glucose[row] - kMeanGlucose)) + (1.2 * all_else[row]))));
  return all;
}

Scored RiskModel::score(const Ward& ward, double threshold) const {
  return binary(ward.cohort.outcome.truth.front(), risks(ward.glucose, ward.all_else), threshold);
}

}  // namespace wardcheck::made_up
