// Work that the core hands out, because it starts no thread and never calls the model runtime.
#pragma once

#include <cstdint>
#include <functional>
#include <variant>

#include "base/text.h"

namespace wardcheck {

// One input of a model, row by row. Numbers are in `bytes`, in the input's own type; text is in `texts`.
struct Tensor {
  std::string input;
  std::string type;
  size_t width = 0;
  bool flat = false;  // of shape [N] for one column, or [F] for one row, and not [N, F]
  std::vector<uint8_t> bytes;
  Strings texts;
};

// Rows for the runtime to score. The answer is the output's values, row by row.
struct Batch {
  std::string model;  // the path of its file
  std::string output;
  size_t rows = 0;
  size_t fixed_rows = 0;  // how many the model takes at a time, or 0 if any number will do
  std::vector<Tensor> tensors;
  bool by_trees = false;  // a worker's own core scores it, and answers nothing if it does not understand the graph
};

// Resamples of the stage's plan, from `first` up to but not including `last`.
struct Replicates {
  size_t first = 0;
  size_t last = 0;
};

struct Job {
  // Called when a worker is free, so that only the batches in hand take memory.
  std::function<std::variant<Batch, Replicates>()> order;
  std::function<void(std::span<const double> answer)> accept;
};

// Independent jobs, which may run anywhere. Their answers are accepted in job order.
struct Stage {
  std::vector<Job> jobs;
  std::vector<uint8_t> plan;  // what a worker needs before it can compute Replicates
  size_t checks = 0;          // so many jobs come first, and are accepted before any other is ordered
};

}  // namespace wardcheck
