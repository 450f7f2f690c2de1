// Blackout, jitter and the flipper.
#include "analyses/stress/flipper.h"
#include "analyses/stress/jitter.h"
#include "analyses/stress/perturbations.h"
#include "analyses/stress/resiliency.h"
#include "teaching/made_up.h"
#include "teaching/topics.h"

namespace wardcheck {
namespace {

using namespace made_up;

Doubles blackout_rates() { return hundredths(0, 100, 10); }

// `clean`, with `rate` of the patients given their score from `without_input`.
Scored black_out(const Cohort& cohort, const Scored& clean, const Doubles& without_input, double rate) {
  if (rate == 0) return clean;
  const Perturbation patients = select_share(cohort, rate, kSeed, "blackout");
  return binary_kind().rescored(clean,
                                overlaid_scores(clean.scores, patients, {gather(without_input, *patients.positions)}));
}

double skill_kept(const Scored& clean, const Scored& stressed) {
  const Metric& skill = risk_metric("auroc");
  const Statistic before{.point = measure_once(skill, clean), .status = kEvaluated};
  const Statistic after{.point = measure_once(skill, stressed), .status = kEvaluated};
  return resiliency(binary_kind(), {&before}, {&after}).overall.point;
}

// Adds the point to the curve, and its height to the numbers if the control stands at `x`.
void trace(LessonResult& result, std::string_view name, double x, double y, double chosen) {
  auto curve = std::ranges::find(result.curves, name, [](const auto& named) { return std::string_view(named.first); });
  (curve == result.curves.end() ? result.curves.add(name) : curve->second).push_back({x, y});
  if (x == chosen) result.numbers.add(name, y);
}

LessonResult lose_glucose(const Choices& choices) {
  constexpr double kThreshold = 0.2;
  const Ward ward(2000);
  const Scored clean = RiskModel{}.score(ward, kThreshold);
  const Doubles filled = RiskModel{}.risks(Doubles(clean.size(), choices.at("fill")), ward.all_else);
  const double chosen = choices.at("rate");
  LessonResult result;
  for (const double rate : blackout_rates()) {
    const Scored stressed = black_out(ward.cohort, clean, filled, rate);
    trace(result, "resiliency", rate, skill_kept(clean, stressed), chosen);
    trace(result, "sensitivity", rate, measured("sensitivity", stressed), chosen);
    trace(result, "flag_rate", rate, measured("flag_rate", stressed), chosen);
    if (rate != chosen) continue;
    const Effect effect = count_crossings(binary_kind(), clean, stressed, clean.size());
    result.numbers.add("newly_flagged", effect.newly_flagged);
    result.numbers.add("no_longer_flagged", effect.no_longer_flagged);
    result.numbers.add("oe_ratio", measured("oe_ratio", stressed));
  }
  result.numbers.add("clean_sensitivity", measured("sensitivity", clean));
  return result;
}

Doubles noise_sds() { return hundredths(0, 200, 25); }

// Each row of `draws` is one draw. Shows patients spread evenly along the risk, each with their range over the draws.
void add_ranges(LessonResult& result, const Scored& clean, const Columns& draws) {
  constexpr size_t kShown = 40;
  const Rows order = ascending_order(clean.scores.front());
  const double threshold = clean.thresholds.front();
  std::vector<BandPoint> steady;
  std::vector<BandPoint> flipping;
  for (size_t i = 0; i < kShown; ++i) {
    const uint32_t row = order[((2 * i) + 1) * order.size() / (2 * kShown)];
    Doubles risks;
    for (const Doubles& draw : draws) risks.push_back(draw[row]);
    const Moments range = moments(risks);
    const Flags ends = binary_kind().decide({{range.min, range.max}}, Doubles{threshold}).front();
    (ends[0] == ends[1] ? steady : flipping)
        .push_back({static_cast<double>(i + 1), clean.scores.front()[row], range.min, range.max});
  }
  result.curves.add("steady", steady);
  result.curves.add("flipping", flipping);
}

LessonResult shake_glucose(const Choices& choices) {
  constexpr size_t kDraws = 20;
  const Ward ward(500);
  const auto clean = std::make_shared<const Scored>(RiskModel{}.score(ward, choices.at("threshold")));
  const Perturbation everyone = select_patients(ward.cohort, all_rows(clean->size()));
  const double chosen = choices.at("sd");
  LessonResult result;
  for (const double sd : noise_sds()) {
    JitterSpread spread(binary_kind(), clean);
    Columns draws;
    for (size_t draw = 0; draw < kDraws; ++draw) {
      const Variant noisy = jittered(everyone, "glucose", sd, kSeed, draw).variant;
      Doubles glucose = ward.glucose;
      for (size_t row = 0; row < glucose.size(); ++row) glucose[row] = noisy.alter(glucose[row], row);
      spread.add_draw({draws.emplace_back(RiskModel{}.risks(glucose, ward.all_else))});
    }
    Resampler resampler({.size = clean->size(), .options = {.enabled = false}});
    const Pending<JitterScores> pending = spread.measure(resampler);
    finish(resampler);
    const JitterScores scores = pending();
    trace(result, "stability", sd, scores.stability.point, chosen);
    trace(result, "flip_rate", sd, scores.decision_flip_rate.point, chosen);
    if (sd == chosen) add_ranges(result, *clean, draws);
  }
  return result;
}

constexpr size_t kPairs = 20;
Doubles walking_thresholds() { return hundredths(5, 95, 5); }

// The grid has a row for each pair: the risk at each of its evenly spaced steps.
LessonResult walk_between(const Choices& choices) {
  const Ward ward(500);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): value() checks
  const FlipperGrid grid = draw_flipper_grid(ward.cohort, kPairs, 21, kMissing, kSeed).value();
  const auto along = [&](const Doubles& feature) {
    Doubles values;
    for (const Pair& pair : grid.pairs) {
      for (size_t i = pair.begin; i < pair.end; ++i)
        values.push_back(std::lerp(feature[pair.a], feature[pair.b], grid.t[i]));
    }
    return values;
  };
  const Doubles risks = RiskModel{}.risks(along(ward.glucose), along(ward.all_else));
  const double chosen = choices.at("threshold");
  LessonResult result;
  for (const double threshold : walking_thresholds()) {
    const Walks walks = walk(grid, binary_kind(), {risks}, {threshold});
    trace(result, "position", threshold, moments(walks.flip).mean, chosen);
    trace(result, "never_flipped", threshold, moments(walks.never_flipped).mean, chosen);
    if (threshold != chosen) continue;
    const size_t pair = whole(choices.at("pair")) - 1;
    result.numbers.add("flips_at", walks.never_flipped[pair] == 1 ? kMissing : walks.flip[pair]);
  }
  for (const Pair& pair : grid.pairs) result.grid.emplace_back(risks.begin() + pair.begin, risks.begin() + pair.end);
  return result;
}

// Two models of HbA1c that know nothing but glucose, and fall back on the cohort's mean without it.
LessonResult compare_ratios(const Choices& choices) {
  constexpr size_t kSize = 4000;
  constexpr double kStrongR2 = 0.8;
  const Doubles signal = normals("hba1c", kSize);
  const Doubles noise = normals("reading", kSize);
  Doubles truth;
  for (const double value : signal) truth.push_back(6 + value);
  const auto guessed = std::make_shared<const Scored>(regression(truth, Doubles(kSize, moments(truth).mean)));
  const double chosen = choices.at("rate");
  LessonResult result;
  for (const auto& [model, r2] : {std::pair{"strong", kStrongR2}, {"weak", choices.at("weak_r2")}}) {
    // The best prediction from a reading that explains `r2` of the variance.
    Doubles predicted(kSize);
    for (size_t row = 0; row < kSize; ++row)
      predicted[row] = 6 + (r2 * signal[row]) + (std::sqrt(r2 * (1 - r2)) * noise[row]);
    // As in a study's scan, a rate weights both versions of each patient, so no choice of patients adds noise.
    const Doubles rates = blackout_rates();
    Resampler resampler({.size = kSize, .options = {.enabled = false}});
    const auto clean = std::make_shared<const Scored>(regression(truth, predicted));
    const Measured& skill = resampler.mix({clean, {&metric_of(Measures::values, "r2")}}, guessed, rates);
    const Measured& rmse = resampler.mix({clean, {&metric_of(Measures::values, "rmse")}}, guessed, rates);
    finish(resampler);
    for (size_t i = 0; i < rates.size(); ++i) {
      const Resiliency kept = resiliency(regression_kind(), {&skill[0].second}, {&skill[i].second});
      trace(result, concat(model, "_r2_ratio"), rates[i], kept.overall.point, chosen);
      trace(result, concat(model, "_rmse_ratio"), rates[i], rmse[0].second.point / rmse[i].second.point, chosen);
    }
  }
  return result;
}

}  // namespace

Lesson missing_lab_lesson() {
  return {"missing-lab", {{"rate", blackout_rates(), 1}, {"fill", hundredths(0, 1200, 100), 0}}, lose_glucose};
}

Lesson noise_lesson() {
  return {"noise", {{"sd", noise_sds(), 0.5}, {"threshold", hundredths(5, 80, 5), 0.2}}, shake_glucose};
}

Lesson walking_lesson() {
  return {"walking",
          {{"pair", hundredths(100, 100 * kPairs, 100), 1}, {"threshold", walking_thresholds(), 0.25}},
          walk_between};
}

Lesson r2_lesson() {
  return {"r2", {{"rate", blackout_rates(), 0.5}, {"weak_r2", hundredths(10, 70, 10), 0.2}}, compare_ratios};
}

}  // namespace wardcheck
