// Rows for a model to score: a table's own, altered, or on paths between them. Values are made batch by batch.
#pragma once

#include <functional>
#include <memory>

#include "table/table.h"

namespace wardcheck {

struct Variant {
  static constexpr std::string_view kClean = "clean";  // the name of a whole cohort's rows, as they are
  static constexpr std::string_view kBlackout = "blackout";

  std::string name;
  const Table* table = nullptr;
  const Column* id_column = nullptr;
  std::shared_ptr<const Rows> rows;

  // These columns get `alter(value, position)`, or go missing if there is no such function.
  Strings altered;
  std::function<double(double, size_t)> alter;

  // Paths: position i lies at t[i] on the straight line from rows[i] to far_rows[i].
  Rows far_rows;
  Doubles t;

  [[nodiscard]] size_t size() const { return rows->size(); }

  [[nodiscard]] bool alters(std::string_view column) const { return std::ranges::count(altered, column) > 0; }

  // Whether both give the column's cells as the table has them, for the same rows.
  [[nodiscard]] bool surely_agrees(const Variant& other, std::string_view column) const {
    return table == other.table && rows == other.rows && far_rows.empty() && other.far_rows.empty() &&
           !alters(column) && !other.alters(column);
  }

  // Position i is row i.
  [[nodiscard]] bool is_whole_table() const;

  // The values at positions from `begin` on. A `discrete` column takes the nearer end of a path.
  void numbers(const Column& column, size_t begin, std::span<double> values, bool discrete) const;

  // "" if missing.
  [[nodiscard]] std::string_view text(const Column& column, size_t position) const;

  // Where a row came from and what was done to it, for a message.
  [[nodiscard]] std::string describe(size_t position) const;
};

Variant whole_table(const Table& table);

}  // namespace wardcheck
