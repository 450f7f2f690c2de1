#include "files/workspace.h"

namespace wardcheck {
namespace {

[[noreturn]] void refuse_kind(const std::string& path, std::string_view kind) {
  refuse({Cause::wrong_kind_of_file, "", file_name(path)}, file_name(path),
         " has two roles in this study, and was not read as a ", kind, ". Give each file one role.");
}

}  // namespace

const File* Workspace::find(const std::string& path) const {
  const auto found = files.find(path);
  return found == files.end() ? nullptr : &found->second;
}

const Table& Workspace::table(const std::string& path) const {
  if (!files.at(path).table) refuse_kind(path, "table");
  return *files.at(path).table;
}

const ModelFacts& Workspace::model(const std::string& path) const {
  if (!files.at(path).model) refuse_kind(path, "model");
  return *files.at(path).model;
}

}  // namespace wardcheck
