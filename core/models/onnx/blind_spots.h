// Values that a model does not understand, and often takes without an error: NaN, and categories that it never saw.
#pragma once

#include "models/onnx/onnx.h"

namespace wardcheck {

void note_unknown_categories(const Model& model, const std::vector<Feed>& feeds, const ModelFacts& facts,
                             const Variant& cohort, Notices& notices);

// For a cohort as it is, or one that a stress has blacked out.
void note_unhandled_nan(const Model& model, const std::vector<Feed>& feeds, const ModelFacts& facts,
                        const Variant& rows, Notices& notices);

// A whole number cannot be NaN, and an encoder may fail on empty text.
bool refuses_missing(const Model& model, const ModelFacts& facts, const std::string& column);

}  // namespace wardcheck
