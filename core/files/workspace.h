// The files of a study, by path, once the engine has read them. Copies share them.
#pragma once

#include <map>
#include <memory>

#include <memory>

#include "study/settings.h"

namespace wardcheck {

struct ModelFacts;

struct InputFile {
  std::string role;
  std::string name;
  std::string sha256;
};

struct File {
  std::shared_ptr<const Table> table;
  std::shared_ptr<const ModelFacts> model;
  std::string text;
  std::string sha256;
  double bytes = 0;
  std::vector<InputFile> side_files;
};

struct Workspace {
  std::map<std::string, File> files;
  Strings bundle_files;  // below the bundle's folder

  [[nodiscard]] const File* find(const std::string& path) const;
  [[nodiscard]] const Table& table(const std::string& path) const;
  [[nodiscard]] const ModelFacts& model(const std::string& path) const;
};

// A file that the engine is to read.
struct Need {
  std::string path;
  std::string role;
  std::string setting;
  std::string kind = "table";  // or "model", or "document"
  bool like_the_cohort = false;
  bool optional = false;
};

// Refuses a bundle that lacks a part that the study asks for.
std::vector<Need> needed_files(const Settings& settings, const Strings& bundle_files);

std::string in_bundle(const Settings& settings, std::string_view file);

// [NAME=]FILE as a name, which may be empty, and a path.
std::pair<std::string, std::string> split_supplied(const std::string& entry);

}  // namespace wardcheck
