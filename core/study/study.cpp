#include "study/study.h"

namespace wardcheck {

Variant ScoredCohort::unaltered() const {
  return {.table = table, .id_column = id_column, .rows = std::make_shared<Rows>(rows)};
}

IntervalOptions Study::interval_options() const {
  return {.enabled = settings.uncertainty,
          .level = settings.confidence_level,
          .resamples = whole(settings.resamples),
          .min_samples = whole(settings.min_samples),
          .seed = seed(),
          .stratify = settings.sampling == "stratified"};
}

Design Study::design(const Cohort& cohort, std::string purpose) const {
  return {.purpose = std::move(purpose),
          .size = cohort.size(),
          .options = interval_options(),
          .class_of = kind().strata(cohort.outcome.truth),
          .cluster_of = cohort.cluster_of};
}

Strings Study::input_columns() const {
  Strings columns;
  for (const Model& model : models) {
    for (const auto& column : model.input_columns()) {
      if (std::ranges::count(columns, column) == 0) columns.push_back(column);
    }
  }
  return columns;
}

Statistic improvement(const Metric& metric, const Statistic& first, const Statistic& second) {
  return derive({&first, &second},
                [&](auto values) { return metric.goodness(values[0]) - metric.goodness(values[1]); });
}

std::string verdict_on(const Estimate& gain, double margin) {
  if (gain.lower > margin) return "better";
  return gain.upper < -margin ? "worse" : "inconclusive";
}

}  // namespace wardcheck
