// Questions that the page asks of a finished run. Patients' rows leave the study only this way, and in exports.
#pragma once

#include "analyses/alerts/alerts.h"
#include "analyses/stress/stress.h"
#include "session/run.h"

namespace wardcheck {

struct ModelRequest {
  double model = 0;
  WARDCHECK_FIELDS(ModelRequest, model)
};

// One of the last three is given. With none, the threshold flags a tenth of the patients.
struct ThresholdRequest {
  double model = 0;
  double output = 0;
  double threshold = kMissing;
  double sensitivity = kMissing;
  double flag_rate = kMissing;
  WARDCHECK_FIELDS(ThresholdRequest, model, output, threshold, sensitivity, flag_rate)
};

struct ThresholdAnswer {
  OperatingPoint point;
  std::vector<OperatingPoint> at_equal_flag_rate;  // by model
  Omittable<Alerts> alerts;
  WARDCHECK_FIELDS(ThresholdAnswer, point, at_equal_flag_rate, alerts)
};

WARDCHECK_ENUM(PatientOrder, id, score, blackout, jitter, disagreement)

struct PatientsRequest {
  double model = 0;
  PatientOrder sort = PatientOrder::id;
  bool ascending = false;
  bool disagreeing = false;  // only the patients on whom the models disagree
  double offset = 0;
  double limit = 1000;
  double output = kMissing;  // with several, every number is of this one; if none is given, of whichever is largest
  WARDCHECK_FIELDS(PatientsRequest, model, sort, ascending, disagreeing, offset, limit, output)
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
  WARDCHECK_FIELDS(Patient, position, id, outcome, disagree, models, blackout, jitter, disagreement, blackout_flips,
                   scored_at)
};

struct PatientsAnswer {
  size_t total = 0;
  size_t disagreeing = 0;
  std::vector<Patient> patients;
  WARDCHECK_FIELDS(PatientsAnswer, total, disagreeing, patients)
};

struct FlipperPath {
  std::string from;
  std::string to;
  bool flips = false;
  std::vector<Point> points;
  WARDCHECK_FIELDS(FlipperPath, from, to, flips, points)
};

struct SweepRequest {
  double position = 0;
  std::string feature;
  double output = kMissing;
  WARDCHECK_FIELDS(SweepRequest, position, feature, output)
};

class Queries {
 public:
  explicit Queries(Run& run) : run_(&run) {}

  ThresholdAnswer threshold(const ThresholdRequest& request);
  [[nodiscard]] PatientsAnswer patients(const PatientsRequest& request) const;
  // Some of the flipper paths.
  [[nodiscard]] std::vector<FlipperPath> paths(const ModelRequest& request) const;
  // One patient's sweep, for each model.
  void schedule_sweep(const SweepRequest& request, Steps& steps, Sweeps& sweeps);

 private:
  const Thresholds& thresholds(size_t model, size_t output);

  Run* run_;
  std::map<std::pair<size_t, size_t>, Thresholds> sorted_;
};

}  // namespace wardcheck
