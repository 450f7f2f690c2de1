#include "base/steps.h"

namespace wardcheck {

void Steps::then(std::string label, double weight, std::function<void()> work) {
  stage(std::move(label), weight, [work = std::move(work)] {
    work();
    return Stage{};
  });
}

void Steps::stage(std::string label, double weight, std::function<Stage()> work) {
  added_.push_back({std::move(label), weight, std::move(work)});
}

void Steps::enqueue_added(double share) {
  double total = 0;
  for (const Step& step : added_) total += step.share;
  for (Step& step : added_) step.share *= total > 0 ? share / total : 0;
  waiting_.insert(waiting_.begin(), std::make_move_iterator(added_.begin()), std::make_move_iterator(added_.end()));
  added_.clear();
}

bool Steps::advance() {
  stage_ = {};
  done_ += current_;
  enqueue_added(1);
  if (waiting_.empty()) return false;
  const Step step = std::move(waiting_.front());
  waiting_.pop_front();
  if (!step.label.empty()) label_ = step.label;
  stage_ = step.work();
  current_ = added_.empty() ? step.share : 0;
  enqueue_added(step.share);
  return true;
}

}  // namespace wardcheck
