// Trees, laid out so that rows can walk them with no branch for the processor to mispredict.
//
// A value is held as a key: a whole number in the same order. Each input has two columns of keys. In one a missing
// value is the lowest key and in the other the highest, so every kind of split comes down to "is the key above this?".
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <span>

#include "models/trees/graph.h"

namespace wardcheck {

class Forest {
 public:
  // Few enough that their keys stay in the processor's cache.
  static constexpr size_t kRowsAtOnce = 128;

  // `node` is a TreeEnsembleClassifier or Regressor, and `votes` starts the names of its leaves' attributes.
  Forest(const GraphNode& node, std::string_view votes, size_t inputs, size_t outputs);

  [[nodiscard]] size_t size() const { return trees_.size(); }

  // `rows` holds up to kRowsAtOnce rows of inputs. Gives kRowsAtOnce sums for each output in turn. Trees are added in
  // their order and in float32, as the runtime adds them, so that the same patients tie.
  std::span<const float> add_up(std::span<const float> rows);

 private:
  class Builder;

  // A row goes on to `next`, or to the split after that if its key is above. A leaf leads to itself.
  struct Split {
    int32_t above;
    uint32_t column;  // where its keys start
    uint32_t next;
  };

  // A shallow tree with every branch filled out. Making all of its comparisons for four rows at once beats walking it.
  struct Shallow {
    static constexpr size_t kDepth = 3;
    static constexpr size_t kLeaves = size_t{1} << kDepth;
    std::array<Split, kLeaves - 1> splits;
    std::array<float, kLeaves> votes;
  };

  struct Tree {
    uint32_t root = 0;
    uint32_t depth = 0;
    uint32_t first_output = 0;
    uint32_t outputs = 0;
    std::optional<Shallow> shallow;
  };

  void set_keys(std::span<const float> rows);
  void select(const Shallow& tree, float* sums) const;
  void walk(const Tree& tree);

  size_t inputs_;
  size_t stride_ = 1;  // of votes_
  uint32_t leaves_ = 0;
  std::vector<Split> splits_;  // the leaves come first
  std::vector<float> votes_;   // for each leaf, from its tree's first output on
  std::vector<Tree> trees_;
  std::vector<int32_t> keys_;
  std::vector<float> sums_;
};

// -0 and 0 have the same key, and neighbouring floats have neighbouring keys.
inline int32_t key_of(float value) {
  const auto bits = std::bit_cast<int32_t>(value);
  return bits < 0 ? -(bits & INT32_MAX) : bits;
}

}  // namespace wardcheck
