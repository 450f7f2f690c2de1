#include "session/queries.h"

#include <ranges>

#include "analyses/stress/stress.h"
#include "base/json.h"
#include "outcomes/classification.h"

namespace wardcheck {
namespace {

size_t index_at(const Json& request, std::string_view key, size_t count) {
  const double index = std::fmax(number_at(request, key), 0);
  if (index >= static_cast<double>(count)) refuse({Cause::invalid_request}, "The study has no ", key, " ", index, ".");
  return whole(index);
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
  PatientList(const Study& study, size_t model, const StressedScores& stressed)
      : study_(&study), clean_(study.current.scored[model].get()), variances_(stressed.jitter.variances()) {
    for (const auto* name : {"blackout", "total_blackout"}) {
      if (const SharedScored* found = stressed.versions.find(name)) blackout_ = found->get();
    }
  }

  [[nodiscard]] double value(std::string_view key, size_t row) const {
    if (key == "blackout") return blackout_ == nullptr ? kMissing : move_between(*clean_, *blackout_, row);
    if (key == "jitter") return variances_.empty() ? kMissing : std::sqrt(variances_[row]);
    if (key == "score") return highest_score(*clean_, row);
    if (key != "disagreement") return static_cast<double>(row);
    double widest = 0;
    for (const SharedScored& other : study_->current.scored)
      widest = std::max(widest, std::abs(move_between(*clean_, *other, row)));
    return widest;
  }

  [[nodiscard]] bool models_disagree(size_t row) const {
    return std::ranges::any_of(study_->current.scored, [&](const SharedScored& other) {
      return !same_decision(clean_->flagged, row, other->flagged, row);
    });
  }

  [[nodiscard]] Json describe(size_t row) const {
    Json patient{{"position", row},
                 {"id", study_->current.id(row)},
                 {"outcome", study_->kind().describe(study_->current.outcome, row)},
                 {"disagree", models_disagree(row)}};
    for (const SharedScored& scored : study_->current.scored) {
      const Json decision = study_->kind().has_several_outputs
                                ? Json(labels_held(study_->current.outcome.labels, scored->flagged, row))
                                : Json(scored->flagged.front()[row] == 1 ? "flagged" : "");
      patient["models"].push_back({{"score", highest_score(*scored, row)}, {"decision", decision}});
    }
    for (const auto* key : {"blackout", "jitter", "disagreement"}) patient[key] = value(key, row);
    patient["blackout_flips"] = blackout_ != nullptr && !same_decision(clean_->flagged, row, blackout_->flagged, row);
    return patient;
  }

 private:
  const Study* study_;
  const Scored* clean_;
  const Scored* blackout_ = nullptr;
  Doubles variances_;
};

}  // namespace

const Thresholds& Queries::thresholds(size_t model, size_t output) {
  const Scored& scored = *run_->study->current.scored[model];
  return sorted_.try_emplace({model, output}, scored.truth[output], scored.scores[output], scored.probabilities)
      .first->second;
}

Json Queries::threshold(const Json& request) {
  const Study& study = *run_->study;
  if (!study.kind().predicts_risks) refuse({Cause::invalid_request}, "A regression study has no threshold to explore.");
  const size_t model = index_at(request, "model", study.models.size());
  const size_t output = index_at(request, "output", study.current.outcome.truth.size());
  const Thresholds& own = thresholds(model, output);
  double wanted = number_at(request, "threshold");
  if (const double sensitivity = number_at(request, "sensitivity"); !std::isnan(sensitivity))
    wanted = own.for_sensitivity(sensitivity);
  if (const double rate = number_at(request, "flag_rate"); !std::isnan(rate)) wanted = own.for_flag_rate(rate);
  const OperatingPoint point = own.at(std::isnan(wanted) ? quantile(own.scores(), 0.9) : wanted);
  std::vector<OperatingPoint> equal;
  for (size_t other = 0; other < study.models.size(); ++other) {
    const Thresholds& theirs = thresholds(other, output);
    equal.push_back(other == model ? point : theirs.at(theirs.for_flag_rate(point.flag_rate)));
  }
  return {{"point", point}, {"at_equal_flag_rate", equal}};
}

Json Queries::patients(const Json& request) const {
  const Study& study = *run_->study;
  const size_t model = index_at(request, "model", study.models.size());
  const PatientList list(study, model, run_->kept.at<KeptStress>()->scores(model));
  const std::string sort = text_at(request, "sort");
  const double direction = at_path(request, "ascending") == true ? 1 : -1;
  const bool only_disagreeing = at_path(request, "disagreeing") == true;
  std::vector<std::pair<double, uint32_t>> order;
  size_t disagreeing = 0;
  for (uint32_t row = 0; row < study.current.size(); ++row) {
    const bool disagree = list.models_disagree(row);
    disagreeing += disagree ? 1 : 0;
    const double value = list.value(sort, row);
    if (disagree || !only_disagreeing)
      order.emplace_back(std::fmin(direction * (sort == "blackout" ? std::abs(value) : value), HUGE_VAL), row);
  }
  const auto clamped = [&](double count) { return whole(std::clamp(count, 0.0, static_cast<double>(order.size()))); };
  const double offset = std::fmax(number_at(request, "offset"), 0);
  const size_t end = clamped(offset + std::fmin(number_at(request, "limit"), 1000));
  std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(end));
  Json patients = Json::array();
  for (size_t i = clamped(offset); i < end; ++i) patients.push_back(list.describe(order[i].second));
  return {{"total", order.size()}, {"disagreeing", disagreeing}, {"patients", patients}};
}

Json Queries::paths(const Json& request) const {
  constexpr size_t kShown = 40;
  const auto& walks = run_->kept.at<KeptStress>()->scores(index_at(request, "model", run_->study->models.size())).walks;
  const auto& grid = run_->kept.at<KeptStress>()->plan().flipper;
  Json paths = Json::array();
  if (!walks || !grid) return paths;
  for (size_t i = 0; i < std::min(kShown, grid->pairs.size()); ++i) {
    const Pair& pair = grid->pairs[i];
    std::vector<Point> points;
    for (size_t step = pair.begin; step < pair.end; ++step) points.push_back({grid->t[step], walks->margin[step]});
    paths.push_back({{"from", run_->study->current.id(pair.a)},
                     {"to", run_->study->current.id(pair.b)},
                     {"flips", walks->never_flipped[i] == 0},
                     {"points", points}});
  }
  return paths;
}

void Queries::schedule_sweep(const Json& request, Steps& steps, Json& answer) {
  const Study& study = *run_->study;
  const auto position = static_cast<uint32_t>(index_at(request, "position", study.current.size()));
  const std::string feature = study.current.table->column(text_at(request, "feature"), "stress.feature").name();
  const auto sweeps = std::make_shared<Sweeps>();
  wardcheck::schedule_sweep(study, feature, select_patients(study.current, {position}), steps, *sweeps, run_->notices);
  steps.then("", 0, [sweeps, &answer] { answer = *sweeps; });
}

}  // namespace wardcheck
