#include "analyses/stress/scan.h"

#include <array>

#include "analyses/stress/jitter.h"

#include "models/scoring.h"

namespace wardcheck {
namespace {

constexpr size_t kRates = 10;
constexpr size_t kBandResamples = 100;
constexpr std::array kScales{0.1, 0.25, 0.5, 1.0, 2.0};
// A wide table is scanned in rounds, so that no more than this many scores are held at once.
constexpr size_t kCellsPerRound = 2'000'000;

// One input at one scale of noise, and each model's answers.
struct Trial {
  std::string feature;
  double scale = kMissing;
  bool with_blackout = false;
  std::string jitter_status = "not_run";
  std::vector<SharedScored> blackout;
  std::vector<JitterSpread> jitter;
};

BandPoint band_point(double x, const Estimate& y) { return {x, y.estimate, y.lower, y.upper}; }

class Round {
 public:
  using Receiver = std::function<void(const Trial&, size_t model, ScannedInput)>;

  Round(const Study& study, const StressRequest& request, std::vector<Trial> trials)
      : study_(&study),
        request_(&request),
        trials_(std::move(trials)),
        sample_(select_sample(study.current, kScanRows, study.seed())) {
    for (const SharedScored& scored : study.current.scored)
      clean_.push_back(std::make_shared<Scored>(subset(*scored, *sample_.positions)));
  }

  Stage score() {
    std::vector<Pass> passes;
    for (Trial& trial : trials_) {
      if (trial.with_blackout) add_blackout(trial, passes);
      if (request_->options.jitter_draws > 0) add_jitter(trial, passes);
    }
    return score_passes(study_->models, std::move(passes), request_->notices);
  }

  void measure(Steps& steps, const Receiver& receive) {
    // A scan of the whole cohort shares the study's resamples, so that one stress does not get two intervals.
    const bool is_whole = sample_.variant.size() == study_->current.size();
    Design design = study_->design(study_->current, is_whole ? name_of(CohortRole::current) : "scan");
    design.size = sample_.variant.size();
    for (Rows* by_row : {&design.class_of, &design.cluster_of}) {
      if (!by_row->empty()) *by_row = gather(*by_row, *sample_.positions);
    }
    resamplers_.emplace_back(design);
    design.options.resamples = std::min(design.options.resamples, kBandResamples);
    resamplers_.emplace_back(design);
    for (size_t model = 0; model < clean_.size(); ++model) {
      if (study_->models[model].feeds.empty()) continue;
      const ModelMeasurements clean = measure_version(study_->kind(), resamplers_.front(), clean_[model],
                                                      metrics_under_stress(*study_, model), true);
      for (const Trial& trial : trials_) {
        if (study_->models[model].feed_of(trial.feature) == nullptr) continue;
        finishers_.emplace_back(
            [&trial, model, receive, read = ask(trial, model, clean)] { receive(trial, model, read()); });
      }
    }
    schedule_all(resamplers_, steps);
  }

  void finish() const {
    for (const auto& finisher : finishers_) finisher();
  }

 private:
  void add_blackout(Trial& trial, std::vector<Pass>& passes) {
    passes.push_back({blacked_out(sample_, {trial.feature}).variant, [this, &trial](ScoresByModel scores) {
                        for (size_t model = 0; model < scores.size(); ++model) {
                          if (are_withheld(scores[model]))
                            note_needed_input(study_->models[model], trial.feature, request_->notices);
                          trial.blackout.push_back(scores[model].empty() || are_withheld(scores[model])
                                                       ? nullptr
                                                       : std::make_shared<Scored>(study_->kind().rescored(
                                                             *clean_[model], std::move(scores[model]))));
                        }
                      }});
  }

  void add_jitter(Trial& trial, std::vector<Pass>& passes) {
    const Noise noise = noise_for(*request_, trial.feature, trial.scale);
    trial.jitter_status = noise.status;
    if (noise.status != kEvaluated) return;
    for (const SharedScored& clean : clean_) trial.jitter.emplace_back(study_->kind(), clean);
    for (size_t draw = 0; draw < request_->options.jitter_draws; ++draw) {
      passes.push_back({jittered(sample_, trial.feature, noise.sd, study_->seed(), draw).variant,
                        [&trial](const ScoresByModel& scores) {
                          for (size_t model = 0; model < scores.size(); ++model)
                            trial.jitter[model].add_draw(scores[model]);
                        }});
    }
  }

  // A blackout at any rate gives each patient either the clean score or the fully blacked-out one, so nothing needs
  // scoring again.
  Pending<std::vector<BandPoint>> request_rates(size_t model, const SharedScored& blackout) {
    const OutcomeKind& kind = study_->kind();
    Doubles rates;
    for (size_t i = 0; i <= kRates; ++i) rates.push_back(share(i, kRates));
    std::vector<const Measured*> by_output;
    for (size_t output = 0; output < blackout->labels(); ++output) {
      Request request{clean_[model], {kind.metrics().skill}};
      if (kind.has_several_outputs) request.label = output;
      by_output.push_back(&resamplers_.back().mix(request, blackout, rates));
    }
    return [this, &kind, rates, by_output] {
      const auto skills_at = [&](size_t rate) {
        Skills skills;
        for (const Measured* output : by_output) skills.push_back(&(*output)[rate].second);
        return skills;
      };
      std::vector<BandPoint> curve;
      for (size_t i = 0; i < rates.size(); ++i) {
        const Estimate kept = study_->estimate(resiliency(kind, skills_at(0), skills_at(i)).overall);
        if (kept.exists()) curve.push_back(band_point(rates[i], kept));
      }
      return curve;
    };
  }

  Pending<ScannedInput> ask(const Trial& trial, size_t model, const ModelMeasurements& clean) {
    const Study& study = *study_;
    Pending<JitterScores> jitter = [&trial] { return no_jitter_scores(trial.jitter_status); };
    if (!trial.jitter.empty()) jitter = trial.jitter[model].measure(resamplers_.front());
    Pending<ScannedInput> of_jitter = [&study, jitter] {
      const JitterScores scores = jitter();
      const Estimate none = no_estimate(kCannotBeMissing);
      return ScannedInput{
          .resiliency = none,
          .skill_kept = none,
          .jitter_stability = study.estimate(scores.stability),
          .decision_flip_rate = study.estimate(scores.decision_flip_rate),
          .effect = {.primary = none, .primary_change = none, .calibration = none, .calibration_change = none}};
    };
    if (trial.blackout.empty() || trial.blackout[model] == nullptr) return of_jitter;
    const SharedScored& blackout = trial.blackout[model];
    return [&study, model, clean, of_jitter, by_rate = request_rates(model, blackout),
            crossings = count_crossings(study.kind(), *clean_[model], *blackout, blackout->size()),
            stressed = measure_version(study_->kind(), resamplers_.front(), blackout,
                                       metrics_under_stress(study, model), true)] {
      ScannedInput input = of_jitter();
      const Skills before = skills_of(study.kind(), clean);
      const Skills after = skills_of(study.kind(), stressed);
      input.resiliency = study.estimate(resiliency(study.kind(), before, after).overall);
      input.skill_kept = study.estimate(skill_kept(study.kind(), before, after).overall);
      input.effect = with_changes(crossings, study, model, *clean.overall, *stressed.overall);
      input.by_rate = by_rate();
      return input;
    };
  }

  const Study* study_;
  const StressRequest* request_;
  std::vector<Trial> trials_;
  Perturbation sample_;
  std::vector<SharedScored> clean_;
  std::deque<Resampler> resamplers_;
  std::vector<std::function<void()>> finishers_;
};

void schedule_round(const Study& study, const StressRequest& request, std::vector<Trial> trials, Steps& steps,
                    const Round::Receiver& receive) {
  const auto weight = static_cast<double>(trials.size());
  steps.then("", weight, [&study, &request, &steps, receive, trials = std::move(trials)] {
    const auto round = std::make_shared<Round>(study, request, trials);
    steps.stage("", 2, [round] { return round->score(); });
    steps.then("", 1, [round, &steps, receive] { round->measure(steps, receive); });
    steps.then("", 0, [round] { round->finish(); });
  });
}

// An input whose loss was not measured comes last.
void rank_by_harm(const Metric& primary, Named<ScannedInput>& inputs) {
  std::ranges::stable_sort(inputs, {}, [&](const auto& input) {
    return std::fmin(primary.goodness(input.second.effect.primary.estimate), HUGE_VAL);
  });
  for (size_t i = 0; i < inputs.size(); ++i) inputs[i].second.rank = i + 1;
}

std::string least_stable(const ScanResults& results) {
  std::pair<double, std::string> least{HUGE_VAL, ""};
  for (const auto& inputs : results) {
    for (const auto& [feature, input] : inputs) {
      if (input.jitter_stability.estimate < least.first) least = {input.jitter_stability.estimate, feature};
    }
  }
  return least.second;
}

void schedule_scales(const Study& study, const StressRequest& request, const std::string& feature, Steps& steps,
                     ScanResults& results) {
  std::vector<Trial> trials;
  for (const double scale : kScales) trials.push_back({feature, scale});
  schedule_round(study, request, trials, steps,
                 [&results](const Trial& trial, size_t model, const ScannedInput& input) {
                   for (auto& [name, scanned] : results[model]) {
                     if (name == trial.feature && input.jitter_stability.exists())
                       scanned.by_scale.push_back(band_point(trial.scale, input.jitter_stability));
                   }
                 });
}

}  // namespace

void schedule_scan(const Study& study, const StressRequest& request, const std::string& chosen, Steps& steps,
                   ScanResults& results) {
  const Strings features = study.input_columns();
  const StressOptions& options = request.options;
  const size_t rows = std::min(study.current.size(), kScanRows);
  check_generated_rows(static_cast<double>(rows) * static_cast<double>(features.size() + kScales.size()) *
                           static_cast<double>(1 + options.jitter_draws),
                       "stress.scan");
  if (rows < study.current.size() && !features.empty()) {
    notify(request.notices, StressNotice::scan_sampled, "The scan of every input used a seeded sample of ", rows,
           " of the ", study.current.size(), " patients.");
  }
  const size_t per_round =
      std::max<size_t>(1, kCellsPerRound / (rows * study.models.size() * study.current.outcome.truth.size()));
  std::vector<Trial> trials;
  for (const auto& feature : features) {
    trials.push_back({feature, options.jitter_scale, true});
    if (trials.size() < per_round && &feature != &features.back()) continue;
    schedule_round(study, request, std::exchange(trials, {}), steps,
                   [&results](const Trial& trial, size_t model, ScannedInput input) {
                     results[model].add(trial.feature, std::move(input));
                   });
  }
  steps.then("", kScales.size(), [&study, &request, &steps, &results, chosen] {
    for (auto& inputs : results) rank_by_harm(*study.primary, inputs);
    const std::string feature = chosen.empty() ? least_stable(results) : chosen;
    if (!feature.empty() && request.options.jitter_draws > 1) schedule_scales(study, request, feature, steps, results);
  });
}

}  // namespace wardcheck
