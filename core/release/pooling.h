// Public receipts from several sites as one result, or from one site as a trend.
#pragma once

#include "outcomes/kinds.h"
#include "release/receipt.h"
#include "table/duration.h"

namespace wardcheck {

WARDCHECK_ENUM(PoolingNotice, site_left_out, sites_differ, site_absent, model_not_confirmed, site_perturbed, near_twins,
               horizon_not_confirmed)

struct SiteReceipt {
  std::string path;
  std::string text;
  Verification verification;
};

struct PoolingOptions {
  Strings sites;  // a name for each receipt; by default from its path
  Strings times;  // with these, the receipts are one site's trend
  Strings expected_sites;
  bool assume_disjoint_sites = false;
  WARDCHECK_FIELDS(PoolingOptions, sites, times, expected_sites, assume_disjoint_sites)
};

struct PooledEstimate : Estimate {
  std::string_view scale;  // on which the sites were pooled, and on which tau2 is
  double tau2 = kMissing;
  double i2 = kMissing;
  double prediction_lower = kMissing;
  double prediction_upper = kMissing;
  size_t n_sites = 0;
  Strings absent_sites;
  WARDCHECK_FIELDS(PooledEstimate, estimate, lower, upper, method, status, interval_status, scale, tau2, i2,
                   prediction_lower, prediction_upper, n_sites, absent_sites)
};

// One site's cohort, or one subgroup of it.
struct SiteResult {
  std::string name;
  uint64_t n_samples = 0;  // 0 if the site did not publish this subgroup
  Named<Estimate> metrics;
  // These are written only for the whole cohort.
  Omittable<double> confidence_level;
  Omittable<std::string> quality_gate;
  Omittable<std::string> signer_id;  // "" unless a trusted key signed it
  Omittable<std::string> claimed_signer;
  WARDCHECK_FIELDS(SiteResult, name, n_samples, metrics, confidence_level, quality_gate, signer_id, claimed_signer)
};

struct PooledGroup {
  uint64_t n_samples = 0;
  std::vector<SiteResult> sites;
  Named<PooledEstimate> pooled;  // empty for a trend
  WARDCHECK_FIELDS(PooledGroup, n_samples, sites, pooled)
};

struct AggregateFormat : std::string {
  static constexpr Declaration kDeclaration{R"("site-aggregate/v1" | "site-trend/v1")"};
};

struct Aggregate : PooledGroup {
  AggregateFormat schema_version;
  TaskName task_type;
  double threshold = kMissing;
  double confidence_level = 0;
  size_t n_sites = 0;
  Named<Named<PooledGroup>> subgroups;
  Strings absent_sites;
  Notices notices;
  Omittable<std::string> unit;  // what the samples are, if not patients
  Omittable<Duration> horizon;
  Omittable<double> capacity;
  WARDCHECK_FIELDS(Aggregate, schema_version, task_type, threshold, confidence_level, n_sites, n_samples, sites, pooled,
                   subgroups, absent_sites, notices, unit, horizon, capacity)
};

// The pooled metrics that a view draws, in order.
Strings leading_pooled_metrics();

// Refuses a receipt that is invalid, local or repeated, and receipts that differ in task, horizon, threshold, benchmark
// or model.
Aggregate aggregate(const std::vector<SiteReceipt>& receipts, const PoolingOptions& options);

}  // namespace wardcheck
