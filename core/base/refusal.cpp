#include "base/refusal.h"

namespace wardcheck {

void refuse_with(const Blame& blame, std::string message) {
  throw Refusal({blame.code, std::string(blame.setting), std::string(blame.file), std::move(message), blame.mends});
}

}  // namespace wardcheck
