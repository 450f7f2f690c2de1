#pragma once

#include <cstdio>
#include <cstdlib>

namespace wardcheck {

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::fputs(what, stderr);
  std::abort();
}

}  // namespace wardcheck
