// The one table of settings.
#pragma once

#include <variant>

#include "study/settings.h"

namespace wardcheck {

struct Limits {
  double min = -std::numeric_limits<double>::max();
  double max = std::numeric_limits<double>::max();
  bool whole = false;
};

template <typename Owner>
struct Setting {
  std::string_view path;  // in the YAML file
  // As --help shows them: aliases after a space, "<x>" for a value, "<x...>" for several; a list with "<x>" repeats.
  std::string_view flags;
  std::variant<std::string Owner::*, double Owner::*, bool Owner::*, Strings Owner::*, Document Owner::*,
               Named<double> Owner::*, SliceGroups Owner::*>
      member;
  std::string_view label;
  std::string_view help;
  Limits limits;
  Strings choices;
};

const std::vector<Setting<Settings>>& study_settings();
const std::vector<Setting<ModelSettings>>& model_settings();

struct UnitPreset {
  std::string_view name;
  double factor;
  double offset;
};

std::span<const UnitPreset> unit_presets();

}  // namespace wardcheck
