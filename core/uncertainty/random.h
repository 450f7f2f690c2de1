// The one random generator: SplitMix64 (Steele, Lea and Flood, OOPSLA 2014), whose n-th value can be had directly.
// A stream is named by (seed, purpose, index), so nothing depends on batch size, worker count or order of work.
#pragma once

#include <cmath>
#include <numbers>
#include <string_view>

#include "base/types.h"

namespace wardcheck {

class Random {
 public:
  Random(uint64_t seed, std::string_view purpose, uint64_t index = 0) : key_(mix(seed + kGamma)) {
    for (const char letter : purpose) key_ = mix(key_ + kGamma + static_cast<unsigned char>(letter));
    key_ = mix(key_ ^ mix(index + kGamma));
  }

  [[nodiscard]] uint64_t bits_at(uint64_t position) const { return mix(key_ + ((position + 1) * kGamma)); }
  [[nodiscard]] double uniform_at(uint64_t position) const { return open_unit_interval(bits_at(position)); }

  // Box and Muller's transform.
  [[nodiscard]] double normal_at(uint64_t position) const {
    return std::sqrt(-2 * std::log(uniform_at(2 * position))) *
           std::cos(2 * std::numbers::pi * uniform_at((2 * position) + 1));
  }

  uint64_t next_bits() { return mix(key_ += kGamma); }
  uint32_t next_below(size_t count) { return scale(static_cast<uint32_t>(next_bits() >> 32), count); }

  // `count` different numbers below `size`, ascending.
  Rows choose(size_t count, size_t size) {
    Rows chosen;
    for (uint32_t row = 0; chosen.size() < count && row < size; ++row) {
      if (next_below(size - row) < count - chosen.size()) chosen.push_back(row);
    }
    return chosen;
  }

  static uint32_t scale(uint32_t bits, size_t count) { return static_cast<uint32_t>((uint64_t{bits} * count) >> 32); }
  static double open_unit_interval(uint64_t bits) { return (static_cast<double>(bits >> 12) + 0.5) * 0x1p-52; }

 private:
  static constexpr uint64_t kGamma = 0x9E3779B97F4A7C15;

  static constexpr uint64_t mix(uint64_t z) {
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  uint64_t key_;
};

}  // namespace wardcheck
