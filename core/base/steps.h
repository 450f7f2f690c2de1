// Long work as a queue of short steps, so that the caller can show progress and stop between any two.
//
// The core never calls the model runtime or a thread. A step that needs them returns a Stage: independent jobs that the
// caller runs anywhere and hands back in job order, before it takes the next step.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace wardcheck {

class Stage {
 public:
  virtual ~Stage() = default;
  [[nodiscard]] virtual size_t jobs() const = 0;
};

class Steps {
 public:
  // Steps added from inside a step come before those already waiting, and divide its share of the progress by `weight`.
  // An empty label keeps the one before.
  void then(std::string label, double weight, std::function<void()> work);
  void stage(std::string label, double weight, std::function<std::unique_ptr<Stage>()> work);

  // Takes one step. False when none is left.
  bool advance();

  // What the last step returned, or null.
  [[nodiscard]] Stage* current_stage() const { return stage_.get(); }
  [[nodiscard]] const std::string& label() const { return label_; }

  // The shares of all the work that lie before the last step, and in it.
  [[nodiscard]] double share_done() const { return done_; }
  [[nodiscard]] double share_current() const { return current_; }

 private:
  struct Step {
    std::string label;
    double share;
    std::function<std::unique_ptr<Stage>()> work;
  };

  void enqueue_added(double share);

  std::deque<Step> waiting_;
  std::vector<Step> added_;
  std::unique_ptr<Stage> stage_;
  std::string label_;
  double done_ = 0;
  double current_ = 0;
};

}  // namespace wardcheck
