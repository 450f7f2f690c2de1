// Classes as people spell them, in cells, in settings and in models.
#pragma once

#include "outcomes/outcome.h"

namespace wardcheck {

constexpr std::string_view kLabelsSetting = "input.class_labels";

// The same for every spelling of one class: "1", "1.0", "TRUE" and "yes " all give "1".
std::string class_key(std::string_view text);
// The same, with Y and T as "1" too, and N and F as "0".
std::string as_flag(std::string_view label);
// Whether they all mean yes or no.
bool are_flags(const std::vector<std::string_view>& labels);
// The label as a model spells it, if they differ only in case, padding or the spelling of true and false.
std::string_view as_model_spells(const Strings& categories, std::string_view label);
// Where `label` is among `labels`, in any spelling.
std::optional<size_t> find_class(const Strings& labels, std::string_view label);
bool all_among(const Strings& values, const Strings& labels);
// The first of these lists of classes that holds all the values, spelt as they are. Empty if none does.
Strings spelt_as_in(const Strings& values, std::vector<Strings> usual);
// Where each of `labels` is among `names`. A label that is not there is skipped.
Rows positions_by_name(const Strings& names, const Strings& labels);
// Whether the names are just 0, 1, 2 and so on, as a model's are when it was never told the real ones.
bool counts_from_zero(const Strings& classes);

// The distinct values of an outcome column, each as it is first spelt, in the order of their keys.
// Stops after one more than `most`.
Strings distinct_outcomes(const OutcomeCells& cells, size_t most);
// The same in quotes, for a message. It says how many more there are only if it has counted them all.
std::string quoted_outcomes(const OutcomeCells& cells);
// The value that each column's name ends in, as p_low does in "low". Empty unless each has one of its own.
Strings classes_named_by(const Strings& columns, const Strings& values);

// Each patient's position among `labels`. Refuses any other value.
Rows read_classes(const OutcomeColumns& outcome, const OutcomeCells& cells, const Strings& labels);
// Offers to take the values that are none of the classes as missing, if they are few and every class occurs.
std::vector<Mend> mends_for_strays(const OutcomeCells& cells, const Strings& labels);

// 1 for the rows of that class, and 0 for the others.
Doubles indicator_of(const Rows& classes, size_t wanted);

}  // namespace wardcheck
