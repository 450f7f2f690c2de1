// One model's own settings. Their keys lie under `models` or `model_defaults` in a study.
#pragma once

#include "base/settings.h"

namespace wardcheck {

struct ModelOptions {
  std::string path;
  std::string name;
  std::string contract;
  Strings features;
  std::string input_name;
  std::optional<double> null_fill;
  std::optional<uint32_t> positive_class_index;
  std::optional<double> threshold;
  std::string parity_column;
  bool use_runtime = false;

  static SettingTable settings();
};

enum class ModelFormat : uint8_t { onnx, formula };
ModelFormat format_of(const ModelOptions& model);

// The study's model files of one format, each with where its settings are, as in "models.0.".
std::vector<std::pair<ModelOptions, std::string>> listed_models(const Settings& settings, ModelFormat format);

}  // namespace wardcheck
