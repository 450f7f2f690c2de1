// The allow-list: which parts of a model's results may be written. Whatever it does not name stays here.
#pragma once

#include "analyses/drift/drift.h"
#include "release/census.h"
#include "release/policy.h"
#include "report/report.h"

namespace wardcheck {

struct ApprovedPartition {
  std::string column;
  Strings labels;
  Metrics metrics;
  bool intervals = false;
};

struct ApprovedFeature {
  std::string alias;  // its public name
  bool with_ks_distance = false;
};

struct ApprovedDiagnostics {
  Metrics metrics;
  Named<ApprovedFeature> features;
};

struct Approval {
  Metrics metrics;
  bool perturbed = false;
  std::vector<ApprovedPartition> partitions;
  std::optional<ApprovedDiagnostics> diagnostics;
  bool quality_gate = false;
  std::vector<Withheld> withheld;
  Metrics without_intervals;  // wherever they appear
  bool threshold = true;
};

Approval approve(const Report& report, const ModelReport& model, const Census& census, const ReleasePolicy& policy,
                 bool perturbed);

// For the receipt that stays at the site.
Approval approve_everything(const Report& report, const ModelReport& model);

}  // namespace wardcheck
