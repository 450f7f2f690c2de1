// How much of a model's skill survives a change, and what the change does to patients.
#pragma once

#include "analyses/measurements.h"
#include "analyses/suspicions.h"

namespace wardcheck {

// A model's skill on each output.
using Skills = std::vector<const Statistic*>;

Skills skills_of(const OutcomeKind& kind, const ModelMeasurements& measured);

// What is measured on one model's changed rows.
Metrics metrics_under_stress(const Study& study, size_t model);

// Asks the resampler for `metrics` of a stressed version of the scores, and with `by_label` also for each label's
// skill.
ModelMeasurements measure_version(const OutcomeKind& kind, Resampler& resampler, const SharedScored& scored,
                                  const Metrics& metrics, bool by_label);

struct Resiliency {
  Statistic overall;
  Statistic worst_label;
  std::vector<Statistic> by_label;
};

// The stressed skill divided by the clean skill, which may exceed 1. A label at or below chance is skipped, and so is a
// regression model with R² <= 0.
Resiliency resiliency(const OutcomeKind& kind, const Skills& clean, const Skills& stressed);

// The same, for the part of each AUROC that is above chance: (stressed - 0.5) / (clean - 0.5).
Resiliency skill_kept(const OutcomeKind& kind, const Skills& clean, const Skills& stressed);

// Written where nothing was measured.
struct NoVerdict : std::string {
  static constexpr Declaration kDeclaration{"\"\""};
};

// Changes are stressed minus clean.
struct Effect {
  size_t patients = 0;  // whose input was changed
  Estimate primary;
  Estimate primary_change;
  std::variant<NoVerdict, Verdict> verdict;
  Estimate calibration;
  Estimate calibration_change;
  Named<Estimate> log_ratios;  // of stressed to clean, for those of the two metrics that are themselves ratios
  // Missing where the model makes no decision; the first two also where it makes several.
  double newly_flagged = kMissing;
  double no_longer_flagged = kMissing;
  double decisions_changed = kMissing;
  double events_no_longer_flagged = kMissing;  // binary only
  Family suspicions;                           // one for each judged metric, the primary first; not yet judged
  WARDCHECK_FIELDS(Effect, patients, primary, primary_change, verdict, calibration, calibration_change, log_ratios,
                   newly_flagged, events_no_longer_flagged, no_longer_flagged, decisions_changed)
};

// Fills in only the counts of patients. `with_changes` adds the metrics, once they have been resampled.
Effect count_crossings(const OutcomeKind& kind, const Scored& clean, const Scored& stressed, size_t patients);

Effect with_changes(Effect effect, const Study& study, size_t model, const Measured& clean, const Measured& stressed);

}  // namespace wardcheck
