// One run of a study, from its files to its report.
#pragma once

#include "report/report.h"
#include "study/draft.h"

namespace wardcheck {

struct CheckedDraft {
  Draft draft;
  std::vector<QualityRule> quality_rules;
  Notices notices;
};

// Refuses all that can be refused without scoring a patient.
CheckedDraft check_study(const Workspace& files, const Settings& settings);

// It stays open afterwards, for questions about patients and for a release.
struct Run {
  Settings settings;
  std::shared_ptr<const Study> study;
  Report report;
  Parts kept;
  Notices notices;
};

// The last of the steps hands the finished run to `done`.
void schedule_run(const Workspace& files, const Settings& settings, Steps& steps,
                  std::function<void(std::shared_ptr<Run>)> done);

}  // namespace wardcheck
