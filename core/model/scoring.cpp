#include "model/scoring.h"

#include <unordered_map>

namespace wardcheck {
namespace {

size_t batch_rows(const Model& model) {
  constexpr size_t kBestRows = 8192;
  constexpr size_t kMostCells = 2'000'000;
  // A model with a small fixed batch runs many times for each job.
  const size_t rows = std::min(model.fixed_batch == 0 ? kBestRows : 512 * model.fixed_batch, kBestRows);
  return std::clamp<size_t>(kMostCells / model.input_columns().size(), 1, rows);
}

bool is_asked(const Model& model, const Variant& variant) {
  if (model.source != Model::Source::onnx) return false;
  return variant.altered.empty() ||
         std::ranges::any_of(variant.altered, [&](const auto& name) { return model.feed_of(name) != nullptr; });
}

// Finds the variant's rows in a table of predictions, by variant_name and source_row_id.
Columns look_up(const Model& model, Task task, const Variant& variant) {
  const Table& table = *model.table;
  const Column& variants = table.column("variant_name", "bundle.predictions");
  const Column& ids = table.column("source_row_id", "bundle.predictions");
  std::unordered_map<std::string_view, uint32_t> row_of;
  for (uint32_t row = 0; row < table.size(); ++row) {
    if (variants.text(row) != variant.name || row_of.emplace(ids.text(row), row).second) continue;
    refuse("", table.name(), ", ", table.place(row), " repeats ", in_quotes(ids.text(row)), " of variant ",
           variant.name, ". Keep one row for each.");
  }
  Rows rows;
  for (const uint32_t row : *variant.rows) {
    const auto id = variant.id_column->text(row);
    auto found = row_of.find(id);
    // Our own CSV puts an apostrophe before text that a spreadsheet would run.
    if (found == row_of.end()) found = row_of.find(concat("'", id));
    if (found == row_of.end())
      refuse("", table.name(), " is missing the row for ", in_quotes(id), " of variant ", variant.name,
             ". Score every row of the bundle.");
    rows.push_back(found->second);
  }
  const Variant found{.table = &table, .id_column = &ids, .rows = std::make_shared<Rows>(std::move(rows))};
  Notices superseded;
  ColumnScores read = read_score_columns(model, task, found, 1, superseded);
  if (!read.probabilities)
    refuse("", table.name(),
           " has scores outside 0 to 1. Stress scores need probabilities; for a measurement, set the task (--task) to "
           "regression.");
  return std::move(read.scores);
}

}  // namespace

ScoreStage::ScoreStage(const std::vector<Model>& models, Task task, std::vector<Pass> passes, Notices& notices)
    : models_(&models), task_(task), passes_(std::move(passes)), notices_(&notices), scores_(models.size()) {
  for (size_t pass = 0; pass < passes_.size(); ++pass) {
    const Variant& variant = passes_[pass].variant;
    for (size_t model = 0; model < models.size(); ++model) {
      if (!is_asked(models[model], variant)) continue;
      const size_t batch = batch_rows(models[model]);
      for (size_t begin = 0; begin < variant.size(); begin += batch)
        jobs_.push_back({pass, model, begin, std::min(batch, variant.size() - begin)});
    }
  }
  finish_passes_before(jobs_.empty() ? passes_.size() : jobs_.front().pass);
}

const std::vector<Tensor>& ScoreStage::tensors(size_t index) {
  const Job& wanted = job(index);
  return tensors_ = make_tensors(model_of(index), passes_[wanted.pass].variant, wanted.begin, wanted.rows, *notices_);
}

void ScoreStage::accept(size_t index, std::span<const double> values) {
  const Job& done = job(index);
  const Variant& variant = passes_[done.pass].variant;
  Columns& scores = scores_[done.model];
  if (scores.empty()) scores.assign(model_of(index).output_of.size(), Doubles(variant.size()));
  read_answer(model_of(index), task_, variant, done.begin, values, done.rows, scores);
  finish_passes_before(index + 1 < jobs_.size() ? jobs_[index + 1].pass : passes_.size());
}

void ScoreStage::finish_passes_before(size_t pass) {
  for (; finished_passes_ < pass; ++finished_passes_) {
    const Pass& finished = passes_[finished_passes_];
    for (size_t i = 0; i < models_->size(); ++i) {
      if ((*models_)[i].source == Model::Source::supplied) scores_[i] = look_up((*models_)[i], task_, finished.variant);
    }
    finished.done(std::exchange(scores_, ScoresByModel(models_->size())));
  }
}

}  // namespace wardcheck
