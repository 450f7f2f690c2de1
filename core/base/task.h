#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace wardcheck {

enum class Task : uint8_t { binary, multiclass, multilabel, regression };

constexpr std::array kTasks{Task::binary, Task::multiclass, Task::multilabel, Task::regression};

constexpr std::string_view task_name(Task task) {
  constexpr std::array<std::string_view, 4> kNames{"binary", "multiclass", "multilabel", "regression"};
  return kNames[static_cast<size_t>(task)];
}

constexpr std::optional<Task> task_named(std::string_view name) {
  if (name == "classification" || name == "binary_classification") return Task::binary;
  for (const Task task : kTasks) {
    if (task_name(task) == name) return task;
  }
  return std::nullopt;
}

constexpr bool has_several_outputs(Task task) { return task == Task::multiclass || task == Task::multilabel; }

}  // namespace wardcheck
