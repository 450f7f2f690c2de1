#pragma once

#include <memory>
#include <span>

#include "base/types.h"

namespace wardcheck {

// Columns that never change, so that a copy costs nothing. Every model and stress is measured against the same truth.
class SharedColumns {
 public:
  SharedColumns(Columns columns = {}) : columns_(std::make_shared<const Columns>(std::move(columns))) {}
  SharedColumns(std::initializer_list<Doubles> columns) : SharedColumns(Columns(columns)) {}

  operator const Columns&() const { return *columns_; }
  bool operator==(const Columns& other) const { return *columns_ == other; }
  [[nodiscard]] const Doubles& operator[](size_t column) const { return (*columns_)[column]; }
  [[nodiscard]] const Doubles& front() const { return columns_->front(); }
  [[nodiscard]] size_t size() const { return columns_->size(); }
  [[nodiscard]] bool empty() const { return columns_->empty(); }
  [[nodiscard]] auto begin() const { return columns_->begin(); }
  [[nodiscard]] auto end() const { return columns_->end(); }
  [[nodiscard]] SharedColumns of(std::span<const uint32_t> rows) const { return gather_rows(*columns_, rows); }

 private:
  std::shared_ptr<const Columns> columns_;
};

}  // namespace wardcheck
