#include "models/onnx/tensors.h"

#include <cmath>
#include <cstring>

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

void fill_missing(const Model& model, const Feed& feed, const Variant& variant, const Column& column, size_t begin,
                  std::span<double> values, Notices& notices) {
  const auto is_nan = [](double value) { return std::isnan(value); };
  const auto first = std::ranges::find_if(values, is_nan);
  if (first == values.end()) return;
  if (!std::isnan(model.fill)) {
    std::ranges::replace_if(values, is_nan, model.fill);
  } else if (!is_float(feed)) {
    refuse({Cause::unfit_model, model.setting + "null_fill", variant.table->name()}, model.name, " takes ",
           in_quotes(column.name()), " as a whole number, which cannot be NaN, and it is missing for ",
           variant.describe(begin + (first - values.begin())),
           ". Set a fill value (--null-fill), or absent_sentinel in the contract.");
  } else if (std::ranges::count(model.facts->inputs_with_lost_routing, feed.input) > 0) {
    notify(notices, OnnxNotice::nan_reached_trees, "Missing values reach ", model.name,
           "'s trees as NaN, and its scikit-learn export has dropped ",
           "the way that the trees learnt to route them. Scores for those rows may be far from the original model's. ",
           "Export it with an imputer, or set a fill value (--null-fill).");
  }
}

// Scores that are float32's rounding away from 0 or 1 are put back; any further out are no probabilities.
bool clamp_probability(double& score) {
  constexpr double kRounding = 1e-5;
  if (score < -kRounding || score > 1 + kRounding) return false;
  score = std::clamp(score, 0.0, 1.0);
  return true;
}

[[noreturn]] void refuse_not_finite(const Model& model, const Variant& variant, size_t position, double score) {
  refuse({Cause::bad_scores, model.setting + "null_fill"}, model.name, " answered ",
         std::isnan(score) ? "NaN" : "infinity", " for ", variant.describe(position),
         ". Most models do so when an input is missing. Set a fill value (--null-fill) or absent_sentinel in the "
         "contract, ",
         "or export the model with an imputer in its pipeline.");
}

// Where in a row of the answer each label's score is.
AnswerLayout layout_of(const Model& model, const OutcomeKind& kind, size_t width) {
  if (auto layout = kind.layout(model.outputs, width)) return std::move(*layout);
  refuse({Cause::bad_scores, "input.task_type"}, model.name, " gives ", counted(width, "score"),
         " for each patient, but this ", kind.name, " study needs ",
         kind.gives_one_risk() ? "1 or 2" : concat(model.outputs.output_of.size()),
         ". Check the task (--task), the outcome and the classes (--class-labels).");
}

}  // namespace

bool is_float(const Feed& feed) { return feed.type.starts_with("float"); }

void check_inputs(const Model& model, const Table& table, std::span<const uint32_t> rows, Notices& notices) {
  for (const Feed& feed : model.feeds) {
    for (const auto& name : feed.columns) {
      const Column& column = table.column(name, model.setting + "features");
      if (feed.type == "string") continue;
      const auto values = table.checked_numbers(column, rows);
      const Numbers& read = table.numbers(column);
      if (read.percent) {
        notify(notices, OnnxNotice::percent_read_as_fraction, "Column ", in_quotes(name),
               " has % signs, so 12% is sent as 0.12. If the model expects 12, remove the signs.");
      }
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
      if (const auto row = is_float(feed) ? rows.end() : std::ranges::find_if(rows, fractional); row != rows.end()) {
        refuse({Cause::bad_cell, model.setting + "features", table.name()}, model.name, " takes ", in_quotes(name),
               " as a whole number, but ", table.name(), " has ", values[*row], " at ", table.place(*row),
               ". Check that it is the right column, in the right unit.");
      }
    }
  }
}

bool can_be_missing(const Model& model, std::string_view column) {
  const Feed* const feed = model.feed_of(column);
  return feed == nullptr || is_float(*feed) || feed->type == "string" || !std::isnan(model.fill);
}

std::vector<Tensor> make_tensors(const Model& model, const Variant& variant, size_t begin, size_t count,
                                 Notices& notices) {
  std::vector<Tensor> tensors;
  Doubles values(count);
  for (const Feed& feed : model.feeds) {
    Tensor& tensor = tensors.emplace_back(Tensor{&feed});
    const size_t width = feed.columns.size();
    for (size_t i = 0; i < width; ++i) {
      const Column& column = variant.table->column(feed.columns[i], model.setting + "features");
      if (feed.type == "string") {
        tensor.texts.resize(count * width);
        for (size_t row = 0; row < count; ++row) tensor.texts[(row * width) + i] = variant.text(column, begin + row);
        continue;
      }
      variant.numbers(column, begin, values, !is_float(feed));
      fill_missing(model, feed, variant, column, begin, values, notices);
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
  return tensors;
}

size_t answer_width(const Model& model, size_t values, size_t rows) {
  if (values == 0 || values % rows != 0) {
    refuse({Cause::bad_scores}, model.name, " gave ", counted(values, "value"), " for ", counted(rows, "row"),
           ". Wardcheck needs the same number for each row.");
  }
  return values / rows;
}

void read_answer(const Model& model, const OutcomeKind& kind, const Variant& variant, size_t begin,
                 std::span<const double> answer, size_t rows, Columns& scores) {
  const size_t width = answer_width(model, answer.size(), rows);
  const auto [positions, exclusive, inverted] = layout_of(model, kind, width);
  for (size_t row = 0; row < rows; ++row) {
    const auto given = answer.subspan(row * width, width);
    double sum = 0;
    for (double score : given) {
      if (!std::isfinite(score)) refuse_not_finite(model, variant, begin + row, score);
      if (kind.predicts_risks && !clamp_probability(score)) {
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
      const double score = !kind.predicts_risks ? given[0] : std::clamp(given[positions[label]], 0.0, 1.0);
      scores[label][begin + row] = inverted ? 1 - score : score;
    }
  }
}

ColumnScores read_score_columns(const Model& model, const OutcomeKind& kind, const Variant& variant, double scale,
                                Notices& notices) {
  const Table& table = *variant.table;
  ColumnScores read;
  for (const auto& name : model.score_columns) {
    const Column& column = table.column(name, "input.prediction_column");
    Doubles& scores = read.scores.emplace_back(gather(table.checked_numbers(column, *variant.rows), *variant.rows));
    if (scale != 1 && table.numbers(column).percent) {
      refuse({Cause::invalid_setting, "input.score_scale", table.name(), {{"input.score_scale", ""}}}, table.name(),
             ", column ", in_quotes(name),
             " has % signs, so 12% is read as 0.12 already. Leave out the division (--score-scale).");
    }
    if (scale > 1 && std::ranges::all_of(scores, [](double score) { return score >= 0 && score <= 1; })) {
      notify(notices, ColumnNotice::scores_already_fractions, "Column ", in_quotes(name), " is divided by ", scale,
             " (--score-scale), though all its scores are from 0 to 1. A spreadsheet shows 0.12 as 12%: check that "
             "they need it.");
    }
    for (double& score : scores) score /= scale;
    if (const auto absent = std::ranges::find_if(scores, [](double score) { return std::isnan(score); });
        absent != scores.end()) {
      refuse({Cause::incomplete_rows, "", table.name()}, variant.describe(absent - scores.begin()),
             " has a missing prediction in column ", in_quotes(name), ". Fill it in.");
    }
    if (!kind.predicts_risks) continue;
    const auto outside = std::ranges::find_if_not(scores, [](double score) { return clamp_probability(score); });
    if (outside == scores.end()) {
      std::ranges::for_each(scores, clamp_probability);
    } else if (model.score_columns.size() == 1) {
      read.probabilities = false;
      notify(
          notices, ColumnNotice::ranking_score, model.name,
          " has scores outside 0 to 1, so it is taken to rank patients, not to give risks. ",
          "Calibration and net benefit need risks. If it is a percentage, divide the scores by 100 (--score-scale).");
    } else {
      refuse({Cause::bad_scores, "input.score_scale", table.name()}, variant.describe(outside - scores.begin()),
             " has ", rounded(*outside), " in column ", in_quotes(name),
             ", which is no probability. If these are percentages, divide the scores by 100 (--score-scale).");
    }
  }
  const auto layout = kind.layout(model.outputs, read.scores.size());
  const bool exclusive = !kind.decides_by_threshold || (layout && layout->sums_to_one);
  for (size_t row = 0; exclusive && row < variant.size(); ++row) {
    double sum = 0;
    for (const Doubles& scores : read.scores) sum += scores[row];
    if (std::abs(sum - 1) > 1e-2 + 1e-9) {
      refuse({Cause::bad_scores, "input.prediction_columns", table.name()}, variant.describe(row),
             " has class probabilities that sum to ", rounded(sum),
             ", not 1. Check that there is a column for every class.");
    }
  }
  read.scores = gather(read.scores, layout_of(model, kind, read.scores.size()).positions);
  return read;
}

}  // namespace wardcheck
