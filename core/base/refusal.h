// How the core turns input down, and how it says what it assumed.
//
// A message names the place, the cause and the way out. It writes a flag as " (--flag)" after the setting's plain name,
// so that the page can drop it.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "base/text.h"

namespace wardcheck {

class Refusal : public std::runtime_error {
 public:
  Refusal(std::string_view setting, const std::string& message) : std::runtime_error(message), setting_(setting) {}

  // The YAML path of the setting that mends it, or "" if only another file can.
  [[nodiscard]] const std::string& setting() const { return setting_; }

 private:
  std::string setting_;
};

template <typename... Parts>
[[noreturn]] void refuse(std::string_view setting, const Parts&... parts) {
  throw Refusal(setting, concat(parts...));
}

struct Notice {
  std::string code;
  std::string message;
  bool operator==(const Notice&) const = default;
};

using Notices = std::vector<Notice>;

template <typename... Parts>
void notify(Notices& notices, std::string_view code, const Parts&... parts) {
  Notice notice{std::string(code), concat(parts...)};
  if (std::ranges::find(notices, notice) == notices.end()) notices.push_back(std::move(notice));
}

}  // namespace wardcheck
