// Questions that the page asks of a finished run. Patients' rows leave the study only this way, and in exports.
#pragma once

#include "analyses/alerts/alerts.h"
#include "analyses/stress/stress.h"
#include "session/patients.h"
#include "session/run.h"

namespace wardcheck {

struct ModelRequest {
  double model = 0;
  WARDCHECK_FIELDS(ModelRequest, model)
};

// A threshold, a sensitivity or a flag rate is given. With none, the threshold flags a tenth of the patients.
struct ThresholdRequest {
  double model = 0;
  double output = 0;
  double threshold = kMissing;
  double sensitivity = kMissing;
  double flag_rate = kMissing;
  double volume = kMissing;  // a number of patients, to give the workload for
  WARDCHECK_FIELDS(ThresholdRequest, model, output, threshold, sensitivity, flag_rate, volume)
};

struct ThresholdAnswer {
  OperatingPoint point;
  std::vector<OperatingPoint> at_equal_flag_rate;  // by model
  Omittable<Alerts> alerts;
  Omittable<Workload> for_volume;
  Omittable<SettingPlace> own_setting;  // where to set the threshold for this model alone
  WARDCHECK_FIELDS(ThresholdAnswer, point, at_equal_flag_rate, alerts, for_volume, own_setting)
};

struct FlipperPath {
  std::string from;
  std::string to;
  bool flips = false;
  std::vector<Point> points;
  WARDCHECK_FIELDS(FlipperPath, from, to, flips, points)
};

struct InputRequest {
  std::string input;
  WARDCHECK_FIELDS(InputRequest, input)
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
  // All that the request lists, whatever its offset and limit.
  [[nodiscard]] Sheet patients_sheet(const PatientsRequest& request) const;
  // Scores every patient without one input, so that the requests that follow can name it as `missing`.
  void schedule_blackout(const std::string& input, Steps& steps);
  // Some of the flipper paths.
  [[nodiscard]] std::vector<FlipperPath> paths(const ModelRequest& request) const;
  // One patient's sweep, for each model.
  void schedule_sweep(const SweepRequest& request, Steps& steps, Sweeps& sweeps);

 private:
  const Thresholds& thresholds(size_t model, size_t output);
  [[nodiscard]] PatientList list_for(const PatientsRequest& request) const;

  Run* run_;
  std::map<std::pair<size_t, size_t>, Thresholds> sorted_;
  // Only the last input that was asked for is kept. A model that cannot do without it has no scores.
  std::string blacked_out_;
  std::vector<SharedScored> without_input_;
};

}  // namespace wardcheck
