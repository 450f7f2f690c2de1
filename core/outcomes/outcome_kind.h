// All that depends on the kind of outcome. Each kind has a folder here and a line in kinds.cpp, and the rest of the
// core puts its questions to this interface.
#pragma once

#include "base/settings.h"
#include "metrics/metric.h"
#include "metrics/sample_size.h"
#include "outcomes/curves.h"
#include "outcomes/outcome.h"
#include "uncertainty/estimate.h"

namespace wardcheck {

// A yes or no with no default, so that a kind which leaves it out does not compile.
class Answer {
 public:
  constexpr Answer(bool yes) : yes_(yes) {}
  constexpr operator bool() const { return yes_; }

 private:
  bool yes_;
};

struct Traits {
  std::string_view name;
  std::string_view alias;       // another name that a setting or a contract may use
  Answer has_column_per_label;  // the outcome is read from several columns
  Answer has_strata;            // each patient is in one class, within which resamples can be drawn
  Answer predicts_risks;        // scores are chances, where otherwise they are in the outcome's units
  Answer has_several_outputs;   // a model gives a score for each class or label
  Answer decides_by_threshold;  // where otherwise the decision is the class with the top score
  Answer takes_any_output;  // a model file's output outside 0 to 1 ranks, where otherwise it is a fault in the export
  Declaration notices;
};

struct KindMetrics {
  Metrics all;       // the first is the default primary metric
  Metrics key;       // those that a summary shows
  Metrics by_label;  // for each output against the rest, if there are several
  // What a stress may take away, measured on each output.
  const Metric* skill;
  // Whether the scores are right on average. Null if no one number says so.
  const Metric* calibration;
  // Those that are reported under a blackout as they are, beside the share of skill that is kept.
  Metrics under_blackout;
  // Those by which subgroups, drift and stress are also judged, once a threshold has been chosen.
  Metrics at_threshold;
  // How often the one event happens. Null if there is none, or several.
  const Metric* observed = nullptr;
};

// What the settings and the models say of the classes.
struct ClassHints {
  Strings given;
  Strings score_columns;  // of a model with a column for each class
  std::vector<Strings> of_models;
  bool any_order = false;              // there is no model whose outputs must be matched
  const Settings* settings = nullptr;  // for a kind that has some of its own
};

// What a model says of its own outputs.
struct DeclaredOutputs {
  std::string model;
  Strings own_classes;     // stored in the model
  Strings listed_classes;  // listed beside it, as in a contract
  std::optional<uint32_t> positive_index;
  bool order_is_hidden = false;  // the user cannot see the outputs, as they can see columns

  // A model's own 0, 1, 2 are only placeholders if the list has words for them.
  [[nodiscard]] const Strings& classes() const;
};

// How the user put the study's labels in order.
enum class LabelOrder : uint8_t { not_at_all, by_name, by_output };

struct OutputMap {
  Rows output_of;  // for each column of truth, the output that predicts it
  bool lone_output_is_negative = false;
};

// How to read a row of a model's answer.
struct AnswerLayout {
  Rows positions;  // of each output's score
  bool sums_to_one = false;
  bool inverted = false;
};

struct EventCounts {
  double events = kMissing;  // only if there is one kind of event
  double fewest = 0;         // of the events and the non-events of any output
};

// One model's results on one cohort, so far.
struct Appraisal {
  std::string model;
  std::string file;
  const Scored& scored;
  Strings output_names;
  const Named<Estimate>& metrics;
  std::span<const uint32_t> cluster_of;
  std::optional<size_t> independent_rows;  // none if their number says nothing of how many are needed
  double level;
};

// What is drawn or tabled beside the metrics. A kind leaves empty what it does not have.
struct Figures {
  std::optional<OperatingPoint> at_threshold;
  std::optional<SampleSize> sample_size;
  Columns confusion;  // a row for each true class
  std::vector<RiskCurves> risk_curves;
  std::optional<ValueCurves> value_curves;
};

// For one output, the patients who are known to be without the outcome and those known to have it.
struct Contrast {
  Rows without;
  Rows with;
};

// The sorts of count that published metrics can give back.
enum class Count : uint8_t { outcome_class, confusion, score_by_outcome, outcome_value, rounded_risk };
constexpr size_t kSortsOfCount = 5;

// A way to sort the patients into cells, of which a small one could identify someone.
struct CountTable {
  Count count;
  std::function<std::pair<double, double>(uint32_t row)> cell_of;
  // The cells can be worked back only where each of these takes few values.
  std::vector<const Doubles*> if_few_values;
  // How far each patient puts an estimate of the cells out. They can be worked back only where the sum is small.
  Doubles blur;
};

WARDCHECK_ENUM(Use, monitoring, bundle)

// Sorts the rows by whether their value is at least `cutoff`.
Contrast split_at(const Doubles& values, double cutoff);

class OutcomeKind : public Traits {
 public:
  explicit OutcomeKind(const Traits& traits) : Traits(traits) {}
  OutcomeKind(const OutcomeKind&) = delete;
  OutcomeKind& operator=(const OutcomeKind&) = delete;
  virtual ~OutcomeKind() = default;

  // Its own settings, and the further columns that they name. Naming any makes it the study's task. Most have none.
  [[nodiscard]] virtual OptionGroup options() const { return {}; }
  [[nodiscard]] virtual std::vector<Companion> companions(const Settings& /*settings*/) const { return {}; }

  // Guessing those settings, for the user to confirm: whether a column looks like its outcome, and then their values.
  [[nodiscard]] virtual bool recognises(const Table& /*table*/, const Column& /*outcome*/) const { return false; }
  [[nodiscard]] virtual Named<std::string> propose(const Table& /*table*/, const Column& /*outcome*/,
                                                   const Settings& /*settings*/) const {
    return {};
  }
  // For a study of another kind: warns if the table seems to hold this one.
  virtual void note_overlooked(const OutcomeKind& /*chosen*/, const OutcomeCells& /*outcome*/,
                               Notices& /*notices*/) const {}
  // Why it cannot be put to this use, and what to do instead. It is empty if it can.
  [[nodiscard]] virtual std::string_view objection_to(Use /*use*/) const { return {}; }

  // Reading the outcome. Both refuse what they would have to guess.
  [[nodiscard]] virtual Strings choose_labels(const OutcomeColumns& outcome, const ClassHints& hints,
                                              Notices& notices) const = 0;
  [[nodiscard]] virtual Outcome read(const OutcomeColumns& outcome, const Strings& labels, const Settings& settings,
                                     Notices& notices) const = 0;

  // Describing it. The counts are empty for a measurement. `classes` gives each patient's position among them, or is
  // empty if a patient is not in just one.
  [[nodiscard]] virtual Strings output_names(const Strings& labels) const = 0;
  [[nodiscard]] virtual Rows classes(const Columns& truth, const FollowUp& follow_up) const = 0;
  [[nodiscard]] virtual std::vector<Level> count_classes(const Outcome& outcome) const = 0;
  [[nodiscard]] virtual EventCounts count_events(const Outcome& outcome, const Rows& rows) const = 0;
  [[nodiscard]] virtual std::string describe(const Outcome& outcome, size_t row) const = 0;

  // Reading a model's answer. The layout is absent if a row of `width` scores cannot be an answer for this kind.
  [[nodiscard]] virtual bool takes_model_for(const OutcomeKind& declared, const Strings& labels) const;
  [[nodiscard]] virtual OutputMap match_outputs(const DeclaredOutputs& declared, const Strings& labels,
                                                LabelOrder order, Notices& notices) const = 0;
  [[nodiscard]] virtual std::optional<AnswerLayout> layout(const OutputMap& outputs, size_t width) const = 0;

  // Measuring a model.
  [[nodiscard]] virtual const KindMetrics& metrics() const = 0;
  [[nodiscard]] virtual Doubles losses(const Scored& scored) const = 0;
  [[nodiscard]] virtual Figures figures(const Appraisal& appraisal, Notices& notices) const = 0;

  // Stressing it. A measurement counts as the outcome from `cutoff` up.
  [[nodiscard]] virtual Contrast contrast(const Outcome& outcome, size_t output, double cutoff) const = 0;

  // Releasing the results. `scored` must outlive the tables.
  [[nodiscard]] virtual std::vector<CountTable> count_tables(const Scored& scored) const = 0;

  // The rest follows from the traits.
  [[nodiscard]] bool gives_one_risk() const { return predicts_risks && !has_several_outputs; }
  [[nodiscard]] Rows strata(const Columns& truth) const { return has_strata ? classes(truth, {}) : Rows{}; }
  [[nodiscard]] bool makes_decisions(const Scored& scored) const;
  [[nodiscard]] std::vector<Flags> decide(const Columns& scores, std::span<const double> thresholds) const;
  [[nodiscard]] Scored scored(SharedColumns truth, Columns scores, Doubles thresholds, bool probabilities = true,
                              FollowUp follow_up = {}) const;
  // The same patients and thresholds with other scores.
  [[nodiscard]] Scored rescored(const Scored& before, Columns scores) const;
};

}  // namespace wardcheck
