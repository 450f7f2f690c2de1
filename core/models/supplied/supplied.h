// Scores of a bundle's rows that were worked out elsewhere, which lets a model that is not ONNX be stressed.
#pragma once

#include "models/model.h"

namespace wardcheck {

struct SuppliedOptions {
  Strings predictions;  // each is [NAME=]FILE

  static SettingTable settings();
};

const ScorerKind& supplied_scorer();

// Whether a column of a predictions file holds scores.
bool holds_predictions(std::string_view column);

}  // namespace wardcheck
