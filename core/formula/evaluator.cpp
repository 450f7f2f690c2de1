#include "formula/evaluator.h"

#include <map>

#include "formula/operations.h"

namespace wardcheck {

// Every slot's values for a few rows.
class Evaluator::Block {
 public:
  Block(const Evaluator& owner, size_t rows)
      : owner_(&owner), rows_(rows), values_(rows * (owner.inputs_.size() + owner.steps_.size())) {
    for (size_t index = 0; index < owner.inputs_.size() + owner.steps_.size(); ++index)
      at_.push_back(slot(index).data());
    for (const Step& step : owner.steps_) {
      if (step.op == Op::constant)
        std::ranges::fill(slot(owner.slot_of_[step.node]), owner.program_->nodes()[step.node].value);
    }
  }

  [[nodiscard]] const double* of(uint32_t node) const { return at_[owner_->slot_of_[node]]; }

  void work_out(size_t begin, size_t count, const Reader& read) {
    for (size_t input = 0; input < owner_->inputs_.size(); ++input)
      at_[input] = read(input, begin, slot(input).first(count));
    std::vector<const double*> parts;
    for (const Step& step : owner_->steps_) {
      if (step.op == Op::constant) continue;
      parts.clear();
      for (const uint32_t part : step.parts) parts.push_back(of(part));
      const auto result = slot(owner_->slot_of_[step.node]).first(count);
      step.factors.empty() ? operate(step.op, parts, result) : add_multiples(parts, step.factors, result);
    }
  }

 private:
  std::span<double> slot(size_t index) { return std::span(values_).subspan(index * rows_, rows_); }

  const Evaluator* owner_;
  size_t rows_;
  Doubles values_;
  std::vector<const double*> at_;  // where each slot's values are, which for an input may be its column
};

Evaluator::Step Evaluator::step_of(uint32_t index) const {
  const std::vector<Node>& nodes = program_->nodes();
  const auto adds_multiple = [&](const Node& node) {
    if (node.op != Op::add && node.op != Op::subtract) return false;
    const Node& term = nodes[node.parts[1]];
    return term.op == Op::multiply && nodes[term.parts[0]].op == Op::constant &&
           std::isfinite(nodes[term.parts[0]].value);
  };
  if (!adds_multiple(nodes[index])) return {index, nodes[index].op, nodes[index].parts};
  Step step{index, Op::add, {index}};
  while (step.factors.size() < kMultiplesAtOnce && adds_multiple(nodes[step.parts.front()])) {
    const Node& sum = nodes[step.parts.front()];
    const Rows& term = nodes[sum.parts[1]].parts;
    step.parts.front() = sum.parts[0];
    step.parts.insert(step.parts.begin() + 1, term[1]);
    step.factors.insert(step.factors.begin(), (sum.op == Op::add ? 1 : -1) * nodes[term[0]].value);
  }
  return step;
}

Evaluator::Evaluator(const Program& program, uint32_t root) : program_(&program), root_(root), slot_of_(root + 1) {
  const std::vector<Node>& nodes = program.nodes();
  std::vector<bool> is_needed(root + 1);
  is_needed[root] = true;
  for (size_t index = root + 1; index-- > 0;) {
    for (const uint32_t part : step_of(index).parts) is_needed[part] = is_needed[part] || is_needed[index];
  }
  std::map<std::pair<std::string_view, ValueType>, uint32_t> known;
  for (uint32_t index = 0; index <= root; ++index) {
    const Node& node = nodes[index];
    if (is_needed[index] && node.op != Op::input) steps_.push_back(step_of(index));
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
  for (size_t i = 0; i < steps_.size(); ++i) slot_of_[steps_[i].node] = inputs_.size() + i;
}

Doubles Evaluator::evaluate(size_t rows, const Reader& read) const {
  constexpr size_t kValuesInCache = 256'000;
  const size_t at_a_time = std::clamp<size_t>(kValuesInCache / (inputs_.size() + steps_.size()), 16, 4096);
  Block block(*this, std::min(at_a_time, rows));
  Doubles values;
  values.reserve(rows);
  for (size_t begin = 0; begin < rows; begin += at_a_time) {
    const size_t count = std::min(at_a_time, rows - begin);
    block.work_out(begin, count, read);
    values.insert(values.end(), block.of(root_), block.of(root_) + count);
  }
  return values;
}

uint32_t Evaluator::culprit(size_t row, const Reader& read) const {
  Block block(*this, 1);
  block.work_out(row, 1, read);
  const auto value_of_node = [&](uint32_t node) { return *block.of(node); };
  for (uint32_t index = root_;;) {
    const Step step = step_of(index);
    Rows used = step.parts;
    if (step.op == Op::choose) used = {used[0], used[value_of_node(used[0]) != 0 ? 1 : 2]};
    const auto lost = std::ranges::find_if(used, [&](uint32_t part) { return !std::isfinite(value_of_node(part)); });
    if (lost == used.end()) return index;
    index = *lost;
  }
}

}  // namespace wardcheck
