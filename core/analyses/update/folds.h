// Cross-validation: each row's risk under an update that was fitted without it, or any row of its cluster.
#pragma once

#include "analyses/update/closed_test.h"

namespace wardcheck {

constexpr uint32_t kFolds = 10;

// Each row's fold. Clusters with an event are dealt out first, so that every fold gets its share of them.
Rows deal_folds(std::span<const double> truth, std::span<const uint32_t> cluster_of, uint64_t seed);

// Writes the new risks of one fold's rows. If the others give no update, those rows keep their risks.
void predict_fold(const Scored& scored, const Rows& fold_of, uint32_t fold, bool with_slope, Doubles& updated);

}  // namespace wardcheck
