#include "analyses/stress/stress_test.h"

#include <map>

namespace wardcheck {
namespace {

// Statistics by name, overall and for each label, in the order of the report.
struct Scores {
  Measured overall;
  std::vector<Measured> by_label;

  void add_by_label(std::string_view name, const std::vector<Statistic>& statistics, const Statistic& otherwise) {
    for (size_t label = 0; label < by_label.size(); ++label)
      by_label[label].add(name, statistics.empty() ? otherwise : statistics[label]);
  }
};

void add_blackout(Scores& scores, const OutcomeKind& kind, const ModelMeasurements& clean,
                  const ModelMeasurements* blackout, std::string_view if_absent) {
  const Resiliency none{{.status = if_absent}, {.status = if_absent}};
  const Resiliency kept =
      blackout == nullptr ? none : resiliency(kind, skills_of(kind, clean), skills_of(kind, *blackout));
  scores.overall.add("resiliency", kept.overall);
  if (kind.has_several_outputs) scores.overall.add("worst_label_resiliency", kept.worst_label);
  scores.add_by_label("resiliency", kept.by_label, kept.overall);
  // For R², chance is 0, so this would only repeat the resiliency.
  if (kind.metrics().skill->is_auroc()) {
    const Resiliency above_chance =
        blackout == nullptr ? none : skill_kept(kind, skills_of(kind, clean), skills_of(kind, *blackout));
    scores.overall.add("skill_kept", above_chance.overall);
    scores.add_by_label("skill_kept", above_chance.by_label, above_chance.overall);
  }
  for (const Metric* metric : kind.metrics().under_blackout)
    scores.overall.add(concat("blackout_", metric->name),
                       blackout == nullptr ? none.overall : blackout->overall->at(metric->name));
}

void add_jitter(Scores& scores, const OutcomeKind& kind, const JitterScores& jitter) {
  scores.overall.add("jitter_stability", jitter.stability);
  scores.overall.add("decision_flip_rate", jitter.decision_flip_rate);
  if (!kind.has_several_outputs) scores.overall.add("jitter_prediction_sd", jitter.prediction_sd);
  scores.add_by_label("jitter_stability", jitter.stability_by_label, jitter.stability);
}

// The values that are averaged over the pairs. From kByLabel on, each label has two: whether the pair is about it, and
// that times the position of the flip.
enum FlipperValue : uint8_t { kFlip, kNeverFlipped, kDetour, kByLabel };

Columns flipper_values(const FlipperGrid& grid, const Walks& walks, size_t labels) {
  Columns values{walks.flip, walks.never_flipped, walks.detour};
  for (size_t label = 0; label < labels; ++label) {
    Doubles about;
    for (const Pair& pair : grid.pairs) about.push_back(pair.output_a == label || pair.output_b == label ? 1 : 0);
    values.push_back(about);
    std::ranges::transform(about, walks.flip, about.begin(), std::multiplies{});
    values.push_back(about);
  }
  return values;
}

void add_flipper(Scores& scores, const OutcomeKind& kind, const Measured* means, std::string_view if_absent) {
  const auto mean = [&](size_t position) {
    return means == nullptr ? Statistic{.status = if_absent} : (*means)[position].second;
  };
  scores.overall.add("flipper_stability", mean(kFlip));
  scores.overall.add("flipper_never_flipped", mean(kNeverFlipped));
  if (!kind.decides_by_threshold) scores.overall.add("flipper_detour_rate", mean(kDetour));
  for (size_t label = 0; label < scores.by_label.size(); ++label) {
    const Statistic about = mean(kByLabel + (2 * label));
    const Statistic flips = mean(kByLabel + (2 * label) + 1);
    scores.by_label[label].add("flipper_stability",
                               derive({&flips, &about}, [](auto v) { return ratio(v[0], v[1]); }, "no_pairs"));
  }
}

std::vector<Point> roc_of(const OutcomeKind& kind, const SharedScored* scored) {
  if (scored == nullptr || !kind.gives_one_risk()) return {};
  return roc_curve(Thresholds(**scored));
}

// With several outputs, the one that is drawn for each patient is the one with their highest clean score.
std::vector<Spread> jitter_spread(const Scored& clean, const Scored& draw) {
  Doubles before;
  Doubles after;
  for (size_t row = 0; row < clean.size(); ++row) {
    const auto highest = std::ranges::max_element(clean.scores, {}, [&](const Doubles& scores) { return scores[row]; });
    before.push_back((*highest)[row]);
    after.push_back(draw.scores[highest - clean.scores.begin()][row]);
  }
  return spread_along(before, after, 20);
}

StressCurves curves_of(const OutcomeKind& kind, const Scored& clean, const StressedScores& stressed,
                       const StressPlan& plan) {
  StressCurves curves{roc_of(kind, stressed.versions.find("blackout")),
                      roc_of(kind, stressed.versions.find("total_blackout"))};
  if (const SharedScored* draw = stressed.versions.find("jitter")) curves.jitter_spread = jitter_spread(clean, **draw);
  if (!stressed.walks || !plan.flipper) return curves;
  constexpr double kMostSteps = 50;
  std::map<double, Columns> by_step;
  for (size_t i = 0; i < plan.flipper->t.size(); ++i) {
    Columns& step = by_step.try_emplace(std::round(plan.flipper->t[i] * kMostSteps), 2).first->second;
    step[0].push_back(plan.flipper->t[i]);
    step[1].push_back(stressed.walks->margin[i]);
  }
  for (const auto& [key, step] : by_step) curves.flipper_spread.push_back(spread_at(moments(step[0]).mean, step[1]));
  Doubles flips;
  for (size_t pair = 0; pair < stressed.walks->flip.size(); ++pair) {
    if (stressed.walks->never_flipped[pair] == 0) flips.push_back(stressed.walks->flip[pair]);
  }
  curves.flips = histogram(flips, 0, 1, 10);
  return curves;
}

}  // namespace

StressTest::StressTest(const Study& study, StressPlan plan) : study_(&study), plan_(std::move(plan)) {
  for (const SharedScored& clean : study.current.scored)
    scores_.push_back({.jitter = JitterSpread(study.kind(), clean)});
}

Pass StressTest::pass(const Variant& variant, Receiver receive) const {
  return {variant, [this, receive = std::move(receive)](const ScoresByModel& scores) {
            for (size_t model = 0; model < scores.size(); ++model) {
              if (study_->models[model].can_be_stressed()) receive(model, scores[model]);
            }
          }};
}

void StressTest::keep(std::string_view name, size_t model, const Perturbation& perturbation, const Columns& scores) {
  const Scored& clean = *study_->current.scored[model];
  scores_[model].versions.add(name, std::make_shared<Scored>(study_->kind().rescored(
                                        clean, overlaid_scores(clean.scores, perturbation, scores))));
}

std::vector<Pass> StressTest::passes() {
  std::vector<Pass> passes;
  if (plan_.blackout) {
    // A row's score depends on that row alone, so the partial blackout can take its scores from the total one.
    const Perturbation& scored = plan_.total_blackout ? *plan_.total_blackout : *plan_.blackout;
    passes.push_back(
        pass(scored.variant, [this, &scored, &partial = *plan_.blackout](size_t model, const Columns& scores) {
          if (are_withheld(scores)) {
            scores_[model].blackout_status = kCannotBeMissing;
            return;
          }
          keep("blackout", model, partial, gather_rows(scores, *partial.positions));
          if (&scored != &partial) keep("total_blackout", model, scored, scores);
        }));
  }
  for (const Perturbation& draw : plan_.jitter) {
    passes.push_back(pass(draw.variant, [this, &draw](size_t model, const Columns& scores) {
      if (&draw == &plan_.jitter.front()) keep("jitter", model, draw, scores);
      scores_[model].jitter.add_draw(scores);
    }));
  }
  if (plan_.unit_mix_up) {
    passes.push_back(
        pass(plan_.unit_mix_up->variant, [this, &mix_up = *plan_.unit_mix_up](size_t model, const Columns& scores) {
          keep("unit_mix_up", model, mix_up, scores);
        }));
  }
  if (plan_.flipper) {
    passes.push_back(pass(plan_.flipper->variant, [this, &grid = *plan_.flipper](size_t model, const Columns& scores) {
      scores_[model].walks = walk(grid, study_->kind(), scores, study_->models[model].thresholds);
    }));
  }
  return passes;
}

size_t StressTest::patients_in(std::string_view version) const {
  if (version == "blackout" && plan_.blackout) return plan_.blackout->variant.size();
  return version == "unit_mix_up" && plan_.unit_mix_up ? plan_.unit_mix_up->variant.size() : study_->current.size();
}

Pending<StressResult> StressTest::measure(size_t model, Resampling& resampling) const {
  Measurements& measurements = resampling.current;
  const Study& study = *study_;
  const OutcomeKind& kind = study.kind();
  const StressedScores& stressed = scores_[model];
  const bool ran = study.models[model].can_be_stressed();
  const size_t labels = kind.has_several_outputs ? study.current.outcome.labels.size() : 0;

  Named<ModelMeasurements> versions;
  const Metrics metrics = metrics_under_stress(study, model);
  for (const auto& [name, scored] : stressed.versions)
    versions.add(name, measure_version(kind, measurements.resampler(), scored, metrics, name == "blackout"));
  Pending<JitterScores> jitter = [this, ran] {
    return no_jitter_scores(ran ? std::string_view(plan_.jitter_status) : "not_run");
  };
  if (ran && !plan_.jitter.empty()) jitter = stressed.jitter.measure(measurements.resampler());
  const Measured* flipper = nullptr;
  if (stressed.walks && plan_.flipper) {
    Resampler& pairs =
        resampling.others.emplace_back(Design{"flipper pairs", plan_.flipper->pairs.size(), study.intervals});
    flipper = &pairs.average(std::make_shared<Columns>(flipper_values(*plan_.flipper, *stressed.walks, labels)));
  }

  return [=, this, &kind, &study, &stressed, &clean = measurements.of(model)] {
    Scores scores{.by_label = std::vector<Measured>(labels)};
    add_blackout(scores, kind, clean, versions.find("blackout"), stressed.blackout_status);
    add_jitter(scores, kind, jitter());
    add_flipper(scores, kind, flipper, ran ? std::string_view(plan_.flipper_status) : "not_run");
    const Scored& clean_scores = *study.current.scored[model];
    StressResult result{.stress = estimates(study, scores.overall),
                        .stress_curves = curves_of(kind, clean_scores, stressed, plan_)};
    Named<Estimates> per_label;
    for (size_t label = 0; label < labels; ++label)
      per_label.add(study.current.outcome.labels[label], estimates(study, scores.by_label[label]));
    if (labels > 0) result.per_label = per_label;
    for (const auto& [name, measured] : versions) {
      const Effect crossings = count_crossings(kind, clean_scores, *stressed.versions.at(name), patients_in(name));
      result.stress_effects.add(name, with_changes(crossings, study, model, *clean.overall, *measured.overall));
    }
    return result;
  };
}

}  // namespace wardcheck
