// A batch of rows as a model's input tensors, and its raw answer as checked scores.
#pragma once

#include "models/model.h"
#include "models/variant.h"

namespace wardcheck {

// Row-major. Numbers are in `bytes`, in the feed's type; text is in `texts`.
struct Tensor {
  const Feed* feed = nullptr;
  std::vector<uint8_t> bytes;
  Strings texts;
};

bool is_float(const Feed& feed);

// Refuses a column that the model cannot take, before any scoring.
void check_inputs(const Model& model, const Table& table, std::span<const uint32_t> rows, Notices& notices);

std::vector<Tensor> make_tensors(const Model& model, const Variant& variant, size_t begin, size_t count,
                                 Notices& notices);

// Whether the model has a way to be told that this column is missing.
bool can_be_missing(const Model& model, std::string_view column);

// The number of values for each row. Refuses an answer that the rows do not divide.
size_t answer_width(const Model& model, size_t values, size_t rows);

// Picks each label's score out of a row-major `answer`, checks it, and writes it into `scores` from `begin` on.
void read_answer(const Model& model, const OutcomeKind& kind, const Variant& variant, size_t begin,
                 std::span<const double> answer, size_t rows, Columns& scores);

struct ColumnScores {
  Columns scores;
  bool probabilities = true;
};

// Scores that are already in a table. A binary score outside 0..1 only ranks; other classifiers' are refused.
ColumnScores read_score_columns(const Model& model, const OutcomeKind& kind, const Variant& variant, double scale,
                                Notices& notices);

}  // namespace wardcheck
