#include "session/queries.h"

#include <ranges>

#include "outcomes/classification.h"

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

// With several outputs, the largest move of any, with its sign.
double move_between(const Scored& from, const Scored& to, size_t row) {
  double largest = 0;
  for (size_t output = 0; output < from.labels(); ++output) {
    const double move = to.scores[output][row] - from.scores[output][row];
    if (std::abs(move) > std::abs(largest)) largest = move;
  }
  return largest;
}

double highest_score(const Scored& scored, size_t row) {
  return std::ranges::max(scored.scores | std::views::transform([&](const Doubles& scores) { return scores[row]; }));
}

class PatientList {
 public:
  PatientList(const Study& study, size_t model, std::optional<size_t> output, const StressedScores& stressed)
      : study_(&study), variances_(output ? stressed.jitter.variances_of(*output) : stressed.jitter.variances()) {
    const auto view = [&](const SharedScored& scored) {
      return output && scored->labels() > 1 ? std::make_shared<const Scored>(label_view(*scored, *output)) : scored;
    };
    models_ = collect(study.current.scored, view);
    clean_ = models_[model];
    for (const auto* name : {"blackout", "total_blackout"}) {
      if (const SharedScored* found = stressed.versions.find(name)) blackout_ = view(*found);
    }
  }

  [[nodiscard]] double value(PatientOrder key, size_t row) const {
    if (key == PatientOrder::blackout) return blackout_ == nullptr ? kMissing : move_between(*clean_, *blackout_, row);
    if (key == PatientOrder::jitter) return variances_.empty() ? kMissing : std::sqrt(variances_[row]);
    if (key == PatientOrder::score) return highest_score(*clean_, row);
    if (key != PatientOrder::disagreement) return static_cast<double>(row);
    double widest = 0;
    for (const SharedScored& other : models_) widest = std::max(widest, std::abs(move_between(*clean_, *other, row)));
    return widest;
  }

  [[nodiscard]] bool models_disagree(size_t row) const {
    return std::ranges::any_of(
        models_, [&](const SharedScored& other) { return !same_decision(clean_->flagged, row, other->flagged, row); });
  }

  [[nodiscard]] Patient describe(size_t row) const {
    const Outcome& outcome = study_->current.outcome;
    Patient patient{row,
                    study_->current.id(row),
                    outcome.kind->describe(outcome, row),
                    models_disagree(row),
                    {},
                    value(PatientOrder::blackout, row),
                    value(PatientOrder::jitter, row),
                    value(PatientOrder::disagreement, row)};
    for (const SharedScored& scored : models_) {
      const char* const flag = scored->flagged.front()[row] == 1 ? "flagged" : "";
      patient.models.push_back({highest_score(*scored, row),
                                scored->labels() > 1 ? labels_held(outcome.labels, scored->flagged, row) : flag});
    }
    patient.blackout_flips = blackout_ != nullptr && !same_decision(clean_->flagged, row, blackout_->flagged, row);
    if (const Timeline& timeline = study_->current.timeline; !timeline.empty())
      patient.scored_at = time_text(timeline.times[row]);
    return patient;
  }

 private:
  const Study* study_;
  std::vector<SharedScored> models_;
  SharedScored clean_;
  SharedScored blackout_;
  Doubles variances_;
};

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
  ThresholdAnswer answer{point, equal};
  if (const auto* kept = run_->kept.find<std::shared_ptr<const KeptAlerts>>())
    answer.alerts = (*kept)->at(model, point.threshold);
  return answer;
}

PatientsAnswer Queries::patients(const PatientsRequest& request) const {
  const Study& study = *run_->study;
  const size_t model = checked_index(request.model, "model", study.models.size());
  const PatientList list(study, model, checked_output(study, request.output),
                         run_->kept.at<KeptStress>()->scores(model));
  const PatientOrder sort = request.sort;
  const double direction = request.ascending ? 1 : -1;
  std::vector<std::pair<double, uint32_t>> order;
  size_t disagreeing = 0;
  for (uint32_t row = 0; row < study.current.size(); ++row) {
    const bool disagree = list.models_disagree(row);
    disagreeing += disagree ? 1 : 0;
    const double value = list.value(sort, row);
    if (disagree || !request.disagreeing)
      order.emplace_back(std::fmin(direction * (sort == PatientOrder::blackout ? std::abs(value) : value), HUGE_VAL),
                         row);
  }
  const auto clamped = [&](double count) { return whole(std::clamp(count, 0.0, static_cast<double>(order.size()))); };
  const double offset = std::fmax(request.offset, 0);
  const size_t end = clamped(offset + std::fmin(request.limit, 1000));
  std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(end));
  std::vector<Patient> patients;
  for (size_t i = clamped(offset); i < end; ++i) patients.push_back(list.describe(order[i].second));
  return {order.size(), disagreeing, patients};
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
