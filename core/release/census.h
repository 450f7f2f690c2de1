// The smallest counts behind a model's results, which decide what may leave. With clusters, counts are of clusters.
#pragma once

#include "analyses/drift/options.h"
#include "study/study.h"

namespace wardcheck {

// Each "smallest" is over the cells that are not empty.
constexpr size_t kNoCell = SIZE_MAX;

struct GroupCounts {
  size_t size = 0;
  std::array<size_t, kSortsOfCount> smallest_cells{kNoCell, kNoCell, kNoCell, kNoCell,
                                                   kNoCell};  // for each sort of Count

  [[nodiscard]] size_t smallest(Count count) const { return smallest_cells[static_cast<size_t>(count)]; }
};

struct FeatureCounts {
  size_t observed = 0;
  // Of the missing; each category; each value of a number that takes ten or fewer; and all but a number's commonest.
  size_t smallest_cell = kNoCell;
  // The KS distance is a difference of two shares, from which their counts can be solved for. This is the smaller side.
  size_t smallest_behind_ks = kNoCell;
};

struct CohortCounts {
  GroupCounts whole;
  Named<Named<GroupCounts>> slices;
  // By column: what is left of the whole without the subgroups whose confusion counts need no threshold metric to be
  // known, such as a band of risk that lies on one side of the threshold.
  Named<GroupCounts> remainders;
  Named<FeatureCounts> features;
};

struct Census {
  CohortCounts current;
  std::optional<CohortCounts> reference;
};

Census take_census(const Study& study, const DriftOptions& drift, size_t model);

}  // namespace wardcheck
