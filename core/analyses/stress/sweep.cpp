#include "analyses/stress/sweep.h"

#include <numeric>

#include "analyses/stress/resiliency.h"
#include "models/scoring.h"

namespace wardcheck {
namespace {

constexpr size_t kPoints = 41;

// One output is chosen for all the models, so that their lines can share a chart.
size_t output_that_moves_most(const std::vector<std::vector<Columns>>& by_model) {
  std::pair<double, size_t> most{0, 0};
  for (const std::vector<Columns>& by_point : by_model) {
    for (size_t output = 0; output < by_point.front().size(); ++output) {
      const Moments range =
          moments(collect(by_point, [&](const Columns& scores) { return moments(scores[output]).mean; }));
      if (range.max - range.min > most.first) most = {range.max - range.min, output};
    }
  }
  return most.second;
}

Sweep describe_sweep(const Study& study, size_t model, size_t output, const Doubles& values,
                     const std::vector<Columns>& by_point) {
  const Scored& clean = *study.current.scored[model];
  Sweep sweep{.output = study.kind().output_names(study.current.outcome.labels)[output],
              .threshold = clean.thresholds[output],
              .patients = by_point.front().front().size()};
  std::vector<std::vector<Flags>> decisions;
  for (size_t i = 0; i < values.size(); ++i) {
    sweep.points.push_back({spread_at(values[i], by_point[i][output])});
    if (!study.kind().makes_decisions(clean)) continue;
    std::vector<Flags> decided = study.kind().decide(by_point[i], clean.thresholds);
    const Flags flagged = decided[output];
    // Each label has a decision of its own, so the flips are this label's. Classes share one decision.
    decisions.push_back(study.kind().decides_by_threshold ? std::vector<Flags>{flagged} : std::move(decided));
    sweep.points.back().flag_rate = share(std::ranges::count(flagged, 1), sweep.patients);
  }
  if (decisions.empty()) return sweep;
  size_t flipping = 0;
  size_t returning = 0;
  for (size_t row = 0; row < sweep.patients; ++row) {
    bool flipped = false;
    bool returned = false;
    for (size_t i = 1; i < values.size(); ++i) {
      if (same_decision(decisions[i], row, decisions[i - 1], row)) continue;
      flipped = true;
      for (size_t earlier = 0; earlier < i; ++earlier)
        returned = returned || same_decision(decisions[i], row, decisions[earlier], row);
      if (sweep.patients == 1) sweep.flips_at.push_back(std::midpoint(values[i - 1], values[i]));
    }
    flipping += flipped ? 1 : 0;
    returning += returned ? 1 : 0;
  }
  sweep.share_flipping = share(flipping, sweep.patients);
  sweep.share_flipping_back = share(returning, sweep.patients);
  return sweep;
}

}  // namespace

void schedule_sweep(const Study& study, const std::string& feature, const Perturbation& patients,
                    std::optional<size_t> output, Steps& steps, Sweeps& sweeps, Notices& notices) {
  const Doubles own = numeric_feature(study, study.current, feature).value_or(Doubles{});
  const Moments range = moments(own);
  if (range.constant())
    refuse({Cause::invalid_setting, "stress.sweep"}, in_quotes(feature),
           " is text or does not vary, so it has no range to sweep (--sweep).");
  Doubles values;
  for (size_t i = 0; i < kPoints; ++i) values.push_back(std::lerp(range.min, range.max, share(i, kPoints - 1)));
  const double own_value = patients.variant.size() == 1 ? own[patients.positions->front()] : kMissing;

  const auto answers = std::make_shared<std::vector<std::vector<Columns>>>(study.models.size());
  steps.stage("", 1, [=, &study, &notices] {
    std::vector<Pass> passes;
    for (const double value : values) {
      passes.push_back({set_to(patients, feature, value).variant, [answers](ScoresByModel scores) {
                          for (size_t model = 0; model < scores.size(); ++model)
                            (*answers)[model].push_back(std::move(scores[model]));
                        }});
    }
    return score_passes(study.models, std::move(passes), notices);
  });
  steps.then("", 0, [=, &study, &sweeps] {
    sweeps.assign(study.models.size(), std::nullopt);
    const size_t shown = output.value_or(output_that_moves_most(*answers));
    for (size_t model = 0; model < sweeps.size(); ++model) {
      if ((*answers)[model].front().empty()) continue;
      Sweep& sweep = sweeps[model].emplace(describe_sweep(study, model, shown, values, (*answers)[model]));
      sweep.feature = feature;
      sweep.own_value = own_value;
    }
  });
}

}  // namespace wardcheck
