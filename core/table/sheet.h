// Rows on their way out, for a CSV or Parquet file.
#pragma once

#include <functional>

#include "base/text.h"
#include "base/types.h"

namespace wardcheck {

struct SheetColumn {
  std::string name;
  std::string_view type;  // "text", or of `numbers`: "double", "uint32" or "boolean"
  Doubles numbers;
  Strings texts;
};

// Sheets with the same file are stretches of it, in order.
struct Sheet {
  std::string file;
  std::vector<SheetColumn> columns;

  void add(std::string name, Strings texts) { columns.push_back({std::move(name), "text", {}, std::move(texts)}); }
  void add(std::string name, std::string_view type, Doubles numbers) {
    columns.push_back({std::move(name), type, std::move(numbers)});
  }
  void keep_rows(const Rows& rows);
};

using Outbox = std::function<void(Sheet)>;

// Text that a spreadsheet would run as a formula gets an apostrophe before it, and control codes are spelt out.
std::string csv_text(const Sheet& sheet, bool with_header);

}  // namespace wardcheck
