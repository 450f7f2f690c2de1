// A bundle is a folder of perturbed rows, as Pasteur writes it:
//
//     clean/clean.parquet  blackout/blackout.parquet  jitter/jitter_N.parquet  flipper/flipper.parquet
//
// Ours add outcomes.parquet, and bundle.json, which records what the bundle was made for.
#pragma once

#include "analyses/stress/stress_plan.h"
#include "study/draft.h"
#include "table/sheet.h"

namespace wardcheck {

WARDCHECK_ENUM(PasteurNotice, ids_not_integers, not_measured, no_feature)

namespace bundle {
constexpr std::string_view kClean = "clean/clean.parquet";
constexpr std::string_view kBlackout = "blackout/blackout.parquet";
constexpr std::string_view kFlipper = "flipper/flipper.parquet";
constexpr std::string_view kOutcomes = "outcomes.parquet";
constexpr std::string_view kRecord = "bundle.json";
constexpr std::string_view kSchema = "wardcheck-bundle/v1";
constexpr std::string_view kId = "source_row_id";
constexpr std::string_view kOrdinal = "row_ordinal";
}  // namespace bundle

struct BundleTables {
  const Table* blackout = nullptr;
  std::vector<const Table*> jitter;
  const Table* flipper = nullptr;
};

// Refuses tables whose rows are not the clean ones, and a flipper grid made for another task, outcome or cutoff.
StressPlan read_bundle(const Setup& study, const Cohort& cohort, const BundleTables& tables);

// Sends each table of the bundle, with the patients in the order of their file.
void schedule_bundle(const Draft& study, const StressPlan& plan, const Strings& features, Steps& steps,
                     const Outbox& outbox);

// The positions of the cohort, in the order of its file.
Rows file_order(const Cohort& cohort);

Strings ids_of(const Cohort& cohort);

// pair_P_step_S, or what the grid's own table calls each row.
Strings ids_of(const FlipperGrid& grid);

}  // namespace wardcheck
