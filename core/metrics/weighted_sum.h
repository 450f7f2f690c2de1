// The sum of weight times value.
#pragma once

#include <cstdint>
#include <span>

namespace wardcheck {

double weighted_sum(std::span<const uint8_t> weights, std::span<const double> values);
double weighted_sum(std::span<const double> weights, std::span<const double> values);

}  // namespace wardcheck
