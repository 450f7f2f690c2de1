#include "analyses/stress/perturbations.h"

#include "uncertainty/random.h"

namespace wardcheck {
namespace {

Perturbation altered(Perturbation patients, std::string name, Strings columns,
                     std::function<double(double, size_t)> alter) {
  patients.variant.name = std::move(name);
  patients.variant.altered = std::move(columns);
  patients.variant.alter = std::move(alter);
  return patients;
}

}  // namespace

Perturbation select_patients(const Cohort& cohort, Rows positions) {
  auto rows = std::make_shared<Rows>(gather(cohort.rows, positions));
  return {{.table = cohort.table, .id_column = cohort.id_column, .rows = rows},
          std::make_shared<Rows>(std::move(positions))};
}

Perturbation select_share(const Cohort& cohort, double rate, uint64_t seed, std::string_view purpose) {
  const size_t count = std::max<size_t>(1, whole(std::round(rate * static_cast<double>(cohort.size()))));
  return select_patients(cohort, Random(seed, purpose).choose(count, cohort.size()));
}

Perturbation select_sample(const Cohort& cohort, size_t most, uint64_t seed) {
  return select_patients(cohort, Random(seed, "sample").choose(std::min(most, cohort.size()), cohort.size()));
}

Perturbation blacked_out(Perturbation patients, Strings columns) {
  return altered(std::move(patients), std::string(Variant::kBlackout), std::move(columns), {});
}

Perturbation jittered(Perturbation patients, const std::string& feature, double sd, uint64_t seed, size_t draw) {
  auto add_noise = [sd, positions = patients.positions, noise = Random(seed, "jitter " + feature, draw)](
                       double value, size_t i) { return value + (sd * noise.normal_at((*positions)[i])); };
  return altered(std::move(patients), concat("jitter_", draw), {feature}, add_noise);
}

Perturbation in_other_units(Perturbation patients, const std::string& feature, double factor, double offset) {
  return altered(std::move(patients), "unit_mix_up", {feature},
                 [=](double value, size_t) { return (value * factor) + offset; });
}

Perturbation set_to(Perturbation patients, const std::string& feature, double value) {
  return altered(std::move(patients), "sweep", {feature}, [=](double, size_t) { return value; });
}

Columns overlaid_scores(Columns clean, const Perturbation& perturbation, const Columns& changed) {
  for (size_t label = 0; label < changed.size(); ++label)
    clean[label] = overlaid(std::move(clean[label]), perturbation, changed[label]);
  return clean;
}

std::optional<Doubles> numeric_feature(const Setup& study, const Cohort& cohort, const std::string& feature) {
  const Column& column = cohort.table->column(feature, "stress.feature");
  bool fed = false;
  for (const Model& model : study.models) {
    const Feed* const feed = model.feed_of(column.name());
    if (feed != nullptr && feed->is_text()) return std::nullopt;
    fed = fed || feed != nullptr;
  }
  if (!fed && !cohort.table->is_numeric(column)) return std::nullopt;
  return gather(cohort.table->checked_numbers(column, cohort.rows), cohort.rows);
}

}  // namespace wardcheck
