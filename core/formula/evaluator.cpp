#include "formula/evaluator.h"

#include <map>

#include "formula/operations.h"

namespace wardcheck {

// Every slot's values for a few rows.
class Evaluator::Block {
 public:
  Block(const Evaluator& owner, size_t rows)
      : owner_(&owner), rows_(rows), values_(rows * (owner.inputs_.size() + owner.steps_.size())) {
    for (const uint32_t step : owner.steps_) {
      const Node& node = owner.program_->nodes()[step];
      if (node.op == Op::constant) std::ranges::fill(of(step), node.value);
    }
  }

  std::span<double> of(uint32_t node) { return slot(owner_->slot_of_[node]); }

  void work_out(size_t begin, size_t count, const Reader& read) {
    for (size_t input = 0; input < owner_->inputs_.size(); ++input) read(input, begin, slot(input).first(count));
    std::vector<const double*> parts;
    for (const uint32_t step : owner_->steps_) {
      const Node& node = owner_->program_->nodes()[step];
      if (node.op == Op::constant) continue;
      parts.clear();
      for (const uint32_t part : node.parts) parts.push_back(of(part).data());
      operate(node.op, parts, of(step).first(count));
    }
  }

 private:
  std::span<double> slot(size_t index) { return std::span(values_).subspan(index * rows_, rows_); }

  const Evaluator* owner_;
  size_t rows_;
  Doubles values_;
};

Evaluator::Evaluator(const Program& program, uint32_t root) : program_(&program), root_(root), slot_of_(root + 1) {
  const std::vector<Node>& nodes = program.nodes();
  std::vector<bool> is_needed(root + 1);
  is_needed[root] = true;
  for (size_t index = root + 1; index-- > 0;) {
    for (const uint32_t part : nodes[index].parts) is_needed[part] = is_needed[part] || is_needed[index];
  }
  std::map<std::pair<std::string_view, ValueType>, uint32_t> known;
  for (uint32_t index = 0; index <= root; ++index) {
    const Node& node = nodes[index];
    if (is_needed[index] && node.op != Op::input) steps_.push_back(index);
    if (!is_needed[index] || node.op != Op::input) continue;
    const auto [found, is_new] = known.try_emplace({node.name, node.type}, inputs_.size());
    if (is_new) inputs_.push_back({node.name, node.type});
    Input& input = inputs_[slot_of_[index] = found->second];
    input.is_exact = input.is_exact || node.is_exact;
    input.spans.push_back(node.span);
    for (const auto& text : node.tested) {
      if (!includes(input.tested, text)) input.tested.push_back(text);
    }
  }
  for (size_t i = 0; i < steps_.size(); ++i) slot_of_[steps_[i]] = inputs_.size() + i;
}

Doubles Evaluator::evaluate(size_t rows, const Reader& read) const {
  constexpr size_t kValuesInCache = 32'000;
  const size_t at_a_time = std::clamp<size_t>(kValuesInCache / (inputs_.size() + steps_.size()), 16, 1024);
  Block block(*this, std::min(at_a_time, rows));
  Doubles values;
  values.reserve(rows);
  for (size_t begin = 0; begin < rows; begin += at_a_time) {
    const size_t count = std::min(at_a_time, rows - begin);
    block.work_out(begin, count, read);
    append(values, block.of(root_).first(count));
  }
  return values;
}

uint32_t Evaluator::culprit(size_t row, const Reader& read) const {
  Block block(*this, 1);
  block.work_out(row, 1, read);
  const auto value_of_node = [&](uint32_t node) { return block.of(node).front(); };
  for (uint32_t index = root_;;) {
    const Node& node = program_->nodes()[index];
    Rows used = node.parts;
    if (node.op == Op::choose) used = {used[0], used[value_of_node(used[0]) != 0 ? 1 : 2]};
    const auto lost = std::ranges::find_if(used, [&](uint32_t part) { return !std::isfinite(value_of_node(part)); });
    if (lost == used.end()) return index;
    index = *lost;
  }
}

}  // namespace wardcheck
