// Scoring variants of the rows with every model, as jobs of one batch each.
//
// A batch holds a patient's variants side by side. They take nearly the same way through a tree, so the processor
// predicts its branches.
#pragma once

#include "base/steps.h"
#include "models/onnx/tensors.h"

namespace wardcheck {

// The scores of each model, or none for a model that was not asked.
using ScoresByModel = std::vector<Columns>;

struct Pass {
  Variant variant;
  // Gets the scores once they are all in. A model that takes none of the altered columns is not asked.
  std::function<void(ScoresByModel)> done;
};

class ScoreStage : public Stage {
 public:
  struct Job {
    Rows passes;
    size_t model;
    size_t begin;
    size_t patients;
    // The passes before this one are all in once the job is.
    size_t settles = 0;
    [[nodiscard]] size_t rows() const { return patients * passes.size(); }
  };

  ScoreStage(const std::vector<Model>& models, const OutcomeKind& kind, std::vector<Pass> passes, Notices& notices);

  [[nodiscard]] size_t jobs() const override { return jobs_.size(); }
  [[nodiscard]] const Job& job(size_t index) const { return jobs_.at(index); }
  [[nodiscard]] const Model& model_of(size_t index) const { return (*models_)[job(index).model]; }

  // Valid until the next call.
  const std::vector<Tensor>& tensors(size_t index);

  // Answers must come in job order.
  void accept(size_t index, std::span<const double> values);

 private:
  void add_jobs(size_t first_pass, size_t end_pass);
  void finish_passes_before(size_t pass);

  const std::vector<Model>* models_;
  const OutcomeKind* task_;
  std::vector<Pass> passes_;
  Notices* notices_;
  std::vector<Job> jobs_;
  std::vector<Tensor> tensors_;
  size_t finished_passes_ = 0;
  std::vector<ScoresByModel> scores_;  // by pass
};

}  // namespace wardcheck
