#include "table/variant.h"

#include <cmath>

namespace wardcheck {

bool Variant::is_whole_table() const {
  if (!far_rows.empty() || size() != table->size()) return false;
  uint32_t position = 0;
  uint32_t differences = 0;
  for (const uint32_t row : *rows) differences |= row ^ position++;
  return differences == 0;
}

void Variant::numbers(const Column& column, size_t begin, std::span<double> values, bool discrete) const {
  const auto source = table->numbers(column).values;
  const uint32_t* const near = rows->data() + begin;
  for (size_t i = 0; i < values.size(); ++i) values[i] = source[near[i]];
  for (size_t i = 0; !far_rows.empty() && i < values.size(); ++i) {
    const double far = source[far_rows[begin + i]];
    const double along = t[begin + i];
    const bool missing = std::isnan(far) || std::isnan(values[i]);
    values[i] = missing ? kMissing : std::lerp(values[i], far, discrete ? std::round(along) : along);
  }
  if (!alters(column.name())) return;
  for (size_t i = 0; i < values.size(); ++i) values[i] = alter ? alter(values[i], begin + i) : kMissing;
}

std::string_view Variant::text(const Column& column, size_t position) const {
  if (!alter && alters(column.name())) return "";
  const auto near = table->label(column, (*rows)[position]);
  if (far_rows.empty()) return near;
  const auto far = table->label(column, far_rows[position]);
  if (near.empty() || far.empty()) return "";
  return t[position] < 0.5 ? near : far;
}

Variant whole_table(const Table& table) {
  return {
      .name = std::string(Variant::kClean), .table = &table, .rows = std::make_shared<Rows>(all_rows(table.size()))};
}

std::string Variant::describe(size_t position) const {
  const uint32_t row = (*rows)[position];
  const std::string place = concat(table->name(), ", ", table->place(row),
                                   id_column == nullptr ? "" : concat(" (ID ", in_quotes(id_column->text(row)), ")"));
  if (!far_rows.empty()) return concat("a flipper path from ", place);
  return altered.empty() ? place
                         : concat(place, " with ", in_quotes(altered.front()), alter ? " changed" : " blacked out");
}

}  // namespace wardcheck
