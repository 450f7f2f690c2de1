// What the page shows before a run: how a table was read, likely roles for its columns, and what a study would take.
#pragma once

#include "session/run.h"

namespace wardcheck {

// Each column is typed in a step of its own.
void schedule_table_preview(const Table& table, Steps& steps, Json& preview);

// The settings that look right, for those that the study leaves unset. Only a proposal: the user confirms it.
Json propose_roles(const Workspace& workspace, const Settings& settings);

Json describe_study(const CheckedDraft& checked);

}  // namespace wardcheck
