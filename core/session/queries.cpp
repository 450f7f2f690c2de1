#include "session/queries.h"

namespace wardcheck {
namespace {

size_t checked_index(double asked, std::string_view key, size_t count) {
  const double index = std::fmax(asked, 0);
  if (index >= static_cast<double>(count)) refuse({Cause::invalid_request}, "The study has no ", key, " ", index, ".");
  return whole(index);
}

std::optional<size_t> checked_output(const Study& study, double asked) {
  if (std::isnan(asked)) return std::nullopt;
  return checked_index(asked, "output", study.current.outcome.truth.size());
}

}  // namespace

const Thresholds& Queries::thresholds(size_t model, size_t output) {
  const Scored& scored = *run_->study->current.scored[model];
  return sorted_.try_emplace({model, output}, scored, output).first->second;
}

ThresholdAnswer Queries::threshold(const ThresholdRequest& request) {
  const Study& study = *run_->study;
  if (!study.kind().predicts_risks) refuse({Cause::invalid_request}, "A regression study has no threshold to explore.");
  const size_t model = checked_index(request.model, "model", study.models.size());
  const size_t output = checked_index(request.output, "output", study.current.outcome.truth.size());
  const Thresholds& own = thresholds(model, output);
  double wanted = request.threshold;
  if (study.current.scored[model]->probabilities && (wanted < 0 || wanted > 1))
    refuse({Cause::invalid_request}, "The threshold is ", wanted,
           ", but these risks lie between 0 and 1. For 15%, give 0.15.");
  if (!std::isnan(request.sensitivity)) wanted = own.for_sensitivity(request.sensitivity);
  if (!std::isnan(request.flag_rate)) wanted = own.for_flag_rate(request.flag_rate);
  const OperatingPoint point = own.at(std::isnan(wanted) ? own.for_flag_rate(0.1) : wanted);
  std::vector<OperatingPoint> equal;
  for (size_t other = 0; other < study.models.size(); ++other) {
    const Thresholds& theirs = thresholds(other, output);
    equal.push_back(other == model ? point : theirs.at(theirs.for_flag_rate(point.flag_rate)));
    // Net benefits can be compared only if a false alarm weighs the same in each.
    equal.back().net_benefit =
        std::isnan(point.net_benefit) ? kMissing : net_benefit(equal.back().counts, point.threshold);
    equal.back().net_benefit_treat_all = point.net_benefit_treat_all;
  }
  ThresholdAnswer answer{
      .point = point, .at_equal_flag_rate = equal, .own_setting = study.models[model].threshold_setting};
  if (request.volume > 0) answer.for_volume = workload_for(point.counts, request.volume);
  if (const auto* kept = run_->kept.find<std::shared_ptr<const KeptAlerts>>())
    answer.alerts = (*kept)->at(model, point.threshold);
  return answer;
}

PatientList Queries::list_for(const PatientsRequest& request) const {
  const Study& study = *run_->study;
  const size_t model = checked_index(request.model, "model", study.models.size());
  const StressedScores& tested = run_->kept.at<KeptStress>()->scores(model);
  SharedScored stressed;
  if (!request.missing.empty()) {
    if (request.missing != blacked_out_)
      refuse({Cause::invalid_request}, "The patients have not been scored without ", in_quotes(request.missing), ".");
    stressed = without_input_[model];
  } else if (const SharedScored* found = tested.versions.find(request.stress)) {
    stressed = *found;
  }
  if (stressed == nullptr && !(request.missing + request.stress).empty())
    refuse({Cause::invalid_request}, study.models[model].name, " has no scores under that stress.");
  return {study, model, checked_output(study, request.output), tested, stressed};
}

PatientsAnswer Queries::patients(const PatientsRequest& request) const { return list_for(request).page(request); }

Sheet Queries::patients_sheet(const PatientsRequest& request) const { return list_for(request).sheet(request); }

void Queries::schedule_blackout(const std::string& input, Steps& steps) {
  if (input.empty() || input == blacked_out_) return;
  const Study& study = *run_->study;
  if (!includes(study.input_columns(), input))
    refuse({Cause::invalid_request}, "No model takes ", in_quotes(input), ".");
  const auto keep = [this, &study, input](ScoresByModel scores) {
    without_input_.assign(scores.size(), nullptr);
    for (size_t model = 0; model < scores.size(); ++model) {
      if (scores[model].empty() || are_withheld(scores[model])) continue;
      without_input_[model] =
          std::make_shared<Scored>(study.kind().rescored(*study.current.scored[model], std::move(scores[model])));
    }
    blacked_out_ = input;
  };
  const Pass pass{blacked_out(select_patients(study.current, all_rows(study.current.size())), {input}).variant, keep};
  steps.stage("Scoring the patients", 1,
              [this, &study, pass] { return score_passes(study.models, {pass}, run_->notices); });
}

std::vector<FlipperPath> Queries::paths(const ModelRequest& request) const {
  constexpr size_t kShown = 40;
  const auto& walks =
      run_->kept.at<KeptStress>()->scores(checked_index(request.model, "model", run_->study->models.size())).walks;
  const auto& grid = run_->kept.at<KeptStress>()->plan().flipper;
  std::vector<FlipperPath> paths;
  if (!walks || !grid) return paths;
  for (size_t i = 0; i < std::min(kShown, grid->pairs.size()); ++i) {
    const Pair& pair = grid->pairs[i];
    std::vector<Point> points;
    for (size_t step = pair.begin; step < pair.end; ++step) points.push_back({grid->t[step], walks->margin[step]});
    paths.push_back(
        {run_->study->current.id(pair.a), run_->study->current.id(pair.b), walks->never_flipped[i] == 0, points});
  }
  return paths;
}

void Queries::schedule_sweep(const SweepRequest& request, Steps& steps, Sweeps& sweeps) {
  const Study& study = *run_->study;
  const auto position = static_cast<uint32_t>(checked_index(request.position, "position", study.current.size()));
  const std::string feature = study.current.table->column(request.feature, "stress.feature").name();

  wardcheck::schedule_sweep(study, feature, select_patients(study.current, {position}),
                            checked_output(study, request.output), steps, sweeps, run_->notices);
}

}  // namespace wardcheck
