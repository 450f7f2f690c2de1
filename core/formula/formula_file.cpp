// The shape of a model file.
#include "base/json.h"
#include "base/limits.h"
#include "formula/formula.h"

namespace wardcheck {
namespace {

class FileReader {
 public:
  explicit FileReader(const std::string& file) : file_(&file) {}

  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    refuse({Cause::invalid_document, "", *file_}, *file_, parts...);
  }

  void require_keys(const Json& json, std::string_view where, const Strings& known) const {
    for (const auto& [key, value] : json.items()) {
      if (!includes(known, key))
        fail(where, " has an unknown key ", in_quotes(key), ". The keys are ", quoted_list(known), ".");
    }
  }

  [[nodiscard]] std::string text(const Json& json, std::string_view key) const {
    if (json.is_structured())
      fail(": ", key, " must be one line of text. If it starts with [ or {, put it in single quotes.");
    return std::string(trim(scalar_text(json).value_or("")));
  }

  [[nodiscard]] Named<std::string> texts(const Json& json, const std::string& key) const {
    if (is_blank_entry(json)) return {};
    if (!json.is_object()) fail(": ", key, " must be a mapping of names to values.");
    require_few(json, key);
    Named<std::string> named;
    for (const auto& [name, value] : json.items()) named.add(trim(name), text(value, concat(key, ".", name)));
    return named;
  }

  [[nodiscard]] std::vector<WorkedExample> examples(const Json& json) const {
    if (is_blank_entry(json)) return {};
    if (!json.is_array()) fail(": examples must be a list, each with inputs and a prediction.");
    require_few(json, "examples");
    std::vector<WorkedExample> all;
    for (const Json& item : json) {
      const std::string key = concat("example ", all.size() + 1);
      if (!item.is_object()) fail(": ", key, " needs inputs and a prediction.");
      require_keys(item, ", " + key, {"inputs", "prediction"});
      all.push_back(
          {texts(at_path(item, "inputs"), key + ".inputs"), text(at_path(item, "prediction"), key + ".prediction")});
      if (all.back().prediction.empty()) fail(": ", key, " needs the prediction that the paper gives.");
    }
    return all;
  }

 private:
  static bool is_blank_entry(const Json& json) { return json.is_null() || json == ""; }

  void require_few(const Json& json, std::string_view key) const {
    if (json.size() > limits::kFormulaEntries)
      refuse({Cause::past_limit, "", *file_}, *file_, ": ", key, " has more than ", limits::kFormulaEntries,
             " entries, which is the limit.");
  }

  const std::string* file_;
};

}  // namespace

FormulaText read_formula_text(const std::string& file, std::string_view json) {
  const Json document = parse_json(json, file);
  const FileReader reader(file);
  if (const std::string version = text_at(document, "schema_version"); version != FormulaText::schema_version) {
    reader.fail(version.empty() ? " does not say what it is" : concat(" has schema_version ", in_quotes(version)),
                ". A model is an ONNX file, or a formula that starts with \"schema_version: ",
                FormulaText::schema_version, "\".");
  }
  reader.require_keys(document, "", split(FormulaText::kDeclaration.members, ','));
  if (!document.contains("predict")) reader.fail(" needs predict, the expression that gives the prediction.");
  return {reader.text(at_path(document, "source"), "source"), reader.texts(at_path(document, "define"), "define"),
          reader.text(at_path(document, "predict"), "predict"), reader.texts(at_path(document, "missing"), "missing"),
          reader.examples(at_path(document, "examples"))};
}

}  // namespace wardcheck
