// A study's models, from its settings: ONNX files, then columns of scores, then supplied predictions.
#pragma once

#include "files/workspace.h"

namespace wardcheck {

// Not yet fitted to a cohort. Their names are unique.
std::vector<Model> gather_models(const Workspace& workspace, const Settings& settings);

// Empty if the model has none.
Contract find_contract(const Workspace& workspace, const ModelSettings& model);

}  // namespace wardcheck
