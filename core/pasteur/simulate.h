// Making a bundle from a cohort.
#pragma once

#include "pasteur/adapter.h"

namespace wardcheck {

// bundle.json: what the bundle was made for. A cohort with no outcome has only the first three.
struct BundleRecord {
  static constexpr std::string_view schema_version = bundle::kSchema;
  std::string feature;
  uint64_t seed = 0;
  Omittable<std::string> task;
  Omittable<Strings> targets;
  Omittable<Strings> class_labels;
  Omittable<Strings> positive_group_ids;
  Omittable<double> cutoff;
  WARDCHECK_FIELDS(BundleRecord, schema_version, feature, seed, task, targets, class_labels, positive_group_ids, cutoff)
};

struct Simulation {
  BundleRecord record;
  Notices notices;
  WARDCHECK_FIELDS(Simulation, record, notices)
};

// The steps send each of the bundle's tables to `outbox`.
Simulation schedule_simulation(const Workspace& files, const Settings& settings, Steps& steps, const Outbox& outbox);

}  // namespace wardcheck
