#include "models/formula/formula_scorer.h"

#include "formula/recalibrated.h"
#include "metrics/describe.h"
#include "models/score_columns.h"

namespace wardcheck {
namespace {

Variant unchanged(Variant rows) {
  rows.altered.clear();
  if (rows.far_rows.empty()) return rows;
  Rows nearer = *rows.rows;
  for (size_t i = 0; i < nearer.size(); ++i) nearer[i] = rows.t[i] < 0.5 ? nearer[i] : rows.far_rows[i];
  rows.rows = std::make_shared<Rows>(std::move(nearer));
  rows.far_rows.clear();
  return rows;
}

Variant held_in_range(Variant rows) {
  const Column& column = rows.table->column(rows.altered.front(), "");
  const Moments range = moments(gather(rows.table->numbers(column).values, *rows.rows));
  rows.alter = [alter = rows.alter, range](double value, size_t i) {
    return std::clamp(alter(value, i), range.min, range.max);
  };
  return rows;
}

class FormulaScorer final : public Scorer {
 public:
  FormulaScorer(FormulaText text, Owner owner, std::string sha256)
      : formula_(std::move(text)), owner_(std::move(owner)), sha256_(std::move(sha256)) {
    formula_.require_sound(owner_);
  }

  [[nodiscard]] Claims claims() const override { return {.sha256 = sha256_, .formula = &formula_.text()}; }

  [[nodiscard]] std::vector<Feed> choose_inputs(const Model& model, const Cohorts& cohorts,
                                                Notices& notices) const override {
    std::vector<Feed> feeds;
    for (const Variant& cohort : cohorts.rows) {
      const Binding binding = bind(model, cohort);
      Problems problems;
      problems.attempt([&] { binding.check_numbers(*cohort.rows, notices); });
      problems.attempt([&] { binding.check_texts(notices); });
      problems.raise_if_any();
      if (feeds.empty()) feeds = feeds_of(binding);
    }
    if (const Strings unused = formula_.unused_definitions(); !unused.empty())
      notify(notices, FormulaNotice::definition_unused, owner_.name, " defines ", quoted_list(unused),
             ", which its prediction never uses.");
    return feeds;
  }

  void check_outputs(const Model& model, const Strings& /*labels*/, Notices& /*notices*/) const override {
    std::ignore = model.layout(1);
  }

  [[nodiscard]] Rows unscorable(const Model& model, const Variant& rows) const override {
    Binding binding = bind(model, rows);
    // Text that cannot be read is no gap, and must not be left out as one.
    Notices given_elsewhere;
    binding.check_numbers(*rows.rows, given_elsewhere);
    return without_value(binding.evaluate(rows));
  }

  [[nodiscard]] Scoring score(const Model& model, std::vector<const Variant*> variants,
                              Notices& notices) const override {
    return {.take = [this, &model, variants, &notices](size_t i) {
      return lone_column(predict(model, *variants[i], notices));
    }};
  }

  [[nodiscard]] UpdatedModel updated(const Model& model, const Recalibration& update) const override {
    FormulaText text = recalibrated(formula_.text(), update, model.gives_survival);
    // The fit was made with the study's fill value, so the file must hold it.
    for (const Input& input : std::isnan(model.fill) ? std::vector<Input>{} : formula_.evaluator().inputs()) {
      if (input.type == ValueType::number && Fills{text.missing}.of(input.name) == nullptr)
        text.missing.add(input.name, concat(model.fill));
    }
    return {.formula = text};
  }

 private:
  [[nodiscard]] Binding bind(const Model& model, const Variant& rows) const {
    return {formula_.evaluator(), *rows.table, {formula_.text().missing, model.fill}, owner_};
  }

  // One for each column, however many ways it is read.
  [[nodiscard]] std::vector<Feed> feeds_of(const Binding& binding) const {
    std::vector<Feed> feeds;
    const std::vector<Input>& inputs = formula_.evaluator().inputs();
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Strings columns{binding.column(i).name()};
      auto feed = std::ranges::find(feeds, columns, &Feed::columns);
      if (feed == feeds.end()) feed = feeds.insert(feed, {inputs[i].name, "float64", columns});
      if (binding.is_whole(i) && !feed->is_text()) feed->type = "int64";
      if (binding.reads_words(i)) feed->type = "string";
    }
    return feeds;
  }

  [[noreturn]] void refuse_unscored(const Model& model, Binding& binding, const Variant& rows, const Rows& lost) const {
    const uint32_t first = std::ranges::min(lost, {}, [&](uint32_t i) { return (*rows.rows)[i]; });
    const auto [is_missing_input, words] = binding.explain(rows, first);
    refuse(
        {Cause::incomplete_rows, "input.exclude_incomplete", rows.table->name(), {{"input.exclude_incomplete", true}}},
        model.name, " has no prediction for ", rows.describe(first), ": ", words, ". ",
        lost.size() == 1
            ? ""
            : concat("It has none for ", counted(lost.size(), "row"), " in all, for this reason or another. "),
        is_missing_input ? "Give the formula a value for when it is missing"
                         : "Correct the value, or bound it in the formula as the paper does, with max or min",
        ", or leave out incomplete rows (--exclude-incomplete).");
  }

  // Noise can take a lab below 0, where it has no logarithm. No patient could have that value, so it is brought back.
  static void mend_changed_rows(const Model& model, Binding& binding, const Variant& rows, Doubles& values,
                                Notices& notices) {
    const auto fill_from = [&](const Variant& other) {
      const Rows lost = without_value(values);
      const Doubles others = lost.empty() ? Doubles{} : binding.evaluate(other);
      for (const uint32_t i : lost) values[i] = others[i];
    };
    if (rows.alter) {
      fill_from(held_in_range(rows));
      notify(notices, FormulaNotice::held_in_range, "A stress took ", in_quotes(rows.altered.front()),
             " to values for which ", model.name,
             " has no prediction, such as a logarithm of less than 0. Those were held within the cohort's range.");
    }
    fill_from(unchanged(rows));
  }

  [[nodiscard]] Doubles predict(const Model& model, const Variant& rows, Notices& notices) const {
    Binding binding = bind(model, rows);
    Doubles values = binding.evaluate(rows);
    if (all_within(values, 0, 1)) return values;
    Rows lost = without_value(values);
    if (!lost.empty() && (rows.alter || !rows.far_rows.empty())) {
      mend_changed_rows(model, binding, rows, values, notices);
      lost = without_value(values);
    }
    if (!lost.empty()) refuse_unscored(model, binding, rows, lost);
    if (model.kind->predicts_risks && !settle_as_risks(values) && rows.name == Variant::kClean)
      note_ranking_score(model, "If it gives a percentage, divide it by 100; if log odds, predict logistic(…).",
                         notices);
    return values;
  }

  Formula formula_;
  Owner owner_;
  std::string sha256_;
};

std::vector<Need> formula_needs(const Settings& settings) {
  return collect(listed_models(settings, ModelFormat::formula), [](const auto& listed) {
    return Need{listed.first.path, "model", listed.second + "path", NeedKind::formula};
  });
}

std::vector<Model> gather_formulas(const Settings& settings, const Workspace& workspace) {
  std::vector<Model> models;
  for (const auto& [own, setting] : listed_models(settings, ModelFormat::formula)) {
    const File& file = workspace.files.at(own.path);
    const std::string name = file_name(own.path);
    models.push_back({.scorer = std::make_shared<FormulaScorer>(read_formula_text(name, file.text),
                                                                Owner{name, setting + "path"}, file.sha256),
                      .name = own.name.empty() ? file_stem(own.path) : own.name,
                      .setting = setting,
                      .threshold_setting = SettingPlace{setting + "threshold"},
                      .options = own,
                      .fill = own.null_fill.value_or(kMissing)});
  }
  return models;
}

// A file that is refused names no column here. The study's check says why.
std::optional<Strings> formula_reads(const Settings& settings, const Workspace& workspace) {
  Strings names;
  for (const auto& listed : listed_models(settings, ModelFormat::formula)) {
    if (const File* file = workspace.find(listed.first.path))
      Problems().attempt([&] { append(names, Formula(read_formula_text("", file->text)).input_names()); });
  }
  return names;
}

}  // namespace

const ScorerKind& formula_scorer() {
  static const ScorerKind kKind{.name = "formula",
                                .can_be_stressed = true,
                                .needs = formula_needs,
                                .gather = gather_formulas,
                                .reads = formula_reads};
  return kKind;
}

}  // namespace wardcheck
