// Guesses at what a study's tables and columns are, for the user to confirm.
#pragma once

#include "cohort/listing.h"
#include "files/workspace.h"

namespace wardcheck {

constexpr size_t kRowsGuessedFrom = 50'000;

// Values for the settings that the study leaves unset, by path.
using Proposal = Named<std::variant<std::string, Strings>>;
Proposal propose_roles(const Workspace& workspace, const Settings& settings);

// Whether the study's cohort looks like a log of scores, and its events table like timed events.
bool seems_log_with_events(const Workspace& workspace, const Settings& settings);

// The kinds of event in the study's table of outcomes or events, whether or not it is filtered yet.
std::vector<EventKinds> event_kinds_of(const Workspace& workspace, const Settings& settings);

}  // namespace wardcheck
