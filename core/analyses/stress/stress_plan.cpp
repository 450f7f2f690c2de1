#include "analyses/stress/stress_plan.h"

#include "base/limits.h"
#include "metrics/describe.h"

#include "study/setting_table.h"

namespace wardcheck {
namespace {

void plan_blackout(Study& study, const Perturbation& everyone, StressPlan& plan) {
  const Table& table = *study.current.table;
  Strings columns{plan.feature};
  for (const auto& name : study.settings.companions)
    columns.push_back(table.column(name, "stress.blackout_companions").name());
  const Strings inputs = study.input_columns();
  if (!study.models.empty() && std::ranges::count(inputs, plan.feature) == 0) {
    refuse({Cause::invalid_setting, "stress.feature"}, "No model takes column ", in_quotes(plan.feature),
           ", so stressing it (--feature) would show nothing. The inputs are ", quoted_list(inputs), ".");
  }
  for (const Model& model : study.models) {
    if (!model.can_be_stressed() || model.feed_of(plan.feature) != nullptr) continue;
    notify(study.notices, StressNotice::feature_not_used, model.name, " does not take ", in_quotes(plan.feature),
           ", so changing it cannot move its scores.");
  }
  plan.blackout =
      blacked_out(select_share(study.current, study.settings.blackout_rate, study.seed(), "blackout"), columns);
  plan.total_blackout = blacked_out(everyone, columns);
}

void plan_jitter(Study& study, const Perturbation& everyone, StressPlan& plan) {
  const Settings& settings = study.settings;
  if (settings.jitter_draws == 0) return;
  check_generated_rows(settings.jitter_draws * static_cast<double>(study.current.size()), "stress.jitter_iters");
  const Noise noise = noise_for(study, plan.feature, settings.jitter_scale);
  plan.jitter_status = noise.status;
  if (noise.status == "text_feature") {
    notify(study.notices, StressNotice::text_feature, in_quotes(plan.feature),
           " is text, which cannot be jittered. Only its blackout is tested.");
    return;
  }
  plan.jitter_sd = std::isnan(settings.jitter_sd) ? noise.sd : settings.jitter_sd;
  if (std::isnan(plan.jitter_sd)) {
    notify(study.notices, StressNotice::constant_feature, in_quotes(plan.feature),
           " does not vary, so noise cannot be scaled to it. ", "Give the noise in its own units (--jitter-sd).");
    return;
  }
  for (const Model& model : study.models) {
    const Feed* const feed = model.feed_of(plan.feature);
    if (feed == nullptr || feed->is_float()) continue;
    notify(study.notices, StressNotice::jitter_rounded, model.name, " takes ", in_quotes(plan.feature),
           " as a whole number, so the noise is rounded, and noise well under 0.5 changes nothing.");
  }
  for (size_t draw = 0; draw < whole(settings.jitter_draws); ++draw) {
    plan.jitter.push_back(jittered(everyone, plan.feature, plan.jitter_sd, study.seed(), draw));
  }
}

void plan_unit_mix_up(const Study& study, StressPlan& plan) {
  const Settings& settings = study.settings;
  UnitPreset units{"", settings.unit_factor, settings.unit_offset};
  for (const UnitPreset& preset : unit_presets()) {
    if (preset.name == settings.unit_preset) units = preset;
  }
  if (std::isnan(units.factor) && std::isnan(units.offset)) return;
  if (!numeric_feature(study, plan.feature))
    refuse({Cause::invalid_setting, "stress.feature"}, in_quotes(plan.feature),
           " is text, which has no unit to mix up.");
  plan.unit_mix_up =
      in_other_units(select_share(study.current, settings.unit_rate, study.seed(), "units"), plan.feature,
                     std::isnan(units.factor) ? 1 : units.factor, std::isnan(units.offset) ? 0 : units.offset);
}

void plan_flipper(Study& study, StressPlan& plan) {
  const Settings& settings = study.settings;
  if (settings.flipper_pairs == 0) return;
  if (settings.flipper_pairs * settings.flipper_steps > limits::kRows) {
    refuse({Cause::past_limit, "stress.flipper_pairs"}, "The flipper paths would have more than ", limits::kRows,
           " rows, which is the limit. Use fewer pairs (--flipper-pairs) or steps (--flipper-steps).");
  }
  if (!study.kind().predicts_risks && std::isnan(settings.threshold)) {
    notify(study.notices, StressNotice::no_cutoff,
           "Flipper is skipped: a regression model has no decision until you give a cutoff (--threshold).");
    return;
  }
  plan.flipper = draw_flipper_grid(study.current, whole(settings.flipper_pairs), whole(settings.flipper_steps),
                                   settings.threshold, study.seed());
  if (plan.flipper) return;
  plan.flipper_status = "one_class";
  notify(study.notices, StressNotice::no_flipper_pairs, "Flipper is skipped: it needs patients ",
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

void check_generated_rows(double rows, std::string_view setting) {
  if (rows <= limits::kGeneratedRows) return;
  refuse({Cause::past_limit, setting}, "These stress settings would generate ", rows, " rows, and the limit is ",
         limits::kGeneratedRows, ". Use fewer noise draws (--jitter-iters) or fewer patients.");
}

Noise noise_for(const Study& study, const std::string& feature, double scale) {
  const auto values = numeric_feature(study, feature);
  if (!values) return {.status = "text_feature"};
  const Moments spread = moments(*values);
  if (spread.constant()) return {.status = "constant_feature"};
  return {scale * spread.sample_sd(), std::string(kEvaluated)};
}

StressPlan plan_stress(Study& study) {
  StressPlan plan;
  const Settings& settings = study.settings;
  if (!settings.feature.empty()) plan.feature = study.current.table->column(settings.feature, "stress.feature").name();
  if (!study.models.empty() && std::ranges::none_of(study.models, &Model::can_be_stressed)) {
    if (!plan.feature.empty() || settings.scan) {
      notify(study.notices, StressNotice::stress_needs_a_model,
             "The stress tests did not run: they need an ONNX model, and a column of scores cannot be scored again.");
    }
    return {};
  }
  if (!plan.feature.empty()) {
    const Perturbation everyone = select_patients(study.current, all_rows(study.current.size()));
    plan_blackout(study, everyone, plan);
    plan_jitter(study, everyone, plan);
    plan_unit_mix_up(study, plan);
  }
  plan_flipper(study, plan);
  return plan;
}

}  // namespace wardcheck
