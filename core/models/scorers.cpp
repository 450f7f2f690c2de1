#include "models/scorers.h"

#include "models/columns/columns.h"
#include "models/formula/formula_scorer.h"
#include "models/onnx/onnx.h"
#include "models/supplied/supplied.h"

namespace wardcheck {

std::span<const ScorerKind* const> scorer_kinds() {
  static const std::array kKinds{&onnx_scorer(), &formula_scorer(), &column_scorer(), &supplied_scorer()};
  return kKinds;
}

std::vector<Model> gather_models(const Workspace& workspace, const Settings& settings) {
  std::vector<Model> models;
  for (const ScorerKind* kind : scorer_kinds()) {
    for (const Model& model : kind->gather(settings, workspace)) models.emplace_back(model).source = kind;
  }
  // Model files come first, in the order in which they were given, whatever their kinds.
  const Strings listed =
      collect(all_rows(settings.models.size()), [](uint32_t i) { return concat("models.", i, "."); });
  std::ranges::stable_sort(models, {}, [&](const Model& model) { return std::ranges::find(listed, model.setting); });
  if (models.empty()) models.push_back(default_column_model(settings));
  check_column_thresholds(settings, models);
  make_names_unique(models);
  return models;
}

void make_names_unique(std::vector<Model>& models) {
  for (auto model = models.begin(); model != models.end(); ++model) {
    const std::string given = model->name;
    for (int copy = 2; std::ranges::count(models.begin(), model, model->name, &Model::name) > 0; ++copy)
      model->name = concat(given, " (", copy, ")");
  }
}

}  // namespace wardcheck
