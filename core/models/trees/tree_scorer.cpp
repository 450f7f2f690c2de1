#include "models/trees/tree_scorer.h"

#include <cstring>

namespace wardcheck {
namespace {

// Rows from all along the variant, changed as it changes them.
Variant sample_of(Variant variant, size_t most) {
  const size_t count = std::min(most, variant.size());
  const Rows positions =
      collect(all_rows(count), [&](uint64_t i) { return static_cast<uint32_t>(i * variant.size() / count); });
  variant.rows = std::make_shared<Rows>(gather(*variant.rows, positions));
  if (variant.alter)
    variant.alter = [alter = variant.alter, positions](double value, size_t i) { return alter(value, positions[i]); };
  if (variant.far_rows.empty()) return variant;
  variant.far_rows = gather(variant.far_rows, positions);
  variant.t = gather(variant.t, positions);
  return variant;
}

// Adds each row again with one input missing, which is each input in turn.
void add_gaps(Batch& batch) {
  Tensor& tensor = batch.tensors.front();
  std::vector<uint8_t> copy = tensor.bytes;
  constexpr float kGap = std::numeric_limits<float>::quiet_NaN();
  for (size_t row = 0; row < batch.rows; ++row)
    std::memcpy(&copy[((row * tensor.width) + (row % tensor.width)) * sizeof kGap], &kGap, sizeof kGap);
  append(tensor.bytes, copy);
  batch.rows *= 2;
}

bool agree_to_rounding(std::span<const double> ours, std::span<const double> runtimes) {
  constexpr double kRounding = 16 * static_cast<double>(std::numeric_limits<float>::epsilon());
  return std::ranges::equal(ours, runtimes, [](double own, double other) {
    return std::abs(own - other) <= kRounding * std::max(1.0, std::abs(other));
  });
}

class TreeScorer final : public Scorer {
 public:
  explicit TreeScorer(std::shared_ptr<const Scorer> by_runtime) : by_runtime_(std::move(by_runtime)) {}

  [[nodiscard]] Claims claims() const override {
    Claims claims = by_runtime_->claims();
    if (is_trusted_) claims.scored_by = ScoredBy::wardcheck_trees;
    return claims;
  }

  [[nodiscard]] std::vector<Feed> choose_inputs(const Model& model, const Cohorts& cohorts,
                                                Notices& notices) const override {
    return by_runtime_->choose_inputs(model, cohorts, notices);
  }

  void check_outputs(const Model& model, const Strings& labels, Notices& notices) const override {
    by_runtime_->check_outputs(model, labels, notices);
  }

  [[nodiscard]] Rows unscorable(const Model& model, const Variant& rows) const override {
    return by_runtime_->unscorable(model, rows);
  }

  [[nodiscard]] UpdatedModel updated(const Model& model, const Recalibration& update) const override {
    return by_runtime_->updated(model, update);
  }

  [[nodiscard]] Scoring score(const Model& model, std::vector<const Variant*> variants,
                              Notices& notices) const override {
    Scoring scoring = by_runtime_->score(model, variants, notices);
    if (!is_trusted_ || scoring.jobs.empty()) return scoring;
    scoring.checks = checks_on(model, variants, notices);
    for (Job& job : scoring.jobs) {
      job.order = [this, order = std::move(job.order)] {
        Batch batch = std::get<Batch>(order());
        batch.by_trees = is_trusted_;
        return batch;
      };
    }
    return scoring;
  }

 private:
  [[nodiscard]] Batch sample_batch(const Model& model, const std::vector<const Variant*>& variants) const {
    constexpr size_t kSampleRows = 512;
    const std::vector<Variant> samples = collect(variants, [&](const Variant* variant) {
      return sample_of(*variant, std::max<size_t>(1, kSampleRows / variants.size()));
    });
    Notices given_by_the_rest;
    const Scoring scoring =
        by_runtime_->score(model, collect(samples, [](const Variant& one) { return &one; }), given_by_the_rest);
    Batch batch = std::get<Batch>(scoring.jobs.front().order());
    add_gaps(batch);
    return batch;
  }

  [[nodiscard]] std::vector<Job> checks_on(const Model& model, const std::vector<const Variant*>& variants,
                                           Notices& notices) const {
    const auto order = [this, &model, variants](bool by_trees) {
      return [=, this, &model] {
        Batch batch = sample_batch(model, variants);
        batch.by_trees = by_trees;
        return batch;
      };
    };
    const auto runtimes = std::make_shared<Doubles>();
    const auto keep = [runtimes](std::span<const double> answer) { runtimes->assign(answer.begin(), answer.end()); };
    const auto compare = [this, runtimes, &model, &notices](std::span<const double> ours) {
      if (agree_to_rounding(ours, *runtimes)) return;
      is_trusted_ = false;
      // There is no answer for a graph that is not understood, which is no news.
      if (!ours.empty())
        notify(notices, TreeNotice::trees_disagreed, "Wardcheck's own reading of ", model.name,
               "'s trees differed from ONNX Runtime's on a sample of rows, so the runtime scored those rows and all "
               "later ones. To have it score every row, say so (--use-runtime).");
    };
    return {{order(false), keep}, {order(true), compare}};
  }

  std::shared_ptr<const Scorer> by_runtime_;
  mutable bool is_trusted_ = true;
};

}  // namespace

bool may_be_trees(const Strings& operators) {
  const auto is_trees = [](const std::string& name) { return name.starts_with("TreeEnsemble"); };
  // Other operators may refuse the gaps that the check adds.
  const auto is_known = [&](const std::string& name) {
    return is_trees(name) || includes(Strings{"Imputer", "Scaler", "Identity", "Cast", "ZipMap"}, name);
  };
  return std::ranges::count_if(operators, is_trees) == 1 && std::ranges::all_of(operators, is_known);
}

std::shared_ptr<const Scorer> with_own_trees(std::shared_ptr<const Scorer> by_runtime) {
  return std::make_shared<TreeScorer>(std::move(by_runtime));
}

}  // namespace wardcheck
