// Values that a model takes without an error and without understanding them: NaN, and categories that it never saw.
#pragma once

#include "models/onnx/onnx.h"

namespace wardcheck {

// The label as the model spells it, if they differ only in case, padding or the spelling of true and false.
std::string_view as_model_spells(const Strings& categories, std::string_view label);

void note_unknown_categories(const Model& model, const std::vector<Feed>& feeds, const ModelFacts& facts,
                             const Variant& cohort, Notices& notices);

// For a cohort as it is, or one that a stress has blacked out.
void note_unhandled_nan(const Model& model, const std::vector<Feed>& feeds, const ModelFacts& facts,
                        const Variant& rows, Notices& notices);

}  // namespace wardcheck
