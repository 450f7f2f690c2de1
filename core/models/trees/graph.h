// The nodes of an ONNX graph with their attributes, as the engine has read them.
#pragma once

#include "base/text.h"
#include "base/types.h"

namespace wardcheck {

struct GraphNode {
  std::string op;
  Strings inputs;
  Strings outputs;
  Named<Doubles> numbers;
  Named<Strings> texts;
  Strings others;  // the names of attributes that are neither

  // These are empty if it has no such attribute.
  [[nodiscard]] const Doubles& numbers_of(std::string_view name) const {
    static const Doubles kNone;
    const Doubles* const found = numbers.find(name);
    return found == nullptr ? kNone : *found;
  }
  [[nodiscard]] const Strings& texts_of(std::string_view name) const {
    static const Strings kNone;
    const Strings* const found = texts.find(name);
    return found == nullptr ? kNone : *found;
  }
};

// Thrown while a graph is read, for anything that is better left to the runtime.
struct NotUnderstood : std::exception {};

inline void understood_if(bool condition) {
  if (!condition) throw NotUnderstood();
}

}  // namespace wardcheck
