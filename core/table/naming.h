// What a column's name says, for guesses at its role.
#pragma once

#include "base/text.h"

namespace wardcheck {

// "patientID" and "Patient id" both give " patient id ".
std::string words_of(std::string_view name);

// Each of `parts` is looked for among the words; a space ties it to a word's start or end.
bool mentions(std::string_view name, std::initializer_list<std::string_view> parts);

}  // namespace wardcheck
