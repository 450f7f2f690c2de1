// 1 / (1 + exp(-x)) for two numbers at once, which the library's exp cannot do. As in Cody and Waite's Software Manual
// for the Elementary Functions (1980), exp(-x) = 2^k exp(r), where r is small enough for a short series.
//
// Even the last digit matters. Patients whose terms add up to the same on paper differ only in it, so it decides
// whether they tie, and with that whether AUROC is what R gives.
#pragma once

#include <array>
#include <bit>
#include <numbers>

#include "base/lanes.h"

namespace wardcheck {

// 1 / n! and 1 / (n + 1)!, for n = 12, 10, ... 2.
constexpr std::array<std::pair<double, double>, 6> kInverseFactorials{{{1.0 / 479'001'600, 1.0 / 6'227'020'800},
                                                                       {1.0 / 3'628'800, 1.0 / 39'916'800},
                                                                       {1.0 / 40'320, 1.0 / 362'880},
                                                                       {1.0 / 720, 1.0 / 5040},
                                                                       {1.0 / 24, 1.0 / 120},
                                                                       {1.0 / 2, 1.0 / 6}}};

// Missing where `x` is.
inline Doubles2 expit_of_pair(Doubles2 x) {
  using Bits = uint64_t __attribute__((vector_size(16)));
  // Past these the answer is 0 or 1, and 2^k would not fit in a double.
  constexpr double kSurelyZero = -710;
  constexpr double kSurelyOne = 40;
  x = x < kSurelyZero ? kSurelyZero : x;
  x = kSurelyOne < x ? kSurelyOne : x;

  // Adding this rounds to a whole number, and leaves it in the lowest bits as a double's exponent would have it.
  constexpr double kToExponent = 0x1.8p52 + 1023;
  const Doubles2 exponent = kToExponent - (x * std::numbers::log2e);
  const Doubles2 k = exponent - kToExponent;
  const auto two_to_k = std::bit_cast<Doubles2>(std::bit_cast<Bits>(exponent) << 52U);

  // The first part of ln 2 has so few digits that k times it is exact.
  constexpr double kLn2First = 0x1.62e42feep-1;
  constexpr double kLn2Rest = 0x1.a39ef35793c76p-33;
  const Doubles2 first = -(x + (k * kLn2First));
  const Doubles2 rest = -k * kLn2Rest;
  const Doubles2 r = first + rest;

  // The terms of exp(r) from r^2 / 2! to r^13 / 13!, two at a time.
  const Doubles2 square = r * r;
  Doubles2 higher{};
  for (const auto& [even, odd] : kInverseFactorials) higher = square * (higher + (even + (odd * r)));

  // What rounding drops from the large terms is put back among the small ones.
  const Doubles2 large = 1 + first;
  const Doubles2 small = ((1 - large) + first) + rest + higher;
  return 1 / (1 + (two_to_k * (large + small)));
}

}  // namespace wardcheck
