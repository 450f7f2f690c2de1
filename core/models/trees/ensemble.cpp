#include "models/trees/ensemble.h"

namespace wardcheck {
namespace {

bool is_classifier(const GraphNode& node) { return node.op == "TreeEnsembleClassifier"; }

std::string word_of(const GraphNode& node, std::string_view name, std::string_view otherwise) {
  return node.texts_of(name).empty() ? std::string(otherwise) : node.texts_of(name).front();
}

size_t count_classes(const GraphNode& node) {
  return node.texts_of("classlabels_strings").size() + node.numbers_of("classlabels_int64s").size();
}

// Of two classes, exporters give votes for only one.
size_t count_sums(const GraphNode& node) {
  constexpr double kMostTargets = 10'000;
  if (is_classifier(node)) {
    understood_if(count_classes(node) >= 2);
    return count_classes(node) == 2 && count_distinct(node.numbers_of("class_ids")) == 1 ? 1 : count_classes(node);
  }
  const Doubles& targets = node.numbers_of("n_targets");
  understood_if(targets.size() == 1 && targets.front() >= 1 && targets.front() <= kMostTargets);
  return whole(targets.front());
}

// A list of one stands for them all.
std::vector<float> one_for_each(const Doubles& values, size_t count) {
  understood_if(values.size() == count || values.size() == 1);
  return collect(all_rows(count), [&](uint32_t i) { return static_cast<float>(values[i % values.size()]); });
}

bool changes_nothing(const GraphNode& node) {
  constexpr double kFloat32 = 1;
  return node.op == "Identity" || (node.op == "Cast" && node.numbers_of("to") == Doubles{kFloat32});
}

// The nodes that lead from `input` to `output` and change something, the last first.
std::vector<const GraphNode*> chain_of(const std::vector<GraphNode>& nodes, const std::string& input,
                                       std::string output) {
  std::vector<const GraphNode*> chain;
  // Nodes are stored in the order that they run.
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    if (!includes(node->outputs, output)) continue;
    // A classifier's first output is its label.
    understood_if(node->outputs.back() == output && node->inputs.size() == 1 && node->others.empty());
    if (!changes_nothing(*node)) chain.push_back(&*node);
    output = node->inputs.front();
  }
  understood_if(output == input && !chain.empty());
  return chain;
}

// In float32 and in this form, it rounds as the runtime does.
float logistic_of(float sum) {
  const float of_size = 1 / (1 + std::exp(-std::abs(sum)));
  return sum < 0 ? 1 - of_size : of_size;
}

void apply_softmax(std::span<float> sums) {
  const float largest = std::ranges::max(sums);
  float total = 0;
  for (float& sum : sums) total += sum = std::exp(sum - largest);
  for (float& sum : sums) sum /= total;
}

}  // namespace

std::optional<Ensemble> Ensemble::read(const std::vector<GraphNode>& nodes, const std::string& input,
                                       const std::string& output, size_t inputs) {
  try {
    const std::vector<const GraphNode*> chain = chain_of(nodes, input, output);
    understood_if(is_classifier(*chain.front()) || chain.front()->op == "TreeEnsembleRegressor");
    Ensemble ensemble(*chain.front(), inputs);
    for (const GraphNode* node : std::span(chain).subspan(1)) ensemble.prepare_first(*node);
    return ensemble;
  } catch (const NotUnderstood&) {
    return std::nullopt;
  }
}

Ensemble::Ensemble(const GraphNode& trees, size_t inputs)
    : inputs_(inputs),
      sums_(count_sums(trees)),
      forest_(trees, is_classifier(trees) ? "class_" : "target_", inputs, sums_) {
  const Doubles& bases = trees.numbers_of("base_values");
  understood_if(bases.empty() || bases.size() == sums_);
  bases_ = one_for_each(bases.empty() ? Doubles{0} : bases, sums_);
  const std::string aggregate = word_of(trees, "aggregate_function", "SUM");
  understood_if(aggregate == "SUM" || aggregate == "AVERAGE");
  if (aggregate == "AVERAGE") divisor_ = static_cast<float>(forest_.size());
  const std::string transform = word_of(trees, "post_transform", "NONE");
  if (is_classifier(trees) && sums_ == 1) {
    const bool are_shares =
        std::ranges::all_of(trees.numbers_of("class_weights"), [](double vote) { return vote >= 0; });
    understood_if(transform == "LOGISTIC" || (transform == "NONE" && are_shares));
    finish_ = transform == "LOGISTIC" ? Finish::both_by_logistic : Finish::both_by_share;
  } else if (transform != "NONE") {
    understood_if(is_classifier(trees) && (transform == "LOGISTIC" || transform == "SOFTMAX"));
    finish_ = transform == "LOGISTIC" ? Finish::logistic : Finish::softmax;
  }
}

void Ensemble::prepare_first(const GraphNode& node) {
  Preparation& step = *preparations_.emplace(preparations_.begin());
  if (node.op == "Imputer") {
    const Doubles& replaced = node.numbers_of("replaced_value_float");
    step.fills = one_for_each(node.numbers_of("imputed_value_floats"), inputs_);
    step.replaced = replaced.empty() ? 0 : static_cast<float>(replaced.front());
  } else {
    understood_if(node.op == "Scaler");
    step.offsets = one_for_each(node.numbers_of("offset"), inputs_);
    step.scales = one_for_each(node.numbers_of("scale"), inputs_);
  }
}

void Ensemble::prepare(std::span<float> row) const {
  for (const auto& [fills, replaced, offsets, scales] : preparations_) {
    for (size_t i = 0; i < fills.size(); ++i) {
      if (row[i] == replaced || (std::isnan(row[i]) && std::isnan(replaced))) row[i] = fills[i];
    }
    for (size_t i = 0; i < scales.size(); ++i) row[i] = (row[i] - offsets[i]) * scales[i];
  }
}

void Ensemble::finish(std::span<float> sums, Doubles& answer) const {
  if (finish_ == Finish::both_by_logistic) answer.push_back(logistic_of(-sums.front()));
  if (finish_ == Finish::both_by_share) answer.push_back(1 - sums.front());
  if (finish_ == Finish::logistic || finish_ == Finish::both_by_logistic)
    std::ranges::transform(sums, sums.begin(), logistic_of);
  if (finish_ == Finish::softmax) apply_softmax(sums);
  for (const float score : sums) answer.push_back(score);
}

Doubles Ensemble::score(std::vector<float> rows) {
  const size_t count = rows.size() / inputs_;
  for (size_t row = 0; row < count; ++row) prepare(std::span(rows).subspan(row * inputs_, inputs_));
  Doubles answer;
  std::vector<float> own(sums_);
  for (size_t first = 0; first < count; first += Forest::kRowsAtOnce) {
    const size_t together = std::min(Forest::kRowsAtOnce, count - first);
    const std::span<const float> sums = forest_.add_up(std::span(rows).subspan(first * inputs_, together * inputs_));
    for (size_t row = 0; row < together; ++row) {
      for (size_t i = 0; i < sums_; ++i) own[i] = (sums[(i * Forest::kRowsAtOnce) + row] / divisor_) + bases_[i];
      finish(own, answer);
    }
  }
  return answer;
}

}  // namespace wardcheck
