// An ONNX export against the scores of the model that it was made from.
#pragma once

#include "study/study.h"

namespace wardcheck {

WARDCHECK_ENUM(ParityNotice, parity_mismatch)

struct Parity {
  std::string column;
  size_t n = 0;
  double tolerance = kMissing;  // float32's error, or the column's own rounding
  double largest_gap = kMissing;
  size_t beyond_tolerance = 0;
};

// A model with several outputs is checked on the one that the column is closest to.
std::optional<Parity> check_parity(Study& study, size_t model);

}  // namespace wardcheck
