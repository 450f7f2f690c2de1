// The one writer of a receipt's `evaluation`. It copies nothing that the approval does not name.
#pragma once

#include "release/approval.h"

namespace wardcheck {

// `uniforms` are secure random numbers in (0, 1), one for each metric; they become Laplace noise if the approval is
// perturbed.
Json write_evaluation(const Report& report, const ModelReport& model, const Approval& approval, double noise_scale,
                      std::span<const double> uniforms);

}  // namespace wardcheck
