// Columns that are worked out from a table's others, before anything else is done with it.
#pragma once

#include "table/table.h"

namespace wardcheck {

constexpr std::string_view kDeriveSetting = "input.derive";

struct DeriveOptions {
  Strings derive;  // each is NAME=EXPRESSION

  static SettingTable settings();
};

// Whether the table has every column that the item reads. Refuses an item that cannot be parsed.
bool can_derive(const Table& table, const std::string& item);

// The table with one more column. A row with no finite value is missing in it.
Table with_derived(const Table& table, const std::string& item, Notices& notices);

}  // namespace wardcheck
