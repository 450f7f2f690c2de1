// The sum of weight times value.
#pragma once

#include <cstdint>
#include <span>

#include "metrics/count_lanes.h"

namespace wardcheck {

double weighted_sum(std::span<const uint8_t> weights, std::span<const double> values);
double weighted_sum(std::span<const double> weights, std::span<const double> values);
std::vector<double> weighted_sums(const CountLanes& lanes, std::span<const double> values);

double total_weight(std::span<const uint8_t> weights);
double total_weight(std::span<const double> weights);

}  // namespace wardcheck
