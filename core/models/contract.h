// A contract is a JSON file beside a model that says what the model takes and gives.
#pragma once

#include "files/workspace.h"
#include "models/options.h"
#include "outcomes/outcome.h"

namespace wardcheck {

struct Contract {
  std::string file;
  const OutcomeKind* kind = nullptr;
  Strings feature_order;
  double absent_sentinel = kMissing;
  std::string output_name;
  Strings classes;
  Doubles thresholds;
};

// Unknown keys are ignored; a known key of the wrong type is refused.
Contract read_contract(std::string file, std::string_view text);
// As read_contract reads it, without thresholds.
Document write_contract(const Contract& contract);
// The files that may be a model's contract. `setting` is where the model's own settings are.
std::vector<Need> contract_needs(const ModelOptions& model, const std::string& setting);
// Empty if the model has none.
Contract find_contract(const Workspace& workspace, const ModelOptions& model);

// Empty if the model has none.
std::string contract_path(const Workspace& workspace, const ModelOptions& model);

}  // namespace wardcheck
