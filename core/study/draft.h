// From files and settings to a study that is ready to score. All that can be refused without scoring is refused here.
#pragma once

#include "files/workspace.h"
#include "pasteur/groups.h"
#include "report/quality_gate.h"

namespace wardcheck {

class Prepared {
 public:
  // To write a bundle, a study needs no model, and may have no outcome.
  enum class Purpose : uint8_t { evaluate, simulate };

  Prepared(Workspace files, const Settings& settings, Purpose purpose);
  Prepared(const Prepared&) = delete;
  Prepared& operator=(const Prepared&) = delete;

  // From the bundle if there is one, else from the settings.
  [[nodiscard]] StressPlan stress_plan();

  // The columns that a bundle of this study holds.
  [[nodiscard]] Strings bundle_features() const;

  // What bundle.json says of this study.
  [[nodiscard]] Json bundle_record() const;

  Workspace workspace;
  Settings given;
  Study study;

  std::vector<QualityRule> quality_rules;

 private:
  void adopt_bundle();
  [[nodiscard]] CohortSource source_for(const Table& table, Purpose purpose);
  void use_groups(CohortSource& source);
  ScoredCohort matching_cohort(CohortSource source, const std::string& path);
  void add_second_table(const CohortSource& source);
  void fit_models();
  void choose_metrics();
  void check_memory() const;
  [[nodiscard]] Strings role_columns() const;

  std::optional<GroupOutcomes> groups_;
};

}  // namespace wardcheck
