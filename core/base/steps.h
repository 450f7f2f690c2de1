// Long work as a queue of short steps, so that the caller can show progress and stop between any two.
//
// A step may return a Stage. The caller finishes its jobs before it takes the next step.
#pragma once

#include <deque>
#include <functional>

#include <string>
#include <vector>

#include "base/jobs.h"

namespace wardcheck {

class Steps {
 public:
  // Steps added from inside a step come before those already waiting, and divide its share of the progress by `weight`.
  // An empty label keeps the one before.
  void then(std::string label, double weight, std::function<void()> work);
  void stage(std::string label, double weight, std::function<Stage()> work);

  // Takes one step. False when none is left.
  bool advance();

  // What the last step returned. It has no jobs if the step did all its work itself.
  Stage& current_stage() { return stage_; }
  [[nodiscard]] const std::string& label() const { return label_; }

  // The shares of all the work that lie before the last step, and in it.
  [[nodiscard]] double share_done() const { return done_; }
  [[nodiscard]] double share_current() const { return current_; }

 private:
  struct Step {
    std::string label;
    double share;
    std::function<Stage()> work;
  };

  void enqueue_added(double share);

  std::deque<Step> waiting_;
  std::vector<Step> added_;
  Stage stage_;
  std::string label_;
  double done_ = 0;
  double current_ = 0;
};

}  // namespace wardcheck
