// A column's labels, with those that are one label spelt in two ways made the same.
#pragma once

#include <unordered_map>

#include "cohort/cohort.h"

namespace wardcheck {

// "ＩＣＵ" is always "ICU". Across two cohorts, a yes/no column is the same however each spells it, and so is a column
// whose whole numbers all gained ".0" in one of them.
class Labels {
 public:
  Labels(const Cohort& cohort, const Column& column);

  // As it is shown; "" if it is missing.
  [[nodiscard]] std::string_view of_row(uint32_t row) const { return shown(table_->label(*column_, row)); }
  [[nodiscard]] std::string_view shown(std::string_view label) const;
  // Whether any of the cohorts' tables has it.
  [[nodiscard]] bool has(std::string_view label) const;

 private:
  const Table* table_;
  const Column* column_;
  std::vector<std::vector<std::string_view>> by_table_;
  std::unordered_map<std::string_view, std::string_view> respelt_;
};

}  // namespace wardcheck
