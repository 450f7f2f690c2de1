// All that depends on where a model's scores come from. Each kind of scorer has a folder here and a line in
// scorers.cpp.
#pragma once

#include "base/jobs.h"
#include "formula/formula.h"
#include "outcomes/outcome_kind.h"
#include "table/variant.h"

namespace wardcheck {

struct Model;

// One input of a model, and the columns that fill it.
struct Feed {
  std::string input;
  std::string type;  // as ONNX names it, such as "float32", "int64" or "string"
  Strings columns;

  [[nodiscard]] bool is_text() const { return type == "string"; }
  [[nodiscard]] bool is_float() const { return type.starts_with("float"); }
  WARDCHECK_FIELDS(Feed, input, type, columns)
};

WARDCHECK_ENUM(ScoredBy, onnxruntime, wardcheck_trees)

// What a scorer can say of itself before it meets a cohort.
struct Claims {
  // Whether the task may be taken from this model and its contract. The user cannot see such a model's outputs.
  bool is_self_described = false;
  const OutcomeKind* apparent_kind = nullptr;
  Strings classes;
  bool predicts_values = false;          // it is known to give other than chances
  Strings score_columns;                 // the columns of the cohort that hold its scores, which may have no gaps
  std::string sha256;                    // of the model's file
  const FormulaText* formula = nullptr;  // if the whole model can be shown to a reader
  std::optional<ScoredBy> scored_by;     // if there is a choice
};

// The cohorts that a model is to score.
struct Cohorts {
  std::vector<Variant> rows;  // the current cohort first
  Strings roles;              // the ID and outcome columns, which are never taken for inputs
  Strings spare;              // columns with other uses, which are taken for inputs only if the count needs them
};

// Scoring that has been planned. A scorer that works in the core has no jobs.
struct Scoring {
  std::vector<Job> jobs;
  // The scores of one of the variants, with a column for each output. It is called once, after the jobs are done.
  std::function<Columns(size_t variant)> take;
  std::vector<Job> checks;  // these are finished before the jobs are ordered
};

// What the engine needs to recalibrate an ONNX file.
struct GraphUpdate {
  std::string path;
  std::string output;
  Doubles signs;  // of each of the output's columns: 1 for the risk, and -1 for one minus the risk
  double intercept = 0;
  double slope = 1;
  Link link{};
  double risk_for_zero = kRiskForZero;
  Document contract;
  WARDCHECK_FIELDS(GraphUpdate, path, output, signs, intercept, slope, link, risk_for_zero, contract)
};

// One of the two.
struct UpdatedModel {
  Omittable<FormulaText> formula;
  Omittable<GraphUpdate> graph;
  WARDCHECK_FIELDS(UpdatedModel, formula, graph)
};

class Scorer {
 public:
  virtual ~Scorer() = default;

  [[nodiscard]] virtual Claims claims() const = 0;
  // Which columns it reads. Refuses cohorts that it cannot score.
  [[nodiscard]] virtual std::vector<Feed> choose_inputs(const Model& model, const Cohorts& cohorts,
                                                        Notices& notices) const = 0;
  // Once its outputs are matched to the labels, refuses what it can already tell is wrong with them.
  virtual void check_outputs(const Model& model, const Strings& labels, Notices& notices) const = 0;
  // The positions that it could give no score, for want of an input. It may be asked before it has chosen its inputs.
  [[nodiscard]] virtual Rows unscorable(const Model& model, const Variant& rows) const = 0;
  // The variants all have the same number of rows. Every argument outlives the result.
  [[nodiscard]] virtual Scoring score(const Model& model, std::vector<const Variant*> variants,
                                      Notices& notices) const = 0;
  // The same model with its one risk recalibrated, once it has scored a cohort.
  [[nodiscard]] virtual UpdatedModel updated(const Model& model, const Recalibration& update) const = 0;
};

}  // namespace wardcheck
