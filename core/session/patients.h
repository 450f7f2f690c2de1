// A list of single patients, filtered and sorted, for the page to show or save.
#pragma once

#include "analyses/stress/stress_test.h"
#include "table/sheet.h"

namespace wardcheck {

WARDCHECK_ENUM(PatientOrder, id, score, blackout, jitter, disagreement, stress)
// What a stress does to a patient's flag. A decision that is a choice among classes is only ever `changed`.
WARDCHECK_ENUM(Crossing, any, changed, lost, gained)

struct PatientsRequest {
  double model = 0;
  PatientOrder sort = PatientOrder::id;
  bool ascending = false;
  bool disagreeing = false;  // only the patients on whom the models disagree
  double offset = 0;
  double limit = 1000;
  double output = kMissing;  // with several, every number is of this one; if none is given, of whichever is largest
  std::string search;        // a part of the ID, in any letter case
  // One of these two names a stress: one of the report's `stress_effects`, or an input that everyone is to lack.
  std::string stress;
  std::string missing;
  Crossing crossing = Crossing::any;
  WARDCHECK_FIELDS(PatientsRequest, model, sort, ascending, disagreeing, offset, limit, output, search, stress, missing,
                   crossing)
};

struct PatientScore {
  double score = 0;
  std::string decision;
  WARDCHECK_FIELDS(PatientScore, score, decision)
};

struct Patient {
  size_t position = 0;
  std::string id;
  std::string outcome;
  bool disagree = false;
  std::vector<PatientScore> models;
  double blackout = kMissing;
  double jitter = kMissing;
  double disagreement = 0;
  bool blackout_flips = false;
  Omittable<std::string> scored_at;
  Omittable<PatientScore> stressed;
  WARDCHECK_FIELDS(Patient, position, id, outcome, disagree, models, blackout, jitter, disagreement, blackout_flips,
                   scored_at, stressed)
};

// Its counts are of the whole cohort, and `total` alone heeds the filters.
struct PatientsAnswer {
  size_t total = 0;
  size_t disagreeing = 0;
  size_t lost = 0;
  size_t gained = 0;
  std::vector<Patient> patients;
  WARDCHECK_FIELDS(PatientsAnswer, total, disagreeing, lost, gained, patients)
};

class PatientList {
 public:
  // `stressed` is the model's scores under the stress that was asked for, or null.
  PatientList(const Study& study, size_t model, std::optional<size_t> output, const StressedScores& tested,
              const SharedScored& stressed);

  [[nodiscard]] PatientsAnswer page(const PatientsRequest& request) const;
  [[nodiscard]] Sheet sheet(const PatientsRequest& request) const;

 private:
  using Order = std::vector<std::pair<double, uint32_t>>;

  // Not yet sorted.
  [[nodiscard]] Order listed(const PatientsRequest& request) const;
  [[nodiscard]] double value(PatientOrder key, size_t row) const;
  [[nodiscard]] bool models_disagree(size_t row) const;
  [[nodiscard]] bool crosses(Crossing crossing, size_t row) const;
  [[nodiscard]] PatientScore score_in(const Scored& scored, size_t row) const;
  [[nodiscard]] Patient describe(size_t row) const;

  const Study* study_;
  size_t model_;
  std::optional<size_t> output_;
  std::vector<SharedScored> models_;
  SharedScored blackout_;
  SharedScored stressed_;
  Doubles variances_;
};

}  // namespace wardcheck
