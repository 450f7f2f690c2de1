// A batch of rows as a model's input tensors, and its raw answer as checked scores.
#pragma once

#include "models/onnx/onnx.h"

namespace wardcheck {

// Refuses a column that the model cannot take, before any scoring.
void check_inputs(const Model& model, const std::vector<Feed>& feeds, const Table& table,
                  std::span<const uint32_t> rows, Notices& notices);

// `tensors` are empty, or hold the same positions of `held`. Then only the columns that may differ are written.
void fill_tensors(const Model& model, const ModelFacts& facts, const Variant& variant, const Variant* held,
                  size_t begin, size_t count, std::vector<Tensor>& tensors, Notices& notices);

// The number of values for each row. Refuses an answer that the rows do not divide.
size_t answer_width(const Model& model, size_t values, size_t rows);

// Picks each label's score out of a row-major `answer`, checks it, and writes it into `scores` from `begin` on.
void read_answer(const Model& model, const Variant& variant, size_t begin, std::span<const double> answer, size_t rows,
                 Columns& scores);

}  // namespace wardcheck
