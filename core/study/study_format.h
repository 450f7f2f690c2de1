// wardcheck-study/v1: settings as a YAML or JSON file holds them.
#pragma once

#include "base/json_fwd.h"
#include "base/settings.h"

namespace wardcheck {

struct StudyDocument : Document {
  static constexpr Declaration kDeclaration{"StudySettings"};
};

class StudyFormat {
 public:
  explicit StudyFormat(std::vector<OptionGroup> groups);

  // Refuses an unknown key by name, a value that is not allowed, and values that do not go together.
  [[nodiscard]] Settings read(const StudyDocument& study) const;
  // Every setting that has a value or a default. Reading it back gives the same options.
  [[nodiscard]] StudyDocument write(const Settings& settings) const;

  // In the order in which a study file and the command's help list them.
  [[nodiscard]] const SettingTable& table() const { return table_; }

 private:
  std::vector<OptionGroup> groups_;
  SettingTable table_;
};

}  // namespace wardcheck
