#include "files/workspace.h"

#include "models/contract.h"
#include "pasteur/bundle.h"

namespace wardcheck {
namespace {

[[noreturn]] void refuse_kind(const std::string& path, std::string_view kind) {
  refuse({Cause::wrong_kind_of_file, "", file_name(path)}, file_name(path),
         " has two roles in this study, and was not read as a ", kind, ". Give each file one role.");
}

Strings jitter_draws(const Strings& bundle_files) {
  Strings draws = bundle_files;
  std::erase_if(draws, [](const std::string& file) {
    constexpr std::string_view kStart = "jitter/jitter_";
    return !file.starts_with(kStart) || !file.ends_with(".parquet") ||
           !std::ranges::all_of(file_stem(file).substr(7), is_digit);
  });
  std::ranges::sort(draws, id_before);
  return draws;
}

void add_bundle(const Settings& settings, const Strings& files, std::vector<Need>& needs) {
  const auto add = [&](const std::string& role, Strings wanted, bool required) {
    std::erase_if(wanted, [&](const auto& file) { return std::ranges::count(files, file) == 0; });
    if (wanted.empty() && required) {
      refuse({Cause::mismatch, "bundle.root"}, "The bundle ", in_quotes(settings.bundle_root), " (--sim-root) has no ",
             role == "cohort" ? bundle::kClean : role + " rows",
             ". Give the folder that simulate wrote, or simulate again with that test.");
    }
    for (const auto& file : wanted)
      needs.push_back({in_bundle(settings, file), role, "bundle.root", file == bundle::kRecord ? "document" : "table"});
  };
  const auto add_part = [&](const std::string& type, Strings wanted) {
    if (settings.bundle_type.empty() || settings.bundle_type == type)
      add(type, std::move(wanted), !settings.bundle_type.empty());
  };
  add("cohort", {std::string(bundle::kClean)}, true);
  add("bundle", {std::string(bundle::kRecord), std::string(bundle::kOutcomes)}, false);
  add_part("blackout", {std::string(bundle::kBlackout)});
  add_part("jitter", jitter_draws(files));
  add_part("flipper", {std::string(bundle::kFlipper)});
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

std::string in_bundle(const Settings& settings, std::string_view file) {
  return concat(settings.bundle_root, settings.bundle_root.ends_with('/') ? "" : "/", file);
}

std::pair<std::string, std::string> split_supplied(const std::string& entry) {
  const size_t equals = entry.find_first_of("=/\\");
  if (equals == std::string::npos || entry[equals] != '=') return {"", entry};
  return {entry.substr(0, equals), entry.substr(equals + 1)};
}

std::vector<Need> needed_files(const Settings& settings, const Strings& bundle_files) {
  std::vector<Need> needs;
  const auto add_contract = [&](const ModelSettings& model, const std::string& setting) {
    for (const auto& path : contract_paths(model))
      needs.push_back({path, "contract", setting + "contract", "document", false, model.contract.empty()});
  };
  // Models first: they are quick to refuse, and a table may be large.
  for (size_t i = 0; i < settings.models.size(); ++i) {
    needs.push_back({settings.models[i].path, "model", concat("models.", i, ".path"), "model"});
    add_contract(settings.models[i], concat("models.", i, "."));
  }
  if (settings.models.empty() || !settings.supplied_predictions.empty())
    add_contract(settings.model_defaults, "model_defaults.");
  if (settings.path.empty() == settings.bundle_root.empty()) {
    refuse({Cause::invalid_setting, "input.path"},
           "A study needs either a cohort table (input.path) or a bundle (--sim-root), and this has ",
           settings.path.empty() ? "neither." : "both.");
  }
  if (!settings.bundle_root.empty()) add_bundle(settings, bundle_files, needs);
  append(needs, std::vector<Need>{{settings.path, "cohort", "input.path", "table", true},
                                  {settings.compare_path, "second_table", "input.compare_path", "table", true},
                                  {settings.reference_path, "reference", "diagnostics.reference_path", "table", true},
                                  {settings.outcomes_path, "outcomes", "input.outcomes_path"},
                                  {settings.labels_path, "groups", "bundle.labels"},
                                  {settings.targets_path, "targets", "bundle.targets"}});
  for (const auto& entry : settings.supplied_predictions)
    needs.push_back({split_supplied(entry).second, "predictions", "bundle.predictions"});
  std::erase_if(needs, [](const Need& need) { return need.path.empty(); });
  return needs;
}

}  // namespace wardcheck
