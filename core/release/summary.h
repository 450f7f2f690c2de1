// Fills a receipt's `evaluation`. It copies nothing that the approval does not name.
#pragma once

#include "release/approval.h"
#include "release/public.h"

namespace wardcheck {

PublicEvaluation public_evaluation(const Report& report, const ModelReport& model, const Approval& approval);

// `uniforms` are secure random numbers between 0 and 1, one for each of all_metrics(). A metric's noise is thus the
// same whichever others are released.
void add_laplace_noise(Named<double>& metrics, double scale, std::span<const double> uniforms);

}  // namespace wardcheck
