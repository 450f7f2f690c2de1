#include "models/options.h"

#include "table/file_kind.h"

namespace wardcheck {

ModelFormat format_of(const ModelOptions& model) {
  return is_named_as_document(model.path) ? ModelFormat::formula : ModelFormat::onnx;
}

std::vector<std::pair<ModelOptions, std::string>> listed_models(const Settings& settings, ModelFormat format) {
  std::vector<std::pair<ModelOptions, std::string>> listed;
  for (size_t i = 0; i < settings.models.size(); ++i) {
    if (const auto own = settings.models[i].get<ModelOptions>(); format_of(own) == format)
      listed.emplace_back(own, concat("models.", i, "."));
  }
  return listed;
}

SettingTable ModelOptions::settings() {
  return {
      {"path", "", &ModelOptions::path, "File", "The ONNX model, or the formula.", kFile},
      {"name", "", &ModelOptions::name, "Name", "Default: the file's name."},
      {"contract", "--contract <file>", &ModelOptions::contract, "Contract",
       "Default: NAME.metadata.json or metadata.json beside the model.", kFile},
      {"features", "--features <column...>", &ModelOptions::features, "Input columns",
       "In the order that the model takes them."},
      {"null_fill", "--null-fill <number>", &ModelOptions::null_fill, "Fill value",
       "Sent in place of a missing number. Default: the contract's, else NaN."},
      {"threshold", "", &ModelOptions::threshold, "Own threshold", "Replaces the study's for this model."},
      {"parity_column", "--parity-column <column>", &ModelOptions::parity_column, "Check against",
       "The original model's scores, to catch a faulty export."},
      {"positive_class_index",
       "--positive-class-index <n>",
       &ModelOptions::positive_class_index,
       "Positive output",
       "Which of two outputs is the risk, if names do not say. Default: 1.",
       {0, 1}},
      {"use_runtime", "--use-runtime", &ModelOptions::use_runtime, "Score with ONNX Runtime alone",
       "By default, Wardcheck scores trees itself once it has agreed with the runtime on a sample."},
      {"input_name", "--input-name <name>", &ModelOptions::input_name, "Input name", "Only checked against the model."},
  };
}

}  // namespace wardcheck
