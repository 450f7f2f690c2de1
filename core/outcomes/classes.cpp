#include "outcomes/classes.h"

#include <map>
#include <unordered_set>

#include "table/number.h"

namespace wardcheck {

std::string class_key(std::string_view text) {
  std::string key = fold(text);
  if (key == "yes") return "1";
  if (key == "no") return "0";
  const NumberReadings number = read_number(key);
  const double value = std::isnan(number.with_point) ? number.with_comma : number.with_point;
  return std::isnan(value) ? key : number_text(value);
}

std::optional<size_t> find_class(const Strings& labels, std::string_view label) {
  const auto found = std::ranges::find(labels, class_key(label), class_key);
  return found == labels.end() ? std::nullopt : std::optional<size_t>(found - labels.begin());
}

std::string as_flag(std::string_view label) {
  const std::string key = class_key(label);
  if (key == "y" || key == "t") return "1";
  return key == "n" || key == "f" ? "0" : key;
}

bool are_flags(const std::vector<std::string_view>& labels) {
  const auto is_flag = [](std::string_view label) { return as_flag(label) == "0" || as_flag(label) == "1"; };
  // An F without a T is more likely a sex than a false.
  const auto has_letter = [&](std::string_view letter) { return std::ranges::count(labels, letter, fold) > 0; };
  return std::ranges::all_of(labels, is_flag) && has_letter("f") == has_letter("t");
}

std::string_view as_model_spells(const Strings& categories, std::string_view label) {
  if (categories.empty() || label.empty() || includes(categories, label)) return label;
  const auto is_flag = [](const std::string& key) { return key == "0" || key == "1"; };
  const auto sense = [&](std::string_view text) { return is_flag(class_key(text)) ? class_key(text) : fold(text); };
  // Among other numbers, 1 is a grade and not a true.
  const bool all_flags =
      std::ranges::all_of(categories, [&](const auto& own) { return is_flag(class_key(own)) || means_missing(own); });
  const Strings senses = all_flags ? collect(categories, sense) : collect(categories, fold);
  const std::string wanted = all_flags ? sense(label) : fold(label);
  if (std::ranges::count(senses, wanted) != 1) return label;
  return categories[std::ranges::find(senses, wanted) - senses.begin()];
}

Strings classes_named_by(const Strings& columns, const Strings& values) {
  Strings labels;
  for (const auto& column : columns) {
    const std::string name = fold(column);
    const auto ends_name = [&](const std::string& value) {
      const std::string word = fold(value);
      if (!name.ends_with(word)) return false;
      const size_t start = name.size() - word.size();
      return start == 0 || !(is_letter(name[start - 1]) || is_digit(name[start - 1]));
    };
    if (std::ranges::count_if(values, ends_name) != 1) return {};
    labels.push_back(*std::ranges::find_if(values, ends_name));
  }
  return count_distinct(labels) == columns.size() ? labels : Strings{};
}

std::string quoted_outcomes(const OutcomeCells& cells) {
  constexpr size_t kMostCounted = 200;
  constexpr size_t kShown = 8;
  const Strings values = distinct_outcomes(cells, kMostCounted);
  if (values.size() <= kMostCounted) return quoted_list(values, kShown);
  return quoted_list(std::span(values).first(kShown)) + " and many more";
}

Strings distinct_outcomes(const OutcomeCells& cells, size_t most) {
  std::unordered_set<std::string_view> seen;
  std::map<std::string, std::string> by_key;
  for (size_t i = 0; i < cells.rows.size() && by_key.size() <= most; ++i) {
    if (!cells.repeats(i) && seen.insert(cells.text(i)).second)
      by_key.try_emplace(class_key(cells.text(i)), cells.text(i));
  }
  Strings values;
  for (const auto& [key, spelling] : by_key) values.push_back(spelling);
  return values;
}

bool all_among(const Strings& values, const Strings& labels) {
  return std::ranges::all_of(values, [&](const auto& value) { return find_class(labels, value).has_value(); });
}

Strings spelt_as_in(const Strings& values, std::vector<Strings> usual) {
  for (Strings& classes : usual) {
    if (!all_among(values, classes)) continue;
    for (const auto& value : values) classes[find_class(classes, value).value_or(0)] = value;
    return classes;
  }
  return {};
}

Rows positions_by_name(const Strings& names, const Strings& labels) {
  Rows positions;
  for (const auto& label : labels) {
    if (const auto found = find_class(names, label)) positions.push_back(*found);
  }
  return positions;
}

bool counts_from_zero(const Strings& classes) {
  for (size_t i = 0; i < classes.size(); ++i) {
    if (class_key(classes[i]) != concat(i)) return false;
  }
  return true;
}

std::vector<Mend> mends_for_strays(const OutcomeCells& cells, const Strings& labels) {
  constexpr size_t kMostStrays = 3;
  Strings strays = distinct_outcomes(cells, labels.size() + kMostStrays);
  if (!all_among(labels, strays)) return {};
  std::erase_if(strays, [&](const std::string& value) { return find_class(labels, value).has_value(); });
  if (strays.size() > kMostStrays) return {};
  append(strays, cells.unknown);
  return {{"input.missing_outcomes", strays}};
}

Rows read_classes(const OutcomeColumns& outcome, const OutcomeCells& cells, const Strings& labels) {
  std::map<std::string_view, uint32_t> known;
  Rows classes(cells.rows.size());
  for (size_t i = 0; i < cells.rows.size(); ++i) {
    if (cells.repeats(i)) {
      classes[i] = classes[i - 1];
      continue;
    }
    const auto text = cells.text(i);
    auto found = known.find(text);
    if (found == known.end()) {
      const auto index = find_class(labels, text);
      if (!index) {
        refuse({Cause::bad_cell, kLabelsSetting, cells.table->name(), mends_for_strays(cells, labels)},
               outcome.place_of_patient(i), " has the outcome ", in_quotes(text), " in column ",
               in_quotes(cells.column->name()), ", which is none of the classes ", quoted_list(labels),
               ". Correct it, or change the classes (--class-labels) or the task (--task).");
      }
      found = known.emplace(text, *index).first;
    }
    classes[i] = found->second;
  }
  return classes;
}

Doubles indicator_of(const Rows& classes, size_t wanted) {
  return collect(classes, [wanted](uint32_t own) { return own == wanted ? 1.0 : 0.0; });
}

}  // namespace wardcheck
