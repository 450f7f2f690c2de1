// The list of the kinds of scorer, and a study's models in that order.
#pragma once

#include "models/model.h"

namespace wardcheck {

std::span<const ScorerKind* const> scorer_kinds();

// Not yet fitted to a cohort. Their names are unique.
std::vector<Model> gather_models(const Workspace& workspace, const Settings& settings);
// Adds " (2)" and so on to a name that an earlier model has.
void make_names_unique(std::vector<Model>& models);

}  // namespace wardcheck
