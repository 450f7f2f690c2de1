// A source of predictions, fitted to a study: which columns feed it, and which of its outputs is which label.
#pragma once

#include "models/onnx/facts.h"
#include "outcomes/kinds.h"
#include "study/settings.h"

namespace wardcheck {

WARDCHECK_ENUM(ColumnNotice, scores_already_fractions, ranking_score)

WARDCHECK_ENUM(OnnxNotice, feature_order_assumed, features_not_used, outcome_is_input, nan_reached_trees,
               percent_read_as_fraction, sentinel_in_input, input_always_missing)

// One input of an ONNX model and the columns that fill it.
struct Feed {
  std::string input;
  std::string type;
  Strings columns;
  bool flat = false;  // [N], not [N, 1]
};

struct Model {
  enum class Source : uint8_t { onnx, columns, supplied };

  Source source = Source::onnx;
  std::string name;
  std::string setting;  // "models.0.", to blame in a refusal
  ModelSettings settings;
  Contract contract;

  const ModelFacts* facts = nullptr;
  const TensorFacts* output = nullptr;
  std::vector<Feed> feeds;
  size_t fixed_batch = 0;  // 0 if any number of rows will do
  double fill = kMissing;

  // A table of scores other than the cohort's, and the columns to take.
  const Table* table = nullptr;
  Strings score_columns;

  OutputMap outputs;

  Doubles thresholds;
  bool threshold_is_default = false;

  [[nodiscard]] bool can_be_stressed() const { return source != Source::columns; }
  [[nodiscard]] Strings input_columns() const;
  [[nodiscard]] const Feed* feed_of(std::string_view column) const;
};

// Chooses the output that holds the scores, or refuses.
Model onnx_model(const ModelFacts& facts, Contract contract, ModelSettings settings, std::string setting);

// Refuses models that disagree on the task.
TaskHints task_hints(const std::vector<Model>& models);

// Decides which column fills each input. `roles` (ID and outcome) are never inputs; `spare` only if the count needs
// them.
void bind_inputs(Model& model, const Table& table, const Strings& roles, const Strings& spare, Notices& notices);

// Matches outputs to labels, by name where there are names, and settles the thresholds.
void bind_outputs(Model& model, const Outcome& outcome, const Settings& settings, Notices& notices);

}  // namespace wardcheck
