// Lays out the trees of an ONNX node. Its attributes are lists, with an entry for each split or leaf.
#include <map>

#include "models/trees/forest.h"

namespace wardcheck {

class Forest::Builder {
 public:
  Builder(Forest& forest, const GraphNode& node)
      : forest_(&forest),
        modes_(&node.texts_of("nodes_modes")),
        trees_(column(node, "nodes_treeids")),
        inputs_(column(node, "nodes_featureids")),
        thresholds_(column(node, "nodes_values")),
        if_true_(column(node, "nodes_truenodeids")),
        if_false_(column(node, "nodes_falsenodeids")),
        missing_is_true_(node.numbers_of("nodes_missing_value_tracks_true")),
        entry_by_id_(modes_->size(), kNone),
        built_(modes_->size()),
        tree_of_(modes_->size()) {
    understood_if(missing_is_true_.empty() || missing_is_true_.size() == modes_->size());
    const std::span<const double> ids = column(node, "nodes_nodeids");
    for (uint32_t entry = 0; entry < modes_->size(); ++entry) {
      if (entry == 0 || trees_[entry] != trees_[entry - 1]) {
        understood_if(root_of_.try_emplace(trees_[entry], entry).second);
        roots_.push_back(entry);
      }
      tree_of_[entry] = roots_.size() - 1;
      uint32_t& slot = entry_by_id_[position(roots_.back() + ids[entry], modes_->size())];
      understood_if(std::exchange(slot, entry) == kNone);
      if ((*modes_)[entry] != "LEAF") continue;
      built_[entry] = Built{forest.splits_.emplace_back(INT32_MAX, 0, forest.leaves_++)};
    }
    for (const uint32_t root : roots_) {
      const Built tree = build(root, 0);
      forest.trees_.push_back({.root = static_cast<uint32_t>(forest.splits_.size()), .depth = tree.depth});
      forest.splits_.push_back(tree.split);
    }
  }

  void add_votes(const GraphNode& node, std::string_view prefix, size_t outputs) {
    constexpr double kMostVotes = 50e6;
    const auto list = [&](std::string_view name) -> const Doubles& { return node.numbers_of(concat(prefix, name)); };
    const Doubles& weights = list("weights");
    const Doubles& output_of = list("ids");
    const Doubles& trees = list("treeids");
    const Doubles& ids = list("nodeids");
    understood_if(output_of.size() == weights.size() && trees.size() == weights.size() && ids.size() == weights.size());
    const Rows entries = collect(all_rows(ids.size()), [&](uint32_t vote) { return entry_of(trees[vote], ids[vote]); });
    // The runtime reads only the first of a leaf's votes for a lone output.
    understood_if(outputs > 1 || count_distinct(entries) == entries.size());
    // With one output a classifier may call it either class.
    const auto output = [&](size_t vote) { return outputs == 1 ? 0 : position(output_of[vote], outputs); };
    for (size_t vote = 0; vote < entries.size(); ++vote) {
      understood_if((*modes_)[entries[vote]] == "LEAF");
      Tree& tree = forest_->trees_[tree_of_[entries[vote]]];
      const uint32_t end = std::max(tree.first_output + tree.outputs, output(vote) + 1);
      tree.first_output = tree.outputs == 0 ? output(vote) : std::min(tree.first_output, output(vote));
      tree.outputs = end - tree.first_output;
      forest_->stride_ = std::max<size_t>(forest_->stride_, tree.outputs);
    }
    understood_if(static_cast<double>(forest_->leaves_) * static_cast<double>(forest_->stride_) <= kMostVotes);
    forest_->votes_.resize(forest_->leaves_ * forest_->stride_);
    for (size_t vote = 0; vote < entries.size(); ++vote) {
      const size_t own = output(vote) - forest_->trees_[tree_of_[entries[vote]]].first_output;
      forest_->votes_[(build(entries[vote], 0).split.next * forest_->stride_) + own] +=
          static_cast<float>(weights[vote]);
    }
  }

  [[nodiscard]] Shallow filled_out(const Tree& tree) const {
    const std::vector<Split>& splits = forest_->splits_;
    Shallow shallow{};
    Rows at{tree.root};
    for (Split& split : shallow.splits) {
      split = splits[at[&split - shallow.splits.data()]];
      append(at, Rows{split.next, split.next + (split.next < forest_->leaves_ ? 0 : 1)});
    }
    for (size_t leaf = 0; leaf < Shallow::kLeaves; ++leaf)
      shallow.votes[leaf] = forest_->votes_[splits[at[shallow.splits.size() + leaf]].next * forest_->stride_];
    return shallow;
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  // A split can be copied freely, since the copies share all that lies below it.
  struct Built {
    Split split;
    uint32_t depth = 0;
  };

  static uint32_t position(double number, size_t end) {
    understood_if(number >= 0 && number < static_cast<double>(end));
    return static_cast<uint32_t>(number);
  }

  [[nodiscard]] std::span<const double> column(const GraphNode& node, std::string_view name) const {
    understood_if(node.numbers_of(name).size() == modes_->size());
    return node.numbers_of(name);
  }

  [[nodiscard]] uint32_t entry_of(double tree, double id) const {
    const auto root = root_of_.find(tree);
    understood_if(root != root_of_.end());
    const uint32_t entry = entry_by_id_[position(root->second + id, entry_by_id_.size())];
    understood_if(entry != kNone && trees_[entry] == tree);
    return entry;
  }

  Built split(uint32_t input, int32_t above, bool missing_is_high, const Built& low, const Built& high) {
    std::vector<Split>& splits = forest_->splits_;
    const auto column = static_cast<uint32_t>(((2 * input) + (missing_is_high ? 1 : 0)) * kRowsAtOnce);
    const Built made{{above, column, static_cast<uint32_t>(splits.size())}, 1 + std::max(low.depth, high.depth)};
    splits.push_back(low.split);
    splits.push_back(high.split);
    return made;
  }

  // NOLINTNEXTLINE(misc-no-recursion): the depth is bounded, which also ends a cycle.
  Built build(uint32_t entry, size_t depth) {
    constexpr size_t kDeepest = 500;
    std::optional<Built>& built = built_[entry];
    if (built) return *built;
    understood_if(depth < kDeepest && !std::isnan(thresholds_[entry]));
    const Built yes = build(entry_of(trees_[entry], if_true_[entry]), depth + 1);
    const Built no = build(entry_of(trees_[entry], if_false_[entry]), depth + 1);
    return built.emplace(compare(entry, yes, no));
  }

  Built compare(uint32_t entry, const Built& yes, const Built& no) {
    const std::string& mode = (*modes_)[entry];
    const uint32_t input = position(inputs_[entry], forest_->inputs_);
    const int32_t key = key_of(static_cast<float>(thresholds_[entry]));
    const bool missing_is_true = !missing_is_true_.empty() && missing_is_true_[entry] != 0;
    if (mode == "BRANCH_LEQ") return split(input, key, !missing_is_true, yes, no);
    if (mode == "BRANCH_LT") return split(input, key - 1, !missing_is_true, yes, no);
    if (mode == "BRANCH_GT") return split(input, key, missing_is_true, no, yes);
    if (mode == "BRANCH_GTE") return split(input, key - 1, missing_is_true, no, yes);
    understood_if(mode == "BRANCH_EQ" || mode == "BRANCH_NEQ");
    const Built& equal = mode == "BRANCH_EQ" ? yes : no;
    const Built& unequal = mode == "BRANCH_EQ" ? no : yes;
    // A missing value is unequal to everything, unless it is sent the way of "true".
    const bool missing_is_equal = mode == "BRANCH_EQ" && missing_is_true;
    return split(input, key, false, split(input, key - 1, missing_is_equal, unequal, equal), unequal);
  }

  Forest* forest_;
  const Strings* modes_;
  std::span<const double> trees_;
  std::span<const double> inputs_;
  std::span<const double> thresholds_;
  std::span<const double> if_true_;
  std::span<const double> if_false_;
  std::span<const double> missing_is_true_;
  std::map<double, uint32_t> root_of_;
  Rows entry_by_id_;  // a tree's IDs count from 0, and start here at its root's entry
  std::vector<std::optional<Built>> built_;
  Rows tree_of_;
  Rows roots_;
};

Forest::Forest(const GraphNode& node, std::string_view votes, size_t inputs, size_t outputs)
    : inputs_(inputs), keys_(2 * inputs * kRowsAtOnce), sums_(outputs * kRowsAtOnce) {
  Builder builder(*this, node);
  builder.add_votes(node, votes, outputs);
  for (Tree& tree : trees_) {
    if (tree.depth <= Shallow::kDepth && tree.outputs == 1) tree.shallow = builder.filled_out(tree);
  }
}

}  // namespace wardcheck
