// Short lists of numbers, which the processor works on at once.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace wardcheck {

using Bytes8 = uint8_t __attribute__((vector_size(8)));
using Bytes16 = uint8_t __attribute__((vector_size(16)));
using Shorts8 = uint16_t __attribute__((vector_size(16)));
using Integers4 = int32_t __attribute__((vector_size(16)));
using Integers8 = int32_t __attribute__((vector_size(32)));
using Floats4 = float __attribute__((vector_size(16)));
using Doubles2 = double __attribute__((vector_size(16)));
using Doubles8 = double __attribute__((vector_size(64)));

template <typename Lanes, typename Value>
Lanes load(const Value* values) {
  Lanes lanes;
  std::memcpy(&lanes, values, sizeof lanes);
  return lanes;
}

// One number, or each of a list, as a wider type.
template <typename To, typename From>
To widened(const From& value) {
  if constexpr (std::is_arithmetic_v<From>) {
    return value;
  } else {
    return __builtin_convertvector(value, To);
  }
}

}  // namespace wardcheck
