// One run of a study, from scoring to the report. It stays open afterwards, for questions about patients.
#pragma once

#include "study/draft.h"

namespace wardcheck {

class Run {
 public:
  Run(Workspace workspace, const Settings& settings)
      : prepared_(std::move(workspace), settings, Prepared::Purpose::evaluate) {}

  // The report is whole once the steps are done.
  void schedule(Steps& steps);

  Study& study() { return prepared_.study; }
  Report& report() { return report_; }
  [[nodiscard]] const StressTest& stress() const { return *stress_; }

 private:
  void score(ScoredCohort& cohort, Steps& steps);
  void keep_scores(ScoredCohort& cohort, ScoresByModel scores);
  void check_thresholds();
  void narrow(ScoredCohort& cohort);
  void analyse(Steps& steps);
  void describe(const Cohort& cohort, CohortTable& table, Steps& steps);
  void finish_report();

  Prepared prepared_;
  Report report_;
  std::unique_ptr<StressTest> stress_;
  ScanResults scans_;
  Sweeps sweeps_;
};

}  // namespace wardcheck
