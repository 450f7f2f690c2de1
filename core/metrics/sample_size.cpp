#include "metrics/sample_size.h"

#include <array>

#include "metrics/calibration.h"
#include "metrics/describe.h"

namespace wardcheck {
namespace {

constexpr double squared_error_for(double width) { return (width / 3.92) * (width / 3.92); }

double size_for_slope(const Doubles& risks) {
  if (moments(risks).constant()) return kMissing;
  std::array<double, 3> information{};
  const Doubles logits = on_scale(Link::logit, risks);
  for (size_t row = 0; row < risks.size(); ++row) {
    const double logit = logits[row];
    const double variance = risks[row] * (1 - risks[row]);
    const double weight = (variance > 0 ? variance : kRiskForZero) / static_cast<double>(risks.size());
    information[0] += weight;
    information[1] += weight * logit;
    information[2] += weight * logit * logit;
  }
  const auto [i0, i1, i2] = information;
  return std::ceil(ratio(i0, squared_error_for(0.2) * ((i0 * i2) - (i1 * i1))));
}

// Newcombe's variance is (constant + per_patient n) / n^2, so n is the root of a quadratic.
double size_for_auroc(double c, double event_rate) {
  if (!(c > 0 && c < 1)) return kMissing;
  const double scale = c * (1 - c) / (event_rate * (1 - event_rate));
  const double spread = ((1 - c) / (2 - c)) + (c / (1 + c));
  const double per_patient = scale * spread / 2;
  const double constant = scale * (1 - spread);
  const double variance = squared_error_for(0.1);
  return std::ceil((per_patient + std::sqrt((per_patient * per_patient) + (4 * variance * constant))) / (2 * variance));
}

}  // namespace

SampleSize sample_size(const Scored& binary, double auroc, size_t independent_rows) {
  const double event_rate = moments(binary.truth.front()).mean;
  SampleSize size;
  if (event_rate == 0 || event_rate == 1) return size;
  if (binary.probabilities) {
    size.for_oe_ratio = std::ceil((1 - event_rate) / (event_rate * squared_error_for(0.2)));
    size.for_calibration_slope = size_for_slope(binary.scores.front());
  }
  size.for_auroc = size_for_auroc(auroc, event_rate);
  size.required = std::fmax(size.for_oe_ratio, std::fmax(size.for_calibration_slope, size.for_auroc));
  size.enough = static_cast<double>(independent_rows) >= size.required;
  return size;
}

}  // namespace wardcheck
