// The per-patient predictions file: a row for each patient in each variant, and a column for each model's output.
#pragma once

#include "pasteur/bundle.h"

namespace wardcheck {

// The variants are scored again, one at a time, since a study does not keep every draw.
void schedule_predictions(const Study& study, const StressPlan& plan, Steps& steps, const Outbox& outbox,
                          Notices& notices);

}  // namespace wardcheck
