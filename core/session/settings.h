// Every part's options as one study file, and what they ask of the engine.
#pragma once

#include "files/workspace.h"
#include "study/study_format.h"

namespace wardcheck {

const StudyFormat& study_format();

// `bundle_files` lists what is below the folder of the study's bundle, if it has one.
std::vector<Need> needed_files(const Settings& settings, const Strings& bundle_files);
// The header row and separator belong to one file's layout, so they apply to the cohort and its like alone.
ReadOptions read_options(const Settings& settings, std::string_view role);
// Every text that may name a column which the study reads. None if it may read any column.
std::optional<Strings> column_mentions(const Settings& settings, const Workspace& workspace);
// The settings with each model's contract named, so that a saved study does not depend on what lies beside the model.
Settings with_contracts_named(Settings settings, const Workspace& workspace);

}  // namespace wardcheck
