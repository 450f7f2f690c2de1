// The files of a study, by key, once the engine has read them. Copies share them.
#pragma once

#include <map>
#include <memory>

#include "table/table.h"

namespace wardcheck {

struct ModelFacts;

struct InputFile {
  std::string role;
  std::string name;
  std::string sha256;
  Omittable<std::string> sheet;
  WARDCHECK_FIELDS(InputFile, role, name, sha256, sheet)
};

struct File {
  std::shared_ptr<const Table> table;
  std::shared_ptr<const ModelFacts> model;
  std::string text;
  std::string sha256;
  double bytes = 0;
  std::vector<InputFile> side_files;
  std::shared_ptr<const Table> as_read;  // the table without its derived columns
  Notices notices;                       // from deriving those
};

struct Workspace {
  std::map<std::string, File> files;
  Strings bundle_files;  // below the bundle's folder

  [[nodiscard]] const File* find(const std::string& path) const;
  [[nodiscard]] const Table& table(const std::string& path) const;
  [[nodiscard]] const ModelFacts& model(const std::string& path) const;
};

WARDCHECK_ENUM(NeedKind, table, model, document, formula)

// A file that the engine is to read.
struct Need {
  std::string path;
  std::string role;
  std::string setting;
  NeedKind kind = NeedKind::table;
  bool optional = false;
  std::string sheet;
  std::string key;  // in the workspace
  WARDCHECK_FIELDS(Need, path, role, setting, kind, optional, sheet, key)
};

// A file's key is its path, unless it is a second sheet of a workbook that is also read for another.
inline std::string sheet_key(const std::string& path, const std::string& sheet) {
  return sheet.empty() ? path : concat(path, "\n", sheet);
}

}  // namespace wardcheck
