#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wardcheck {

// A missing value, or a number that does not exist. JSON shows it as null.
constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

// The status of a number that exists. Any other status is the reason that it does not.
constexpr std::string_view kEvaluated = "evaluated";

using Doubles = std::vector<double>;
using Rows = std::vector<uint32_t>;

// One vector per output or label, each with a value per row.
using Columns = std::vector<Doubles>;

// A small map that keeps its order, and is an object in JSON.
template <typename T>
struct Named : std::vector<std::pair<std::string, T>> {
  [[nodiscard]] const T* find(std::string_view name) const {
    for (const auto& [key, value] : *this) {
      if (key == name) return &value;
    }
    return nullptr;
  }

  [[nodiscard]] const T& at(std::string_view name) const {
    if (const T* found = find(name)) return *found;
    throw std::out_of_range(std::string(name));
  }

  T& get_or_add(std::string_view name) {
    const auto found = std::ranges::find(*this, name, &std::pair<std::string, T>::first);
    return found == this->end() ? add(name) : found->second;
  }

  T& add(std::string_view name, T value = {}) { return this->emplace_back(std::string(name), std::move(value)).second; }
};

template <typename Values, typename Indices>
auto gather(const Values& values, const Indices& rows) {
  using Value = Values::value_type;
  std::vector<Value> picked;
  if constexpr (std::is_arithmetic_v<Value>) {
    // With no check of capacity between them, the processor fetches many scattered values at once.
    picked.resize(rows.size());
    std::ranges::transform(rows, picked.begin(), [&](auto row) { return values[row]; });
  } else {
    picked.reserve(rows.size());
    for (const auto row : rows) picked.push_back(values[row]);
  }
  return picked;
}

// The result of `function` for each of the values.
template <typename Values, typename Function>
auto collect(const Values& values, Function function) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Function, decltype(*values.begin())>>> results;
  results.reserve(values.size());
  for (const auto& value : values) results.push_back(std::invoke(function, value));
  return results;
}

template <typename Values, typename Value>
bool includes(const Values& values, const Value& value) {
  return std::ranges::find(values, value) != values.end();
}

template <typename Values, typename More>
void append(Values& values, const More& more) {
  values.insert(values.end(), more.begin(), more.end());
}

// A list in braces would copy it.
inline Columns lone_column(Doubles values) {
  Columns columns;
  columns.push_back(std::move(values));
  return columns;
}

inline Doubles flattened(const Columns& columns) {
  Doubles all;
  for (const Doubles& column : columns) append(all, column);
  return all;
}

template <typename Value>
size_t count_distinct(std::vector<Value> values) {
  std::ranges::sort(values);
  return std::ranges::unique(values).begin() - values.begin();
}

// The same for small whole numbers, such as those of clusters, without sorting them.
inline size_t count_numbers(std::span<const uint32_t> numbers) {
  std::vector<uint8_t> seen(numbers.empty() ? 0 : std::ranges::max(numbers) + 1);
  for (const uint32_t number : numbers) seen[number] = 1;
  return std::ranges::count(seen, 1);
}

// For a number that is known to be a count or a position.
constexpr size_t whole(double number) { return static_cast<size_t>(number); }

// kMissing when there is nothing to divide by.
constexpr double ratio(double part, double whole) { return whole == 0 ? kMissing : part / whole; }
constexpr double share(size_t part, size_t whole) {
  return ratio(static_cast<double>(part), static_cast<double>(whole));
}

template <typename Values, typename Indices>
std::vector<Values> gather_rows(const std::vector<Values>& columns, const Indices& rows) {
  std::vector<Values> picked;
  picked.reserve(columns.size());
  for (const auto& column : columns) picked.push_back(gather(column, rows));
  return picked;
}

inline Rows all_rows(size_t count) {
  Rows rows(count);
  for (size_t row = 0; row < count; ++row) rows[row] = static_cast<uint32_t>(row);
  return rows;
}

}  // namespace wardcheck
