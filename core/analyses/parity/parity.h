// An ONNX export against the scores of the model that it was made from.
#pragma once

#include "analyses/analysis.h"

namespace wardcheck {

WARDCHECK_ENUM(ParityFinding, parity_match, parity_mismatch)
WARDCHECK_ENUM(ParityNotice, parity_mismatch)

struct Parity {
  std::string column;
  size_t n = 0;
  double tolerance = 0;  // float32's error, or the column's own rounding
  double largest_gap = 0;
  size_t beyond_tolerance = 0;
  WARDCHECK_FIELDS(Parity, column, n, tolerance, largest_gap, beyond_tolerance)
};

struct ParityPart {
  Parity parity;
  WARDCHECK_FIELDS(ParityPart, parity)
};

AnalysisKind parity_analysis();

}  // namespace wardcheck
