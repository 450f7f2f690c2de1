#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wardcheck {

// A missing value, or a number that does not exist. JSON shows it as null.
constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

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

  T& add(std::string_view name, T value = {}) { return this->emplace_back(std::string(name), std::move(value)).second; }
};

template <typename Values, typename Indices>
auto gather(const Values& values, const Indices& rows) {
  std::vector<typename Values::value_type> picked;
  picked.reserve(rows.size());
  for (const auto row : rows) picked.push_back(values[row]);
  return picked;
}

template <typename Indices>
Columns gather_rows(const Columns& columns, const Indices& rows) {
  Columns picked;
  for (const auto& column : columns) picked.push_back(gather(column, rows));
  return picked;
}

inline Rows all_rows(size_t count) {
  Rows rows(count);
  for (size_t row = 0; row < count; ++row) rows[row] = static_cast<uint32_t>(row);
  return rows;
}

}  // namespace wardcheck
