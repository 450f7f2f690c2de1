#include "study/study.h"

namespace wardcheck {

Design Setup::design(const Cohort& cohort, std::string purpose) const {
  return {.purpose = std::move(purpose),
          .size = cohort.size(),
          .options = intervals,
          .class_of = intervals.enabled ? kind().strata(cohort.outcome.truth) : Rows{},
          .cluster_of = cohort.cluster_of};
}

Strings Setup::input_columns() const {
  Strings columns;
  for (const Model& model : models) {
    for (const auto& column : model.input_columns()) {
      if (std::ranges::count(columns, column) == 0) columns.push_back(column);
    }
  }
  return columns;
}

Metrics Setup::judged_metrics(const Model& model) const {
  Metrics others{kind().metrics().calibration};
  if (!model.threshold_is_default) append(others, kind().metrics().at_threshold);
  Metrics judged{primary};
  for (const Metric* metric : others) {
    if (metric != primary && includes(metrics, metric)) judged.push_back(metric);
  }
  return judged;
}

Metrics Setup::stress_metrics() const {
  Metrics wanted{primary};
  if (kind().has_several_outputs) return wanted;
  for (const Metric* metric : {kind().metrics().skill, kind().metrics().calibration}) {
    if (metric != nullptr && metric != primary) wanted.push_back(metric);
  }
  return wanted;
}

const Metric& Setup::metric_named(const std::string& name, std::string_view setting) const {
  const Metrics& all = kind().metrics().all;
  if (const Metric* metric = find_metric(all, fold(name))) return *metric;
  refuse({Cause::invalid_setting, setting}, "A ", kind().name, " study has no metric ", in_quotes(name),
         ". Its metrics are ", join(collect(all, [](const Metric* metric) { return std::string(metric->name); }), ", "),
         ".");
}

Variant unaltered(const Cohort& cohort) {
  return {.name = std::string(Variant::kClean),
          .table = cohort.table,
          .id_column = cohort.id_column,
          .rows = std::make_shared<Rows>(cohort.rows)};
}

}  // namespace wardcheck
