// A model as a paper prints it: the format wardcheck-model/v1.
#pragma once

#include "base/json_fwd.h"
#include "formula/binding.h"
#include "metrics/calibration.h"

namespace wardcheck {

// Numbers stay as they were typed, since 0.30 is checked more closely than 0.3.
struct WorkedExample {
  Named<std::string> inputs;
  std::string prediction;
  WARDCHECK_FIELDS(WorkedExample, inputs, prediction)
};

struct FormulaText {
  static constexpr std::string_view schema_version = "wardcheck-model/v1";
  std::string source;
  Named<std::string> define;
  std::string predict;
  Named<std::string> missing;
  std::vector<WorkedExample> examples;
  WARDCHECK_FIELDS(FormulaText, schema_version, source, define, predict, missing, examples)
};

// `json` has text for every scalar. Refuses a document of another shape, without looking inside its expressions.
FormulaText read_formula_text(const std::string& file, std::string_view json);

struct ExampleResult {
  double value = kMissing;
  Named<double> steps;         // each definition that is a number
  std::optional<bool> agrees;  // none if the example states no prediction
  std::string problem;         // why it has no value, or does not agree
  WARDCHECK_FIELDS(ExampleResult, value, steps, agrees, problem)
};

class Formula {
 public:
  // It goes on past a flaw as best it can, so that an editor can show them all.
  explicit Formula(FormulaText text);
  Formula(const Formula&) = delete;
  Formula& operator=(const Formula&) = delete;
  ~Formula() = default;

  [[nodiscard]] const FormulaText& text() const { return text_; }
  [[nodiscard]] const std::vector<Flaw>& flaws() const { return flaws_; }
  [[nodiscard]] const Evaluator& evaluator() const { return evaluator_; }
  [[nodiscard]] Strings input_names() const;
  [[nodiscard]] Strings unused_definitions() const;

  [[nodiscard]] ExampleResult work_out(const WorkedExample& example) const;
  // Refuses its flaws, and any example that it misses.
  void require_sound(const Owner& owner) const;

 private:
  uint32_t parse_all();
  void check_fills();

  FormulaText text_;
  std::vector<Flaw> flaws_;
  Program program_;
  Evaluator evaluator_;
};

}  // namespace wardcheck
