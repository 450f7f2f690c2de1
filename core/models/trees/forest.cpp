#include "models/trees/forest.h"

#include "base/lanes.h"

namespace wardcheck {

void Forest::set_keys(std::span<const float> rows) {
  const size_t count = rows.size() / inputs_;
  for (size_t input = 0; input < inputs_; ++input) {
    int32_t* const missing_low = &keys_[2 * input * kRowsAtOnce];
    int32_t* const missing_high = missing_low + kRowsAtOnce;
    std::array<float, kRowsAtOnce> values{};
    for (size_t row = 0; row < count; ++row) values[row] = rows[(row * inputs_) + input];
    for (size_t row = 0; row < kRowsAtOnce; ++row) {
      missing_low[row] = std::isnan(values[row]) ? INT32_MIN : key_of(values[row]);
      missing_high[row] = std::isnan(values[row]) ? INT32_MAX : key_of(values[row]);
    }
  }
}

void Forest::select(const Shallow& tree, float* sums) const {
  const Shallow own = tree;
  const int32_t* const keys = keys_.data();
  for (size_t row = 0; row < kRowsAtOnce; row += 4) {
    // As in a heap, split i leads to 2i + 1 and 2i + 2.
    std::array<Floats4, (2 * Shallow::kLeaves) - 1> reached;
#pragma clang loop unroll(full)
    for (size_t leaf = 0; leaf < Shallow::kLeaves; ++leaf) {
      const float vote = own.votes[leaf];
      reached[own.splits.size() + leaf] = Floats4{vote, vote, vote, vote};
    }
#pragma clang loop unroll(full)
    for (size_t i = own.splits.size(); i-- > 0;) {
      const Split& split = own.splits[i];
      reached[i] =
          load<Integers4>(keys + split.column + row) > split.above ? reached[(2 * i) + 2] : reached[(2 * i) + 1];
    }
    const Floats4 sum = load<Floats4>(sums + row) + reached.front();
    std::memcpy(sums + row, &sum, sizeof sum);
  }
}

// Each step waits for the one before it, so several rows go in step to keep the processor busy.
void Forest::walk(const Tree& tree) {
  constexpr size_t kInStep = 8;
  constexpr uint32_t kStepsBeforeLooking = 10;
  const Split* const splits = splits_.data();
  std::array<uint32_t, kRowsAtOnce> leaves;
  for (size_t first = 0; first < kRowsAtOnce; first += kInStep) {
    const int32_t* const keys = keys_.data() + first;
    std::array<uint32_t, kInStep> at;
    at.fill(tree.root);
    for (uint32_t step = 0; step < tree.depth; ++step) {
#pragma clang loop unroll(full)
      for (size_t row = 0; row < kInStep; ++row) {
        const Split& split = splits[at[row]];
        at[row] = split.next + static_cast<uint32_t>(keys[split.column + row] > split.above);
      }
      // In a lopsided tree most rows end long before the deepest leaf.
      if (step >= kStepsBeforeLooking && std::ranges::max(at) < leaves_) break;
    }
    for (size_t row = 0; row < kInStep; ++row) leaves[first + row] = splits[at[row]].next;
  }
  for (size_t output = 0; output < tree.outputs; ++output) {
    float* const sums = &sums_[(tree.first_output + output) * kRowsAtOnce];
    const float* const votes = &votes_[output];
    for (size_t row = 0; row < kRowsAtOnce; ++row) sums[row] += votes[leaves[row] * stride_];
  }
}

std::span<const float> Forest::add_up(std::span<const float> rows) {
  set_keys(rows);
  std::ranges::fill(sums_, 0.0F);
  for (const Tree& tree : trees_)
    tree.shallow ? select(*tree.shallow, &sums_[tree.first_output * kRowsAtOnce]) : walk(tree);
  return sums_;
}

}  // namespace wardcheck
