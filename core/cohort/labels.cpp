#include "cohort/labels.h"

#include "base/limits.h"
#include "outcomes/classes.h"

namespace wardcheck {
namespace {

using Views = std::vector<std::string_view>;

// The shortest come first, so that a label's narrow spelling is the one that is shown.
Views distinct_labels_of(const Table& table, const Column& column) {
  // A column with more labels than this is no category, and nothing is lost by leaving the rest as they are.
  constexpr size_t kMost = 10 * limits::kGroups;
  Views labels = table.distinct_labels(column, kMost);
  std::ranges::sort(labels, id_before);
  return labels;
}

std::string as_whole(std::string_view label) {
  return std::string(label.ends_with(".0") ? label.substr(0, label.size() - 2) : label);
}

// Diagnosis codes such as 250 and 250.0 differ, so a column must spell all its numbers one way.
bool are_whole(const Views& labels) {
  const auto is_whole = [&](std::string_view label) {
    return label.ends_with(".0") == labels.front().ends_with(".0") &&
           as_whole(label).find_first_not_of("-0123456789") == std::string::npos;
  };
  return std::ranges::all_of(labels, is_whole);
}

}  // namespace

Labels::Labels(const Cohort& cohort, const Column& column) : table_(cohort.table), column_(&column) {
  for (const Table* table : cohort.spelt_like.empty() ? std::vector{cohort.table} : cohort.spelt_like) {
    if (const Column* own = table->find(column.name())) by_table_.push_back(distinct_labels_of(*table, *own));
  }
  std::string (*sense)(std::string_view) = narrowed;
  if (by_table_.size() > 1 && std::ranges::all_of(by_table_, are_whole)) sense = as_whole;
  if (by_table_.size() > 1 && std::ranges::all_of(by_table_, are_flags)) sense = as_flag;
  std::unordered_map<std::string, std::string_view> first_spelling;
  for (const Views& labels : by_table_) {
    for (const auto label : labels) {
      if (const auto first = first_spelling.try_emplace(sense(label), label).first->second; first != label)
        respelt_[label] = first;
    }
  }
}

std::string_view Labels::shown(std::string_view label) const {
  const auto found = respelt_.empty() ? respelt_.end() : respelt_.find(label);
  return found == respelt_.end() ? label : found->second;
}

bool Labels::has(std::string_view label) const {
  return std::ranges::any_of(by_table_, [&](const Views& labels) { return includes(labels, label); });
}

}  // namespace wardcheck
