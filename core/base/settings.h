// A study's settings. The form, the flags and the YAML file are three ways to write them.
//
// Each part of the core has a small struct of options, whose members hold the defaults and whose `settings()` gives
// each member its key, flag, help and limits. Nothing else declares a setting.
#pragma once

#include <any>
#include <map>

#include "base/refusal.h"
#include "base/write.h"

namespace wardcheck {

// A column, then the name of a group, then the labels that it merges.
using SliceGroups = Named<Named<Strings>>;
using SettingValue = std::variant<std::string, double, bool, Strings, Document, Named<double>, SliceGroups>;

// A member of a struct of options, whatever its type. An enum is set by name, and any number as a double.
struct Member {
  template <typename Options, typename T>
  Member(T Options::* member)
      : assign([member](const SettingValue& value, const std::any& options) {
          set(std::any_cast<Options*>(options)->*member, value);
        }) {
    describe(Options{}.*member);
  }

  std::function<void(const SettingValue&, const std::any& options)> assign;
  SettingValue initial;  // if there is no default, an empty or missing value of the right shape
  Strings choices;       // of an enum
  bool whole = false;

 private:
  template <typename T>
  static void set(T& member, const SettingValue& value) {
    if constexpr (kIsA<T, std::optional>) {
      set(member.emplace(), value);
    } else if constexpr (NamedEnum<T>) {
      member = value_named<T>(std::get<std::string>(value)).value_or(member);
    } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      member = static_cast<T>(std::get<double>(value));
    } else {
      member = std::get<T>(value);
    }
  }

  template <typename T>
  void describe(const T& member) {
    if constexpr (kIsA<T, std::optional>) {
      describe(typename T::value_type{});
      initial = NamedEnum<typename T::value_type> ? SettingValue("") : SettingValue(kMissing);
    } else if constexpr (NamedEnum<T>) {
      initial = name_of(member);
      choices = names_of<T>();
    } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      initial = static_cast<double>(member);
      whole = true;
    } else {
      initial = member;
    }
  }
};

// What the engine and the limits need to know of a setting, beyond its value.
WARDCHECK_ENUM(SettingUse, plain,
               reading,  // a change to it means reading the tables again
               file,     // it is the path of a file or a folder
               models)   // each of its items is a model

// What a setting's values may be.
struct Allowed {
  double min = -std::numeric_limits<double>::max();
  double max = std::numeric_limits<double>::max();
  Strings choices;
  SettingUse use = SettingUse::plain;
};

inline const Allowed kShare{0, 1};
inline const Allowed kNotNegative{0, 1e12};
inline const Allowed kPositive{1e-12, 1e12};
inline const Allowed kFile{.use = SettingUse::file};

struct Setting {
  std::string_view path;  // in the YAML file
  // As --help shows them: aliases after a space, "<x>" for a value, "<x...>" for several; a list with "<x>" repeats.
  std::string_view flags;
  Member member;
  std::string_view label;
  std::string_view help;
  Allowed allowed;

  [[nodiscard]] const Strings& choices() const { return allowed.choices.empty() ? member.choices : allowed.choices; }
};
using SettingTable = std::vector<Setting>;

// The values that were given, by path. They have been checked against their tables.
struct SettingValues {
  std::map<std::string, SettingValue, std::less<>> given;

  template <typename Options>
  [[nodiscard]] Options get() const {
    Options options;
    for (const Setting& setting : Options::settings()) {
      if (const auto found = given.find(setting.path); found != given.end())
        setting.member.assign(found->second, &options);
    }
    return options;
  }
};

struct Settings : SettingValues {
  SettingValues model_defaults;
  std::vector<SettingValues> models;  // each already holds what `model_defaults` supplies
};

// A struct of options, for the list of them all.
struct OptionGroup {
  SettingTable table;
  std::function<void(const Settings&)> check;
};

// The struct may have a `check(settings)`, to refuse values that are each allowed but do not go together.
template <typename Options>
OptionGroup option_group() {
  return {Options::settings(), []([[maybe_unused]] const Settings& settings) {
            if constexpr (requires { Options{}.check(settings); }) settings.get<Options>().check(settings);
          }};
}

// For a list of columns or classes: refuses an item that is there twice, and more classes than the limit.
void check_distinct(const Strings& items, std::string_view setting);
void check_class_count(const Strings& items);

}  // namespace wardcheck
