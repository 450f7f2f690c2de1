// A whole graph of trees: what is done to the inputs, the trees, and what is made of their sums.
#pragma once

#include "models/trees/forest.h"

namespace wardcheck {

class Ensemble {
 public:
  // Absent unless every node between the graph's one input and `output` is understood.
  static std::optional<Ensemble> read(const std::vector<GraphNode>& nodes, const std::string& input,
                                      const std::string& output, size_t inputs);

  // Both go row by row, as the runtime's do.
  Doubles score(std::vector<float> rows);

 private:
  // An Imputer or a Scaler, with a value for each input.
  struct Preparation {
    std::vector<float> fills;
    float replaced = 0;
    std::vector<float> offsets;
    std::vector<float> scales;
  };

  enum class Finish : uint8_t { none, logistic, softmax, both_by_logistic, both_by_share };

  Ensemble(const GraphNode& trees, size_t inputs);
  void prepare_first(const GraphNode& node);
  void prepare(std::span<float> row) const;
  void finish(std::span<float> sums, Doubles& answer) const;

  size_t inputs_;
  size_t sums_;
  Forest forest_;
  std::vector<Preparation> preparations_;
  std::vector<float> bases_;
  float divisor_ = 1;
  Finish finish_ = Finish::none;
};

}  // namespace wardcheck
