// It is miscalibrated here, so what now? An update keeps a model's ranking, and changes the risks that it states.
#pragma once

#include "analyses/analysis.h"
#include "analyses/update/closed_test.h"
#include "analyses/update/handover.h"

namespace wardcheck {

WARDCHECK_ENUM(UpdateFinding, update_not_needed, update_impossible, update_made, update_gain, update_threshold,
               update_few_events)

struct UpdateOptions {
  std::string method;

  static SettingTable settings();
};

struct HeldOut {
  double brier = kMissing;
  double log_loss = kMissing;
  double net_benefit = kMissing;  // missing without a threshold
  WARDCHECK_FIELDS(HeldOut, brier, log_loss, net_benefit)
};

// The old model at the threshold that stands for the new one's.
struct SameDecisions {
  double threshold = 0;  // rounded, as it would be typed
  Confusion before;      // at the study's threshold
  Confusion after;
  WARDCHECK_FIELDS(SameDecisions, threshold, before, after)
};

struct Update {
  UpdateMethod method{};
  std::string status;  // "evaluated", or why no update could be made
  Estimate intercept;
  Estimate slope;
  double p_against_none = kMissing;
  double p_against_intercept = kMissing;
  double threshold_on_old_scale = kMissing;
  Named<HeldOut> cross_validated;  // by method
  // The rest is there only if the method is not none. The first two come from the cross-validated risks.
  Omittable<Estimate> brier_change;
  Omittable<RiskCurves> curves_after;
  Omittable<SameDecisions> same_decisions;
  Omittable<Handover> handover;
  WARDCHECK_FIELDS(Update, method, status, intercept, slope, p_against_none, p_against_intercept,
                   threshold_on_old_scale, cross_validated, brier_change, curves_after, same_decisions, handover)
};

struct UpdatePart {
  Update update;
  WARDCHECK_FIELDS(UpdatePart, update)
};

// The open study keeps one for each model. `content` is empty for a model that was not updated.
struct UpdatedFile {
  std::string stem;
  UpdatedModel content;
  WARDCHECK_FIELDS(UpdatedFile, stem, content)
};

AnalysisKind update_analysis();

}  // namespace wardcheck
