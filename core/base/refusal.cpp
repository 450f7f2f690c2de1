#include "base/refusal.h"

#include <algorithm>

namespace wardcheck {

Refusal::Refusal(std::vector<Refused> found)
    : std::runtime_error(join(collect(found, &Refused::message), "\n")), problems(std::move(found)) {}

bool Problems::attempt(const std::function<void()>& check) {
  try {
    check();
    return true;
  } catch (const Refusal& refusal) {
    for (const Refused& problem : refusal.problems) keep(problem);
    return false;
  }
}

void Problems::keep(const Refused& problem) {
  // A longer list would not be read, and most likely has one cause.
  constexpr size_t kMostShown = 20;
  if (found_.size() < kMostShown && std::ranges::count(found_, problem.message, &Refused::message) == 0)
    found_.push_back(problem);
}

void Problems::raise_if_any() const {
  if (!found_.empty()) throw Refusal(found_);
}

void refuse_with(const Blame& blame, std::string message) {
  throw Refusal({{blame.code, std::string(blame.setting), std::string(blame.file), std::move(message), blame.mends}});
}

}  // namespace wardcheck
