// An analysis asks one question of a finished study. Each has a folder here and a line in session/analyses.cpp.
#pragma once

#include "analyses/conclusions.h"
#include "analyses/measurements.h"
#include "base/schema.h"
#include "study/draft.h"

namespace wardcheck {

// The calls come in this order, and the study and the notices outlive them all.
class Analysis {
 public:
  virtual ~Analysis() = default;

  // What work is there? Its steps may score changed rows. By the end of them it has asked for all that it wants
  // resampled, and that is done for every analysis at once.
  virtual void schedule(Steps& steps, Resampling& resampling) = 0;
  // What is the result, and what are the findings: of each model in turn, and then of the study as a whole?
  virtual void conclude(size_t model, Conclusions& conclusions) = 0;
  virtual void conclude(Conclusions& conclusions) = 0;
};

// The memory that an analysis adds to a study's, roughly.
struct Cost {
  double bytes_per_score = 0;
  double resampled_series = 0;  // for each model and cohort, with every metric in each
};

// Declares a part of the report to TypeScript. An Omittable one is that of an analysis that does not always run.
template <typename Part>
std::string part_type(Schema& schema) {
  return kIsA<Part, Omittable> ? concat("Partial<", schema.type_of<Part>(), ">") : schema.type_of<Part>();
}

// A line in the list of analyses.
struct AnalysisKind {
  OptionGroup options;
  // Refuses what it can before any patient is scored. It may be empty.
  std::function<Cost(const Draft&, const Settings&)> check;
  // Adds the problems of the columns that it reads. The cohort may have others, and so lack its outcome. It may be
  // empty.
  std::function<void(const Cohort&, const Settings&, Problems&)> check_columns;
  // For a preview: the refusals and notices that a run is likely to give. It may be empty.
  std::function<void(const Draft&, const Settings&, Notices&)> foresee;
  // Null if the study does not call for this analysis.
  std::function<std::unique_ptr<Analysis>(const Study&, const Settings&, Notices&)> start;

  // What it can put into a report. The views' types are made from these, so the views cannot show what is left out.
  std::string (*model_part)(Schema&) = nullptr;
  std::string (*study_part)(Schema&) = nullptr;
  Declaration findings;
  Declaration notices;
  std::vector<Metric> terms;  // the scores of its own that the glossary explains
};

}  // namespace wardcheck
