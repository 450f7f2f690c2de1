// Public receipts from several sites as one result, or from one site as a trend.
#pragma once

#include "base/json_fwd.h"
#include "base/names.h"
#include "release/receipt.h"

namespace wardcheck {

WARDCHECK_ENUM(PoolingNotice, site_left_out, sites_differ, site_absent, model_not_confirmed, site_perturbed)

struct SiteReceipt {
  std::string path;
  std::string text;
  Verification verification;
};

struct PoolingOptions {
  Strings sites;  // a name for each receipt; by default from its path
  Strings times;
  Strings expected_sites;
  bool assume_disjoint_sites = false;
};

// Refuses a receipt that is invalid, local or repeated, and receipts that differ in task, threshold, benchmark or
// model.
Json aggregate(const std::vector<SiteReceipt>& receipts, const PoolingOptions& options);

}  // namespace wardcheck
