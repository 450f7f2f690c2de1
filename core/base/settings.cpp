#include "base/settings.h"

#include "base/limits.h"

namespace wardcheck {

void check_distinct(const Strings& items, std::string_view setting) {
  for (const auto& item : items) {
    if (std::ranges::count(items, fold(item), fold) > 1)
      refuse({Cause::invalid_setting, setting}, "The setting ", setting, " lists ", in_quotes(item), " twice.");
  }
}

void check_class_count(const Strings& items) {
  if (items.size() <= limits::kClasses) return;
  refuse({Cause::past_limit, "input.class_labels"}, "A study takes at most ", limits::kClasses,
         " classes or labels, which is the limit.");
}

}  // namespace wardcheck
