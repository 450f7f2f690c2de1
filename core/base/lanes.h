// Sixteen bytes of numbers, which the processor works on at once.
#pragma once

#include <cstdint>
#include <cstring>

namespace wardcheck {

using Bytes16 = uint8_t __attribute__((vector_size(16)));
using Shorts8 = uint16_t __attribute__((vector_size(16)));
using Integers4 = int32_t __attribute__((vector_size(16)));
using Floats4 = float __attribute__((vector_size(16)));
using Doubles2 = double __attribute__((vector_size(16)));

template <typename Lanes, typename Value>
Lanes load(const Value* values) {
  Lanes lanes;
  std::memcpy(&lanes, values, sizeof lanes);
  return lanes;
}

}  // namespace wardcheck
