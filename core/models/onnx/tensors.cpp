#include "models/onnx/tensors.h"

#include <cmath>
#include <cstring>
#include <unordered_map>

#include "models/onnx/blind_spots.h"
#include "outcomes/classes.h"

namespace wardcheck {
namespace {

template <typename Number>
void store(std::span<const double> values, size_t column, size_t width, std::vector<uint8_t>& bytes) {
  constexpr auto kLargest = static_cast<double>(std::numeric_limits<Number>::max()) * (1 - 1e-15);
  bytes.resize(values.size() * width * sizeof(Number));
  for (size_t row = 0; row < values.size(); ++row) {
    double value = std::clamp(values[row], -kLargest, kLargest);
    if constexpr (std::is_integral_v<Number>) value = std::round(value);
    const auto number = static_cast<Number>(value);
    std::memcpy(&bytes[((row * width) + column) * sizeof number], &number, sizeof number);
  }
}

void fill_missing(const Model& model, const ColumnFate& fate, const Feed& feed, const Variant& variant,
                  const Column& column, size_t begin, std::span<double> values, Notices& notices) {
  const auto is_nan = [](double value) { return std::isnan(value); };
  const auto first = std::ranges::find_if(values, is_nan);
  if (first == values.end()) return;
  if (!std::isnan(model.fill)) {
    std::ranges::replace_if(values, is_nan, model.fill);
  } else if (!feed.is_float()) {
    refuse({Cause::unfit_model, model.setting + "null_fill", variant.table->name()}, model.name, " takes ",
           in_quotes(column.name()), " as a whole number, which cannot be NaN, and it is missing for ",
           variant.describe(begin + (first - values.begin())),
           ". Set a fill value (--null-fill), or absent_sentinel in the contract.");
  } else if (fate.missing == MissingFate::routing_lost) {
    const std::string danger = concat(model.name,
                                      "'s trees as NaN, and its scikit-learn export does not say how to route them. "
                                      "The original model might score those rows very differently, or not at all. ",
                                      "Export it with an imputer, or set a fill value (--null-fill).");
    if (variant.alters(column.name()) && !variant.alter) {
      notify_of_stress(notices, OnnxNotice::nan_reached_trees, "In the blackout tests, missing values reach ", danger);
    } else {
      notify(notices, OnnxNotice::nan_reached_trees, "Missing values reach ", danger);
    }
  }
}

[[noreturn]] void refuse_not_finite(const Model& model, const Variant& variant, size_t position, double score) {
  refuse({Cause::bad_scores, model.setting + "null_fill"}, model.name, " answered ",
         std::isnan(score) ? "NaN" : "infinity", " for ", variant.describe(position),
         ". Most models do so when an input is missing. Set a fill value (--null-fill) or absent_sentinel in the "
         "contract, ",
         "or export the model with an imputer in its pipeline.");
}

void check_input_column(const Model& model, const Feed& feed, const Table& table, const std::string& name,
                        std::span<const uint32_t> rows, Notices& notices) {
  const Column& column = table.column(name, model.setting + "features");
  if (feed.is_text()) return;
  const auto values = table.checked_numbers(column, rows);
  const Numbers& read = table.numbers(column);
  table.note_percent(column, notices);
  const double sentinel = model.contract.absent_sentinel;
  if (sentinel != 0 && std::ranges::any_of(rows, [&](uint32_t row) { return values[row] == sentinel; })) {
    notify(notices, OnnxNotice::sentinel_in_input, table.name(), " holds ", sentinel, ", which means missing to ",
           model.name,
           ". Stress tests and the cohort table take it for a measurement unless you list it as missing "
           "(--missing-value).");
  }
  if (read.observed == 0)
    notify(notices, OnnxNotice::input_always_missing, "Column ", in_quotes(name), " of ", table.name(),
           " is missing for every patient.");
  const auto fractional = [&](uint32_t row) { return std::abs(values[row] - std::round(values[row])) > 0; };
  if (const auto row = feed.is_float() ? rows.end() : std::ranges::find_if(rows, fractional); row != rows.end()) {
    refuse({Cause::bad_cell, model.setting + "features", table.name()}, model.name, " takes ", in_quotes(name),
           " as a whole number, but ", table.name(), " has ", values[*row], " at ", table.place(*row),
           ". Check that it is the right column, in the right unit.");
  }
}

}  // namespace

void check_inputs(const Model& model, const std::vector<Feed>& feeds, const Table& table,
                  std::span<const uint32_t> rows, Notices& notices) {
  Problems problems;
  for (const Feed& feed : feeds) {
    for (const auto& name : feed.columns)
      problems.attempt([&] { check_input_column(model, feed, table, name, rows, notices); });
  }
  problems.raise_if_any();
}

void fill_tensors(const Model& model, const ModelFacts& facts, const Variant& variant, const Variant* held,
                  size_t begin, size_t count, std::vector<Tensor>& tensors, Notices& notices) {
  Doubles values(count);
  for (size_t position = 0; position < model.feeds.size(); ++position) {
    const Feed& feed = model.feeds[position];
    const size_t width = feed.columns.size();
    const TensorFacts& input = facts.inputs[position];
    if (held == nullptr) tensors.push_back({feed.input, feed.type, width, input.shape && input.shape->size() == 1});
    Tensor& tensor = tensors[position];
    for (size_t i = 0; i < width; ++i) {
      const Column& column = variant.table->column(feed.columns[i], model.setting + "features");
      if (held != nullptr && variant.surely_agrees(*held, column.name())) continue;
      if (feed.is_text()) {
        tensor.texts.resize(count * width);
        std::unordered_map<std::string_view, std::string_view> spellings;
        for (size_t row = 0; row < count; ++row) {
          const auto [spelling, is_new] = spellings.try_emplace(variant.text(column, begin + row));
          if (is_new) spelling->second = as_model_spells(input.fate_of(i).categories, spelling->first);
          tensor.texts[(row * width) + i] = spelling->second;
        }
        continue;
      }
      variant.numbers(column, begin, values, !feed.is_float());
      fill_missing(model, input.fate_of(i), feed, variant, column, begin, values, notices);
      if (feed.type == "float32") store<float>(values, i, width, tensor.bytes);
      if (feed.type == "float64") store<double>(values, i, width, tensor.bytes);
      if (feed.type == "int64") store<int64_t>(values, i, width, tensor.bytes);
      if (feed.type == "int32") store<int32_t>(values, i, width, tensor.bytes);
      if (feed.type == "bool") {
        for (double& value : values) value = value >= 0.5 ? 1 : 0;
        store<int8_t>(values, i, width, tensor.bytes);
      }
    }
  }
}

size_t answer_width(const Model& model, size_t values, size_t rows) {
  if (values == 0 || values % rows != 0) {
    refuse({Cause::bad_scores}, model.name, " gave ", counted(values, "value"), " for ", counted(rows, "row"),
           ". Wardcheck needs the same number for each row.");
  }
  return values / rows;
}

void read_answer(const Model& model, const Variant& variant, size_t begin, std::span<const double> answer, size_t rows,
                 Columns& scores) {
  const OutcomeKind& kind = *model.kind;
  const size_t width = answer_width(model, answer.size(), rows);
  const auto [positions, exclusive, inverted] = model.layout(width);
  const bool takes_any = kind.takes_any_output && width == 1;
  for (size_t row = 0; row < rows; ++row) {
    const auto given = answer.subspan(row * width, width);
    double sum = 0;
    for (double score : given) {
      if (!std::isfinite(score)) refuse_not_finite(model, variant, begin + row, score);
      if (!takes_any && !clamp_probability(score)) {
        refuse({Cause::bad_scores, "input.task_type"}, model.name, " answered ", rounded(score), " for ",
               variant.describe(begin + row),
               ", which is no probability. It likely gives logits or raw margins: export it with a final sigmoid or "
               "softmax. ",
               "If it predicts a measurement, set the task (--task) to regression.");
      }
      sum += score;
    }
    if (exclusive && std::abs(sum - 1) > 1e-3) {
      refuse({Cause::bad_scores, "input.task_type"}, model.name, "'s class probabilities sum to ", rounded(sum),
             ", not 1, for ", variant.describe(begin + row),
             ". It may lack a final softmax, or be a multilabel model.");
    }
    for (size_t label = 0; label < positions.size(); ++label) {
      const double score = takes_any ? given[0] : std::clamp(given[positions[label]], 0.0, 1.0);
      scores[label][begin + row] = inverted ? 1 - score : score;
    }
  }
}

}  // namespace wardcheck
