#include "analyses/stress/stress_plan.h"

#include "base/limits.h"
#include "metrics/describe.h"

namespace wardcheck {
namespace {

void plan_blackout(const StressRequest& request, const Perturbation& everyone, StressPlan& plan) {
  const auto& [study, cohort, options, notices] = request;
  const Table& table = *cohort.table;
  Strings columns{plan.feature};
  for (const auto& name : options.companions)
    columns.push_back(table.column(name, "stress.blackout_companions").name());
  const Strings inputs = study.input_columns();
  if (!study.models.empty() && std::ranges::count(inputs, plan.feature) == 0) {
    refuse({Cause::invalid_setting, "stress.feature"}, "No model takes column ", in_quotes(plan.feature),
           ", so stressing it (--feature) would show nothing. The inputs are ", quoted_list(inputs), ".");
  }
  for (const Model& model : study.models) {
    if (!model.can_be_stressed() || model.feed_of(plan.feature) != nullptr) continue;
    notify(notices, StressNotice::feature_not_used, model.name, " does not take ", in_quotes(plan.feature),
           ", so changing it cannot move its scores.");
  }
  plan.blackout = blacked_out(select_share(cohort, options.blackout_rate, study.seed(), "blackout"), columns);
  plan.total_blackout = blacked_out(everyone, columns);
}

void note_derived_inputs(const StressRequest& request, const std::string& feature) {
  const auto& [study, cohort, options, notices] = request;
  for (const Model& model : study.models) {
    const Strings inputs = model.can_be_stressed() ? model.input_columns() : Strings{};
    for (const std::string& input : inputs) {
      const Strings& sources = cohort.table->column(input, "").made_from();
      const auto stressed = std::ranges::find_if(sources, [&](const std::string& source) {
        return source == feature || (options.scan && includes(inputs, source));
      });
      if (stressed == sources.end()) continue;
      notify(notices, StressNotice::derived_input_fixed, model.name, " takes ", in_quotes(input),
             ", which is derived from ", in_quotes(*stressed),
             " and stays as it is when that is stressed. So the tests may understate the harm. In a formula, work it "
             "out under define.");
    }
  }
}

void plan_jitter(const StressRequest& request, const Perturbation& everyone, StressPlan& plan) {
  const auto& [study, cohort, options, notices] = request;
  if (options.jitter_draws == 0) return;
  check_generated_rows(static_cast<double>(options.jitter_draws) * static_cast<double>(cohort.size()),
                       "stress.jitter_iters");
  const Noise noise = noise_for(request, plan.feature, options.jitter_scale);
  plan.jitter_status = noise.status;
  if (noise.status == "text_feature") {
    notify(notices, StressNotice::text_feature, in_quotes(plan.feature),
           " is text, which cannot be jittered. Only its blackout is tested.");
    return;
  }
  plan.jitter_sd = options.jitter_sd.value_or(noise.sd);
  if (std::isnan(plan.jitter_sd)) {
    notify(notices, StressNotice::constant_feature, in_quotes(plan.feature),
           " does not vary, so noise cannot be scaled to it. ", "Give the noise in its own units (--jitter-sd).");
    return;
  }
  for (const Model& model : study.models) {
    const Feed* const feed = model.feed_of(plan.feature);
    if (feed == nullptr || feed->is_float()) continue;
    notify(notices, StressNotice::jitter_rounded, model.name, " takes ", in_quotes(plan.feature),
           " as a whole number, so the noise is rounded, and noise well under 0.5 changes nothing.");
  }
  for (size_t draw = 0; draw < options.jitter_draws; ++draw) {
    plan.jitter.push_back(jittered(everyone, plan.feature, plan.jitter_sd, study.seed(), draw));
  }
}

void plan_unit_mix_up(const StressRequest& request, StressPlan& plan) {
  const auto& [study, cohort, options, notices] = request;
  const auto units = unit_mix_up(options);
  if (!units) return;
  if (!numeric_feature(study, cohort, plan.feature))
    refuse({Cause::invalid_setting, "stress.feature"}, in_quotes(plan.feature),
           " is text, which has no unit to mix up.");
  plan.unit_mix_up = in_other_units(select_share(cohort, options.unit_rate, study.seed(), "units"), plan.feature,
                                    units->factor, units->offset);
}

void plan_flipper(const StressRequest& request, StressPlan& plan) {
  const auto& [study, cohort, options, notices] = request;
  if (options.flipper_pairs == 0) return;
  if (uint64_t{options.flipper_pairs} * options.flipper_steps > limits::kRows) {
    refuse({Cause::past_limit, "stress.flipper_pairs"}, "The flipper paths would have more than ", limits::kRows,
           " rows, which is the limit. Use fewer pairs (--flipper-pairs) or steps (--flipper-steps).");
  }
  if (!study.kind().predicts_risks && !study.threshold) {
    notify(notices, StressNotice::no_cutoff,
           "Flipper is skipped: a regression model has no decision until you give a cutoff (--threshold).");
    return;
  }
  plan.flipper = draw_flipper_grid(cohort, options.flipper_pairs, options.flipper_steps,
                                   study.threshold.value_or(kMissing), study.seed());
  if (plan.flipper) return;
  plan.flipper_status = "one_class";
  notify(notices, StressNotice::no_flipper_pairs, "Flipper is skipped: it needs patients ",
         !study.kind().predicts_risks ? "on both sides of the cutoff (--threshold)." : "with different outcomes.");
}

}  // namespace

std::vector<const Perturbation*> StressPlan::perturbations() const {
  std::vector<const Perturbation*> all;
  if (blackout) all.push_back(&*blackout);
  for (const Perturbation& draw : jitter) all.push_back(&draw);
  if (unit_mix_up) all.push_back(&*unit_mix_up);
  return all;
}

void note_needed_input(const Model& model, const std::string& feature, Notices& notices) {
  if (!model.source->needs_runtime) return;
  const Feed* const feed = model.feed_of(feature);
  notify(notices, StressNotice::cannot_be_missing, in_quotes(feature),
         feed != nullptr && feed->is_text()
             ? " goes to an encoder that fails if it is missing. Export the model with an imputer to black it out."
             : " goes to a model as a whole number, which cannot be missing. Set a fill value (--null-fill) to black "
               "it out.");
}

void check_generated_rows(double rows, std::string_view setting) {
  if (rows <= limits::kGeneratedRows) return;
  refuse({Cause::past_limit, setting}, "These stress settings would generate ", rows, " rows, and the limit is ",
         limits::kGeneratedRows, ". Use fewer noise draws (--jitter-iters) or fewer patients.");
}

Noise noise_for(const StressRequest& request, const std::string& feature, double scale) {
  const auto values = numeric_feature(request.study, request.cohort, feature);
  if (!values) return {.status = "text_feature"};
  const Moments spread = moments(*values);
  if (spread.constant()) return {.status = "constant_feature"};
  return {scale * spread.sample_sd(), std::string(kEvaluated)};
}

StressPlan plan_stress(const StressRequest& request) {
  const auto& [study, cohort, options, notices] = request;
  StressPlan plan;
  if (!options.feature.empty()) plan.feature = cohort.table->column(options.feature, "stress.feature").name();
  if (!study.models.empty() && !study.can_be_stressed()) {
    if (!plan.feature.empty() || options.scan) {
      notify(notices, StressNotice::stress_needs_a_model,
             "The stress tests did not run: they need an ONNX model or a formula, and a column of scores cannot be "
             "scored again.");
    }
    return {};
  }
  if (!plan.feature.empty()) {
    const Perturbation everyone = select_patients(cohort, all_rows(cohort.size()));
    plan_blackout(request, everyone, plan);
    plan_jitter(request, everyone, plan);
    plan_unit_mix_up(request, plan);
  }
  note_derived_inputs(request, plan.feature);
  plan_flipper(request, plan);
  return plan;
}

}  // namespace wardcheck
