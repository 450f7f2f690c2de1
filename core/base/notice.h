// How the core says what it assumed or noticed, when that is no reason to stop.
//
// Each folder that raises notices declares its codes as a named enum, which its kind or session/catalogue.cpp lists.
#pragma once

#include <algorithm>

#include "base/names.h"

namespace wardcheck {

struct NoticeCode : std::string {
  static constexpr Declaration kDeclaration{"NoticeCode"};
};

struct Notice {
  NoticeCode code;
  std::string message;
  Omittable<bool> only_under_stress;  // it bears on the stress tests, and on no other result
  WARDCHECK_FIELDS(Notice, code, message, only_under_stress)
};

using Notices = std::vector<Notice>;

// The same message is given only once, however often its cause is met.
template <NamedEnum Code, typename... Parts>
void notify(Notices& notices, Code code, const Parts&... parts) {
  std::string message = concat(parts...);
  if (std::ranges::count(notices, message, &Notice::message) == 0)
    notices.push_back({{name_of(code)}, std::move(message)});
}

template <NamedEnum Code, typename... Parts>
void notify_of_stress(Notices& notices, Code code, const Parts&... parts) {
  const size_t before = notices.size();
  notify(notices, code, parts...);
  if (notices.size() > before) notices.back().only_under_stress = true;
}

}  // namespace wardcheck
