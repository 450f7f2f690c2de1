#include "models/scoring.h"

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
Columns look_up(const Model& model, const OutcomeKind& kind, const Variant& variant) {
  const Table& table = *model.table;
  const Column& variants = table.column("variant_name", "bundle.predictions");
  const Column& ids = table.column("source_row_id", "bundle.predictions");
  std::unordered_map<std::string_view, uint32_t> row_of;
  for (uint32_t row = 0; row < table.size(); ++row) {
    if (variants.text(row) != variant.name || row_of.emplace(ids.text(row), row).second) continue;
    refuse({Cause::repeated_id, "", table.name()}, table.name(), ", ", table.place(row), " repeats ",
           in_quotes(ids.text(row)), " of variant ", variant.name, ". Keep one row for each.");
  }
  Rows rows;
  for (const uint32_t row : *variant.rows) {
    const auto id = variant.id_column->text(row);
    auto found = row_of.find(id);
    // Our own CSV puts an apostrophe before text that a spreadsheet would run.
    if (found == row_of.end()) found = row_of.find(concat("'", id));
    if (found == row_of.end())
      refuse({Cause::incomplete_rows, "", table.name()}, table.name(), " is missing the row for ", in_quotes(id),
             " of variant ", variant.name, ". Score every row of the bundle.");
    rows.push_back(found->second);
  }
  const Variant found{.table = &table, .id_column = &ids, .rows = std::make_shared<Rows>(std::move(rows))};
  Notices superseded;
  ColumnScores read = read_score_columns(model, kind, found, 1, superseded);
  if (!read.probabilities)
    refuse({Cause::bad_scores, "", table.name()}, table.name(),
           " has scores outside 0 to 1. Stress scores need probabilities; for a measurement, set the task (--task) to "
           "regression.");
  return std::move(read.scores);
}

// Puts `part`'s rows in every `stride`-th row of `all`, from row `first` on.
template <typename Values>
void spread_rows(const Values& part, size_t rows, size_t first, size_t stride, Values& all) {
  const size_t width = part.size() / rows;
  all.resize(part.size() * stride);
  for (size_t row = 0; row < rows; ++row)
    std::copy_n(part.data() + (row * width), width, all.data() + (((row * stride) + first) * width));
}

// How many passes over this many rows may have their scores held at once.
size_t passes_together(const std::vector<Model>& models, size_t rows) {
  constexpr size_t kMostPasses = 16;
  constexpr size_t kMostScores = 8'000'000;
  size_t outputs = 0;
  for (const Model& model : models) outputs += model.outputs.output_of.size();
  return std::clamp<size_t>(kMostScores / std::max<size_t>(1, outputs) / std::max<size_t>(1, rows), 1, kMostPasses);
}

}  // namespace

ScoreStage::ScoreStage(const std::vector<Model>& models, const OutcomeKind& kind, std::vector<Pass> passes,
                       Notices& notices)
    : models_(&models),
      task_(&kind),
      passes_(std::move(passes)),
      notices_(&notices),
      scores_(passes_.size(), ScoresByModel(models.size())) {
  for (size_t first = 0, end = 0; first < passes_.size(); first = end) {
    const size_t rows = passes_[first].variant.size();
    const size_t limit = std::min(passes_.size(), first + passes_together(models, rows));
    while (end < limit && passes_[end].variant.size() == rows) ++end;
    add_jobs(first, end);
    if (jobs_.empty()) {
      finish_passes_before(end);
    } else {
      jobs_.back().settles = end;
    }
  }
}

void ScoreStage::add_jobs(size_t first_pass, size_t end_pass) {
  const size_t rows = passes_[first_pass].variant.size();
  for (size_t model = 0; model < models_->size(); ++model) {
    Rows asked;
    for (size_t pass = first_pass; pass < end_pass; ++pass) {
      if (is_asked((*models_)[model], passes_[pass].variant)) asked.push_back(static_cast<uint32_t>(pass));
    }
    if (asked.empty()) continue;
    const size_t batch = std::max<size_t>(1, batch_rows((*models_)[model]) / asked.size());
    for (size_t begin = 0; begin < rows; begin += batch)
      jobs_.push_back({asked, model, begin, std::min(batch, rows - begin)});
  }
}

const std::vector<Tensor>& ScoreStage::tensors(size_t index) {
  const Job& wanted = job(index);
  for (size_t i = 0; i < wanted.passes.size(); ++i) {
    const std::vector<Tensor> parts =
        make_tensors(model_of(index), passes_[wanted.passes[i]].variant, wanted.begin, wanted.patients, *notices_);
    tensors_.resize(parts.size());
    for (size_t input = 0; input < parts.size(); ++input) {
      Tensor& tensor = tensors_[input];
      tensor.feed = parts[input].feed;
      spread_rows(parts[input].bytes, wanted.patients, i, wanted.passes.size(), tensor.bytes);
      spread_rows(parts[input].texts, wanted.patients, i, wanted.passes.size(), tensor.texts);
    }
  }
  return tensors_;
}

void ScoreStage::accept(size_t index, std::span<const double> values) {
  const Job& done = job(index);
  const Model& model = model_of(index);
  const size_t width = answer_width(model, values.size(), done.rows());
  Doubles own(done.patients * width);
  for (size_t i = 0; i < done.passes.size(); ++i) {
    for (size_t cell = 0; cell < own.size(); ++cell)
      own[cell] = values[((((cell / width) * done.passes.size()) + i) * width) + (cell % width)];
    const Variant& variant = passes_[done.passes[i]].variant;
    Columns& scores = scores_[done.passes[i]][done.model];
    if (scores.empty()) scores.assign(model.outputs.output_of.size(), Doubles(variant.size()));
    read_answer(model, *task_, variant, done.begin, own, done.patients, scores);
  }
  finish_passes_before(done.settles);
}

void ScoreStage::finish_passes_before(size_t pass) {
  for (; finished_passes_ < pass; ++finished_passes_) {
    const Pass& finished = passes_[finished_passes_];
    ScoresByModel scores = std::move(scores_[finished_passes_]);
    for (size_t i = 0; i < models_->size(); ++i) {
      if ((*models_)[i].source == Model::Source::supplied) scores[i] = look_up((*models_)[i], *task_, finished.variant);
    }
    finished.done(std::move(scores));
  }
}

}  // namespace wardcheck
