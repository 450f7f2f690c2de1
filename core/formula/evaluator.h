// Works out one node of a program for many rows, an operation at a time, in blocks that stay in the processor's cache.
#pragma once

#include "formula/program.h"

namespace wardcheck {

// One way in which a column is read. A column may be read in several, as by `missing(x)` and `ln(x)`.
struct Input {
  std::string name;
  ValueType type = ValueType::open;
  Strings tested;
  bool is_exact = false;
  std::vector<Span> spans;
};

class Evaluator {
 public:
  // Gives the values of one of the inputs, from row `begin` on. They are as many as `room` holds, and may be put there.
  using Reader = std::function<const double*(size_t input, size_t begin, std::span<double> room)>;

  // `program` must outlive it, and have no more added to it.
  Evaluator(const Program& program, uint32_t root);

  // One that only reads this input, by which its column can be checked apart from the others.
  Evaluator(const Program& program, const Input& input) : program_(&program), root_(0), inputs_{input}, slot_of_{0} {}

  [[nodiscard]] const Program& program() const { return *program_; }
  // Only those that the root depends on, in the order in which they are first written.
  [[nodiscard]] const std::vector<Input>& inputs() const { return inputs_; }
  [[nodiscard]] bool gives_text() const { return program_->nodes()[root_].type == ValueType::text; }

  [[nodiscard]] Doubles evaluate(size_t rows, const Reader& read) const;
  // For a row with no finite value: the input that is missing, or the step that first lost the value.
  [[nodiscard]] uint32_t culprit(size_t row, const Reader& read) const;

 private:
  class Block;
  struct Step {
    uint32_t node;
    Op op;
    Rows parts;
    Doubles factors;  // if it stands for several nodes that each add a multiple
  };
  [[nodiscard]] Step step_of(uint32_t index) const;

  const Program* program_;
  uint32_t root_;
  std::vector<Input> inputs_;
  std::vector<Step> steps_;  // the constants and operations that are needed, in order
  Rows slot_of_;             // by node. The inputs have the first slots.
};

}  // namespace wardcheck
