#include "study/capacity.h"

#include "metrics/thresholds.h"

namespace wardcheck {
namespace {

void flag_again(ScoredCohort& cohort, size_t model, const Doubles& thresholds) {
  for (std::vector<SharedScored>* by_model : {&cohort.scored, &cohort.log.scored, &cohort.training}) {
    if (by_model->empty()) continue;
    Scored scored = *(*by_model)[model];
    scored.thresholds = thresholds;
    scored.flagged = flag_by_threshold(scored.scores, thresholds);
    (*by_model)[model] = std::make_shared<Scored>(std::move(scored));
  }
  if (!cohort.watched) return;
  const auto watched = std::make_shared<ScoredCohort>(*cohort.watched);
  flag_again(*watched, model, thresholds);
  cohort.watched = watched;
}

void note_unfilled(const std::string& model, const Scored& scored, double capacity, Notices& notices) {
  constexpr double kWellFilled = 0.9;
  const auto flagged = static_cast<size_t>(std::ranges::count(scored.flagged.front(), 1));
  const double rate = share(flagged, scored.size());
  if (flagged > 0 && rate >= kWellFilled * capacity) return;
  notify(notices, CapacityNotice::capacity_unfilled, model, " flags ", rounded(100 * rate), "% where the capacity is ",
         rounded(100 * capacity), "%, because those with its next score would take it over.");
}

}  // namespace

void await_capacity(Setup& study) {
  if (!study.capacity) return;
  if (!study.kind().gives_one_risk()) {
    refuse({Cause::invalid_setting, "evaluation.capacity", "", {{"evaluation.capacity", ""}}},
           "A capacity (--capacity) flags those with the highest risk of one event, and this study is ",
           study.kind().name, ".");
  }
  if (std::ranges::none_of(study.models, &Model::threshold_is_default)) {
    refuse({Cause::invalid_setting, "evaluation.capacity", "", {{"evaluation.capacity", ""}}},
           "Every model has a threshold of its own, so the capacity (--capacity) would go unused.");
  }
  for (Model& model : study.models) {
    if (std::exchange(model.threshold_is_default, false)) model.thresholds = {kMissing};
  }
}

void fill_capacity(Study& study, Notices& notices) {
  if (!study.capacity) return;
  for (size_t i = 0; i < study.models.size(); ++i) {
    Model& model = study.models[i];
    if (!std::isnan(model.thresholds.front())) continue;
    model.thresholds = {Thresholds(*study.current.scored[i]).for_capacity(*study.capacity)};
    model.capacity = study.capacity;
    flag_again(study.current, i, model.thresholds);
    if (study.reference) flag_again(*study.reference, i, model.thresholds);
    note_unfilled(model.name, *study.current.scored[i], *study.capacity, notices);
  }
  notify(notices, CapacityNotice::threshold_from_capacity, "Thresholds were chosen to flag at most ",
         rounded(100 * *study.capacity),
         "% of this cohort. Another's share will differ, and the intervals take each threshold as given.");
}

}  // namespace wardcheck
