// Ways to change a cohort's rows. Each depends on the seed and the patient's place in the cohort alone.
#pragma once

#include "study/study.h"

namespace wardcheck {

// Only the rows that change are scored again.
struct Perturbation {
  Variant variant;
  std::shared_ptr<const Rows> positions;  // where the variant's rows are in the cohort, ascending
};

// These patients, not yet changed.
Perturbation select_patients(const Cohort& cohort, Rows positions);

// `rate` of the patients: rounded, and at least one.
Perturbation select_share(const Cohort& cohort, double rate, uint64_t seed, std::string_view purpose);

// All patients, or a seeded sample of `most`.
Perturbation select_sample(const Cohort& cohort, size_t most, uint64_t seed);

Perturbation blacked_out(Perturbation patients, Strings columns);
Perturbation jittered(Perturbation patients, const std::string& feature, double sd, uint64_t seed, size_t draw);
Perturbation in_other_units(Perturbation patients, const std::string& feature, double factor, double offset);
Perturbation set_to(Perturbation patients, const std::string& feature, double value);

// `clean`, with `changed` in the perturbed patients' places.
template <typename Values>
Values overlaid(Values clean, const Perturbation& perturbation, const Values& changed) {
  for (size_t i = 0; i < changed.size(); ++i) clean[(*perturbation.positions)[i]] = changed[i];
  return clean;
}

// The same for a model's scores. A model that was not asked has none, and keeps its clean ones.
Columns overlaid_scores(Columns clean, const Perturbation& perturbation, const Columns& changed);

// The feature's value for each patient, or none if it is text.
std::optional<Doubles> numeric_feature(const Setup& study, const Cohort& cohort, const std::string& feature);

}  // namespace wardcheck
