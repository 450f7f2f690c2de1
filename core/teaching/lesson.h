// Lessons: made-up patients, measured by the functions that measure a study. The page words and draws the result.
#pragma once

#include "base/refusal.h"
#include "outcomes/curves.h"
#include "uncertainty/estimate.h"

namespace wardcheck {

// A control has few positions, so that a test can check a lesson's claim at every one.
struct Control {
  std::string_view name;
  Doubles positions;
  double value = 0;
  WARDCHECK_FIELDS(Control, name, positions, value)
};

struct LessonResult {
  std::vector<Control> controls;
  Named<double> numbers;
  Named<std::string> statuses;
  Named<std::vector<BandPoint>> curves;
  Named<Histogram> histograms;
  Columns grid;
  WARDCHECK_FIELDS(AnyLessonResult, controls, numbers, statuses, curves, histograms, grid)
};

// The value of each control.
using Choices = Named<double>;

struct Lesson {
  std::string_view id;
  std::vector<Control> controls;  // each at its starting value
  LessonResult (*work_out)(const Choices&);
};

std::vector<Lesson> all_lessons();

// A control that is not chosen keeps its starting value. Refuses an unknown lesson, control or position.
LessonResult teach(std::string_view id, const Choices& chosen);

}  // namespace wardcheck
