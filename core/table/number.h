// One cell as a number, under each of the two decimal marks.
#pragma once

#include <string_view>

#include "base/types.h"

namespace wardcheck {

// "1,200" is 1200 with a decimal point and 1.2 with a decimal comma. A reading that is not valid is kMissing.
struct NumberReadings {
  double with_point = kMissing;
  double with_comma = kMissing;
};

// Takes thousands marks, exponents, a trailing %, a typographic minus, and TRUE or FALSE. `cell` is trimmed.
NumberReadings read_number(std::string_view cell);

// A number in a setting or a label: decimal point, no thousands marks. kMissing if it is none.
double plain_number(std::string_view text);

// A cell such as -12.340, whose value and count of decimals give its text back exactly.
struct ShortDecimal {
  double value = kMissing;
  uint8_t places = 0;
};

// The value is kMissing for any other cell, such as 007, .5, 1e3 or one of over 15 characters.
ShortDecimal read_short_decimal(std::string_view cell);
std::string decimal_text(ShortDecimal decimal);

// If float32 values all have up to six decimals, gives them those back: its 0.7 is 0.69999999, which misses a threshold
// of 0.7.
void restore_decimals(Doubles& values);

// The number in a limit such as "<5", ">= 0,3" or "90+". Empty for any other cell.
std::string_view bound_of_limit(std::string_view cell);

// Whether the cell is a number under either decimal mark.
bool is_number_text(std::string_view cell);

// Empty, or one of the words that databases, R and spreadsheets write for a missing number.
bool means_missing(std::string_view cell);

}  // namespace wardcheck
