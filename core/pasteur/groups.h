// Pasteur's groups table (group_id, member_ids) as an outcomes table for a cohort.
#pragma once

#include "outcomes/outcome_kind.h"

namespace wardcheck {

struct GroupOutcomes {
  Table table;
  Strings targets;
};

// `labels` names each of the settings' groups. member_ids is a list, which reaches the core joined by spaces.
GroupOutcomes outcomes_from_groups(const Table& cohort, const Column& ids, const Table& groups,
                                   const Strings& group_ids, const OutcomeKind& kind, const Strings& labels,
                                   Notices& notices);

}  // namespace wardcheck
