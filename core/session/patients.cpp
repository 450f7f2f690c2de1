#include "session/patients.h"

#include <ranges>

#include "outcomes/classification.h"

namespace wardcheck {
namespace {

// With several outputs, the largest move of any, with its sign.
double move_between(const Scored& from, const SharedScored& to, size_t row) {
  if (to == nullptr) return kMissing;
  double largest = 0;
  for (size_t output = 0; output < from.labels(); ++output) {
    const double move = to->scores[output][row] - from.scores[output][row];
    if (std::abs(move) > std::abs(largest)) largest = move;
  }
  return largest;
}

double highest_score(const Scored& scored, size_t row) {
  return std::ranges::max(scored.scores | std::views::transform([&](const Doubles& scores) { return scores[row]; }));
}

void add_scores(Sheet& sheet, const std::string& name, const std::vector<PatientScore>& scores) {
  sheet.add(name, "double", collect(scores, &PatientScore::score));
  sheet.add(name + " decision", collect(scores, &PatientScore::decision));
}

}  // namespace

PatientList::PatientList(const Study& study, size_t model, std::optional<size_t> output, const StressedScores& tested,
                         const SharedScored& stressed)
    : study_(&study),
      model_(model),
      output_(output),
      variances_(output ? tested.jitter.variances_of(*output) : tested.jitter.variances()) {
  const auto view = [&](const SharedScored& scored) {
    return output && scored && scored->labels() > 1 ? std::make_shared<const Scored>(label_view(*scored, *output))
                                                    : scored;
  };
  models_ = collect(study.current.scored, view);
  stressed_ = view(stressed);
  for (const auto* name : {"blackout", "total_blackout"}) {
    if (const SharedScored* found = tested.versions.find(name)) blackout_ = view(*found);
  }
}

double PatientList::value(PatientOrder key, size_t row) const {
  const Scored& clean = *models_[model_];
  if (key == PatientOrder::blackout) return move_between(clean, blackout_, row);
  if (key == PatientOrder::stress) return move_between(clean, stressed_, row);
  if (key == PatientOrder::jitter) return variances_.empty() ? kMissing : std::sqrt(variances_[row]);
  if (key == PatientOrder::score) return highest_score(clean, row);
  if (key != PatientOrder::disagreement) return static_cast<double>(row);
  double widest = 0;
  for (const SharedScored& other : models_) widest = std::max(widest, std::abs(move_between(clean, other, row)));
  return widest;
}

bool PatientList::models_disagree(size_t row) const {
  return std::ranges::any_of(models_, [&](const SharedScored& other) {
    return !same_decision(models_[model_]->flagged, row, other->flagged, row);
  });
}

bool PatientList::crosses(Crossing crossing, size_t row) const {
  if (crossing == Crossing::any) return true;
  if (stressed_ == nullptr || same_decision(models_[model_]->flagged, row, stressed_->flagged, row)) return false;
  if (crossing == Crossing::changed) return true;
  return stressed_->labels() == 1 && (stressed_->flagged.front()[row] == 1) == (crossing == Crossing::gained);
}

PatientScore PatientList::score_in(const Scored& scored, size_t row) const {
  const char* const flag = scored.flagged.front()[row] == 1 ? "flagged" : "";
  return {highest_score(scored, row),
          scored.labels() > 1 ? labels_held(study_->current.outcome.labels, scored.flagged, row) : flag};
}

Patient PatientList::describe(size_t row) const {
  const Outcome& outcome = study_->current.outcome;
  Patient patient{row,
                  study_->current.id(row),
                  outcome.kind->describe(outcome, row),
                  models_disagree(row),
                  collect(models_, [&](const SharedScored& scored) { return score_in(*scored, row); }),
                  value(PatientOrder::blackout, row),
                  value(PatientOrder::jitter, row),
                  value(PatientOrder::disagreement, row)};
  patient.blackout_flips =
      blackout_ != nullptr && !same_decision(models_[model_]->flagged, row, blackout_->flagged, row);
  if (const Timeline& timeline = study_->current.timeline; !timeline.empty())
    patient.scored_at = time_text(timeline.times[row]);
  if (stressed_ != nullptr) patient.stressed = score_in(*stressed_, row);
  return patient;
}

PatientList::Order PatientList::listed(const PatientsRequest& request) const {
  const std::string sought = fold(request.search);
  const bool by_size = request.sort == PatientOrder::blackout || request.sort == PatientOrder::stress;
  const double direction = request.ascending ? 1 : -1;
  Order order;
  for (uint32_t row = 0; row < study_->current.size(); ++row) {
    if ((request.disagreeing && !models_disagree(row)) || !crosses(request.crossing, row)) continue;
    if (!sought.empty() && !fold(study_->current.id(row)).contains(sought)) continue;
    const double key = value(request.sort, row);
    order.emplace_back(std::fmin(direction * (by_size ? std::abs(key) : key), HUGE_VAL), row);
  }
  return order;
}

PatientsAnswer PatientList::page(const PatientsRequest& request) const {
  constexpr double kLongestPage = 1000;
  Order order = listed(request);
  PatientsAnswer answer{.total = order.size()};
  for (size_t row = 0; row < study_->current.size(); ++row) {
    answer.disagreeing += models_disagree(row) ? 1 : 0;
    answer.lost += crosses(Crossing::lost, row) ? 1 : 0;
    answer.gained += crosses(Crossing::gained, row) ? 1 : 0;
  }
  const auto clamped = [&](double count) { return whole(std::clamp(count, 0.0, static_cast<double>(order.size()))); };
  const double offset = std::fmax(request.offset, 0);
  const size_t end = clamped(offset + std::fmin(request.limit, kLongestPage));
  std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(end));
  for (size_t i = clamped(offset); i < end; ++i) answer.patients.push_back(describe(order[i].second));
  return answer;
}

Sheet PatientList::sheet(const PatientsRequest& request) const {
  Order order = listed(request);
  std::ranges::sort(order);
  const Rows rows = collect(order, &Order::value_type::second);
  const Cohort& cohort = study_->current;
  const auto named = [&](size_t model) {
    const bool of_one = output_ && study_->kind().has_several_outputs;
    return concat(study_->models[model].name, of_one ? " for " + cohort.outcome.labels[*output_] : "");
  };
  const auto scores_in = [&](const Scored& scored) {
    return collect(rows, [&](uint32_t row) { return score_in(scored, row); });
  };
  Sheet sheet{"patients"};
  sheet.add("id", collect(rows, [&](uint32_t row) { return cohort.id(row); }));
  if (!cohort.timeline.empty()) sheet.add("scored at", collect(gather(cohort.timeline.times, rows), time_text));
  sheet.add("outcome", collect(rows, [&](uint32_t row) { return study_->kind().describe(cohort.outcome, row); }));
  for (size_t model = 0; model < models_.size(); ++model) add_scores(sheet, named(model), scores_in(*models_[model]));
  if (stressed_ == nullptr) return sheet;
  const std::string stress = request.missing.empty() ? " under " + request.stress : " without " + request.missing;
  add_scores(sheet, named(model_) + stress, scores_in(*stressed_));
  return sheet;
}

}  // namespace wardcheck
