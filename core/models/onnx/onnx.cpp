#include "models/onnx/onnx.h"

#include "models/onnx/blind_spots.h"
#include "models/onnx/inputs.h"
#include "models/onnx/tensors.h"
#include "models/score_columns.h"
#include "models/trees/tree_scorer.h"
#include "outcomes/classes.h"
#include "outcomes/multilabel/multilabel.h"

namespace wardcheck {
namespace {

bool holds_scores(const TensorFacts& output) { return output.type == "float32" || output.type == "float64"; }

[[noreturn]] void refuse_several_outputs(const ModelFacts& facts, const Strings& names) {
  refuse({Cause::ambiguous, "", facts.file}, facts.file, " has several outputs: ", quoted_list(names),
         ". Name the one with the scores as output.name in a contract (--contract).");
}

const TensorFacts& choose_output(const ModelFacts& facts, const Contract& contract) {
  Strings names;
  std::vector<const TensorFacts*> candidates;
  for (const TensorFacts& output : facts.outputs) {
    if (output.joins_outputs) continue;
    names.push_back(output.name);
    if (holds_scores(output) && (contract.output_name.empty() || contract.output_name == output.name))
      candidates.push_back(&output);
  }
  if (candidates.size() > 1)
    std::erase_if(candidates, [](const auto* output) { return !fold(output->name).contains("prob"); });
  if (candidates.size() == 1) return *candidates.front();
  if (!contract.output_name.empty()) {
    refuse({Cause::mismatch, "", contract.file}, contract.file, " names the output ", in_quotes(contract.output_name),
           ", but ", facts.file, " has no scores by that name. Its outputs are ", quoted_list(names), ".");
  }
  if (facts.outputs.back().joins_outputs) return facts.outputs.back();
  if (std::ranges::none_of(facts.outputs, holds_scores)) {
    refuse({Cause::unfit_model, "", facts.file}, facts.file, " gives only labels (", quoted_list(names),
           "), and no scores. Export it with its probabilities.");
  }
  refuse_several_outputs(facts, names);
}

// Puts `part`'s rows in every `stride`-th row of `all`, from row `first` on.
template <typename Values>
void spread_rows(const Values& part, size_t rows, size_t first, size_t stride, Values& all) {
  const size_t width = part.size() / rows;
  all.resize(part.size() * stride);
  for (size_t row = 0; row < rows; ++row)
    std::copy_n(part.data() + (row * width), width, all.data() + (((row * stride) + first) * width));
}

class OnnxScorer final : public Scorer {
 public:
  OnnxScorer(const ModelFacts& facts, const Contract& contract, std::string sha256)
      : facts_(&facts),
        output_(&choose_output(facts, contract)),
        listed_classes_(contract.classes.size()),
        sha256_(std::move(sha256)) {
    for (const TensorFacts& input : facts.inputs) {
      if (input.shape && !std::isnan(input.shape->front())) fixed_rows_ = static_cast<size_t>(input.shape->front());
    }
  }

  [[nodiscard]] Claims claims() const override {
    return {.is_self_described = true,
            .apparent_kind = apparent_kind(),
            .classes = output_->classes,
            .predicts_values =
                std::ranges::any_of(facts_->operators, [](const auto& name) { return name.ends_with("Regressor"); }),
            .sha256 = sha256_,
            .scored_by = ScoredBy::onnxruntime};
  }

  [[nodiscard]] std::vector<Feed> choose_inputs(const Model& model, const Cohorts& cohorts,
                                                Notices& notices) const override {
    std::vector<Feed> feeds = match_inputs(model, *facts_, cohorts, notices);
    for (const Variant& cohort : cohorts.rows) {
      check_inputs(model, feeds, *cohort.table, *cohort.rows, notices);
      note_unknown_categories(model, feeds, *facts_, cohort, notices);
      note_unhandled_nan(model, feeds, *facts_, cohort, notices);
    }
    return feeds;
  }

  // Exporters often declare the wrong shape, so that is checked only in the answers themselves. Outputs are joined on a
  // guess, which the study's labels must bear out.
  void check_outputs(const Model& /*model*/, const Strings& labels, Notices& /*notices*/) const override {
    if (output_->joins_outputs && !(all_among(labels, output_->classes) && labels.size() == output_->classes.size()))
      refuse_several_outputs(*facts_, output_->classes);
  }

  [[nodiscard]] Rows unscorable(const Model& model, const Variant& rows) const override {
    const auto needs_value = [&](const std::string& column) { return refuses_missing(model, *facts_, column); };
    return !rows.alter && std::ranges::any_of(rows.altered, needs_value) ? all_rows(rows.size()) : Rows{};
  }

  [[nodiscard]] UpdatedModel updated(const Model& model, const Recalibration& update) const override {
    const AnswerLayout layout = model.layout(answer_width_);
    const double of_score = layout.inverted == model.gives_survival ? 1 : -1;
    Doubles signs(answer_width_, -of_score);
    signs[layout.positions.front()] = of_score;
    Contract contract = model.contract;
    contract.kind = model.kind;
    contract.feature_order = model.input_columns();
    contract.absent_sentinel = model.fill;
    // The new nodes may hide the classifier that names them.
    contract.classes = DeclaredOutputs{.own_classes = output_->classes, .listed_classes = contract.classes}.classes();
    return {.graph = GraphUpdate{.path = model.options.path,
                                 .output = output_->name,
                                 .signs = signs,
                                 .intercept = update.intercept,
                                 .slope = update.slope,
                                 .link = update.link,
                                 .contract = write_contract(contract)}};
  }

  [[nodiscard]] Scoring score(const Model& model, std::vector<const Variant*> variants,
                              Notices& notices) const override {
    const size_t rows = variants.front()->size();
    for (const Variant* variant : variants) {
      if (variant->name == Variant::kBlackout) note_unhandled_nan(model, model.feeds, *facts_, *variant, notices);
    }
    const size_t per_job = std::max<size_t>(1, batch_rows(model) / variants.size());
    const auto work = std::make_shared<Work>(&model, variants, std::vector<Columns>(variants.size()), &notices);
    Scoring scoring{.take = [work, &model, &notices](size_t i) {
      Columns& scores = work->scores[i];
      if (model.kind->predicts_risks && !scores.empty() && !settle_as_risks(scores.front()) &&
          work->variants[i]->name == Variant::kClean)
        note_ranking_score(model, "If it gives a linear predictor, export it with the risk by the horizon.", notices);
      return std::move(scores);
    }};
    for (size_t begin = 0; begin < rows; begin += per_job) {
      const size_t patients = std::min(per_job, rows - begin);
      scoring.jobs.push_back(
          {[=, this] { return make_batch(*work, begin, patients); },
           [=, this](std::span<const double> answer) { read_batch(*work, begin, patients, answer); }});
    }
    return scoring;
  }

 private:
  struct Work {
    const Model* model;
    std::vector<const Variant*> variants;
    std::vector<Columns> scores;  // for each variant
    Notices* notices;
  };

  // Null for a lone column, which may be a risk or a measurement.
  [[nodiscard]] const OutcomeKind* apparent_kind() const {
    // Two joined outputs may be a value and its error, so they suggest no task.
    if (output_->joins_outputs && output_->classes.size() == 2) return nullptr;
    if (output_->parts > 1) return &multilabel_kind();
    size_t classes = std::max(output_->classes.size(), listed_classes_);
    if (const auto& shape = output_->shape; classes == 0 && shape && shape->size() == 2 && shape->back() > 1)
      classes = static_cast<size_t>(shape->back());
    return kind_with_classes(classes);
  }

  // Several columns in a flat input mean that the model has no batch dimension.
  [[nodiscard]] size_t rows_at_a_time(const Model& model) const {
    const auto& shape = facts_->inputs.front().shape;
    return shape && shape->size() == 1 && model.feeds.front().columns.size() > 1 ? 1 : fixed_rows_;
  }

  [[nodiscard]] size_t batch_rows(const Model& model) const {
    constexpr size_t kBestRows = 8192;
    constexpr size_t kMostCells = 2'000'000;
    // A model with a small fixed batch runs many times for each job, so its jobs get fewer rows.
    const size_t rows = std::min(fixed_rows_ == 0 ? kBestRows : 512 * rows_at_a_time(model), kBestRows);
    return std::clamp<size_t>(kMostCells / model.input_columns().size(), 1, rows);
  }

  // A patient's variants stand side by side. They take nearly the same way through a tree, so the processor can
  // predict its branches.
  [[nodiscard]] Batch make_batch(const Work& work, size_t begin, size_t patients) const {
    const size_t stride = work.variants.size();
    Batch batch{work.model->options.path, output_->name, patients * stride, rows_at_a_time(*work.model)};
    std::vector<Tensor> parts;
    for (size_t i = 0; i < stride; ++i) {
      const Variant* const held = i == 0 ? nullptr : work.variants[i - 1];
      fill_tensors(*work.model, *facts_, *work.variants[i], held, begin, patients, parts, *work.notices);
      for (size_t input = 0; input < parts.size(); ++input) {
        const Tensor& part = parts[input];
        if (i == 0) batch.tensors.push_back({part.input, part.type, part.width, part.flat});
        spread_rows(part.bytes, patients, i, stride, batch.tensors[input].bytes);
        spread_rows(part.texts, patients, i, stride, batch.tensors[input].texts);
      }
    }
    return batch;
  }

  void read_batch(Work& work, size_t begin, size_t patients, std::span<const double> answer) const {
    const size_t stride = work.variants.size();
    const size_t width = answer_width_ = answer_width(*work.model, answer.size(), patients * stride);
    Doubles own(patients * width);
    for (size_t i = 0; i < stride; ++i) {
      for (size_t row = 0; row < patients; ++row) {
        for (size_t cell = 0; cell < width; ++cell)
          own[(row * width) + cell] = answer[(((row * stride) + i) * width) + cell];
      }
      Columns& scores = work.scores[i];
      if (scores.empty()) scores.assign(work.model->outputs.output_of.size(), Doubles(work.variants[i]->size()));
      read_answer(*work.model, *work.variants[i], begin, own, patients, scores);
    }
  }

  const ModelFacts* facts_;
  const TensorFacts* output_;
  size_t listed_classes_;
  std::string sha256_;
  size_t fixed_rows_ = 0;
  mutable size_t answer_width_ = 0;  // a file may declare the wrong one, so it is known only from an answer
};

std::vector<Need> onnx_needs(const Settings& settings) {
  std::vector<Need> needs;
  for (const auto& [own, setting] : listed_models(settings, ModelFormat::onnx)) {
    needs.push_back({own.path, "model", setting + "path", NeedKind::model});
    append(needs, contract_needs(own, setting));
  }
  return needs;
}

bool takes_rows_of_floats(const ModelFacts& facts) {
  const TensorFacts& input = facts.inputs.front();
  return facts.inputs.size() == 1 && input.type == "float32" && input.shape && input.shape->size() == 2 &&
         std::isnan(input.shape->front());
}

std::vector<Model> gather_onnx(const Settings& settings, const Workspace& workspace) {
  std::vector<Model> models;
  for (const auto& [own, setting] : listed_models(settings, ModelFormat::onnx)) {
    const ModelFacts& facts = workspace.model(own.path);
    Model& model = models.emplace_back(
        onnx_model(facts, find_contract(workspace, own), own, setting, workspace.files.at(own.path).sha256));
    if (!own.use_runtime && takes_rows_of_floats(facts) && may_be_trees(facts.operators))
      model.scorer = with_own_trees(model.scorer);
  }
  return models;
}

std::optional<Strings> onnx_reads(const Settings& settings, const Workspace& workspace) {
  Strings names;
  for (const auto& [own, setting] : listed_models(settings, ModelFormat::onnx)) {
    if (workspace.find(own.path) == nullptr) continue;
    const std::vector<TensorFacts>& inputs = workspace.model(own.path).inputs;
    const Strings listed = find_contract(workspace, own).feature_order;
    if (inputs.size() == 1 && own.features.empty() && listed.empty()) return std::nullopt;
    append(names, listed);
    append(names, collect(inputs, &TensorFacts::name));
  }
  return names;
}

}  // namespace

const ScorerKind& onnx_scorer() {
  static const ScorerKind kKind{.name = "onnx",
                                .can_be_stressed = true,
                                .needs = onnx_needs,
                                .gather = gather_onnx,
                                .notices = declaration_of(OnnxNotice{}),
                                .reads = onnx_reads,
                                .needs_runtime = true};
  return kKind;
}

Model onnx_model(const ModelFacts& facts, Contract contract, ModelOptions options, const std::string& setting,
                 std::string sha256) {
  const double fill = options.null_fill.value_or(contract.absent_sentinel);
  return {.scorer = std::make_shared<OnnxScorer>(facts, contract, std::move(sha256)),
          .name = options.name.empty() ? file_stem(options.path) : options.name,
          .setting = setting,
          .threshold_setting = SettingPlace{setting + "threshold"},
          .options = std::move(options),
          .contract = std::move(contract),
          .fill = fill,
          .source = &onnx_scorer()};
}

}  // namespace wardcheck
