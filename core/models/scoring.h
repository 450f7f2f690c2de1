// Scoring variants of the rows with every model.
#pragma once

#include "models/model.h"

namespace wardcheck {

// The scores of each model, or none for a model that was not asked.
using ScoresByModel = std::vector<Columns>;

// A model that cannot do without an input that was blacked out gets missing scores.
inline bool are_withheld(const Columns& scores) { return !scores.empty() && std::isnan(scores.front().front()); }

struct Pass {
  Variant variant;
  // Gets the scores once they are all in. Passes are done in order.
  std::function<void(ScoresByModel)> done;
};

// A model is not asked about changed rows if it cannot score them, or takes none of the columns that changed.
// `models` and `notices` must outlive the stage.
Stage score_passes(const std::vector<Model>& models, std::vector<Pass> passes, Notices& notices);

}  // namespace wardcheck
