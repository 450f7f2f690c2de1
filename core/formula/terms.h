// The terms of a fitted model, as R, statsmodels and papers name them.
#pragma once

#include "table/table.h"

namespace wardcheck {

bool is_intercept(std::string_view term);

// Such as (sex == "Male") for sexMale or C(sex)[T.Male]. It can be multiplied without more brackets. A term that is not
// understood becomes a name, for the user to match with a column. The cohort may be null.
std::string expression_of_term(std::string_view term, const Table* cohort);

// What the user should check about a term that became this expression. Empty if nothing.
std::string doubt_about(std::string_view term, std::string_view expression, const Table* cohort);

}  // namespace wardcheck
