#include "teaching/lesson.h"

#include "teaching/topics.h"

namespace wardcheck {

std::vector<Lesson> all_lessons() {
  return {auc_lesson(),        calibration_lesson(), net_benefit_lesson(), precision_lesson(),
          f1_lesson(),         mean_error_lesson(),  missing_lab_lesson(), noise_lesson(),
          walking_lesson(),    r2_lesson(),          case_mix_lesson(),    bootstrap_lesson(),
          small_cell_lesson(), onset_lesson(),       crying_wolf_lesson(), censoring_lesson()};
}

LessonResult teach(std::string_view id, const Choices& chosen) {
  std::vector<Lesson> lessons = all_lessons();
  const auto lesson = std::ranges::find(lessons, id, &Lesson::id);
  if (lesson == lessons.end()) refuse({Cause::invalid_request}, "There is no lesson ", in_quotes(id), ".");
  for (const auto& [name, value] : chosen) {
    const auto control = std::ranges::find(lesson->controls, name, &Control::name);
    if (control == lesson->controls.end())
      refuse({Cause::invalid_request}, "The lesson has no control ", in_quotes(name), ".");
    if (std::ranges::count(control->positions, value) == 0)
      refuse({Cause::invalid_request}, "The control ", in_quotes(name), " has no such position.");
    control->value = value;
  }
  Choices choices;
  for (const Control& control : lesson->controls) choices.add(control.name, control.value);
  LessonResult result = lesson->work_out(choices);
  result.controls = std::move(lesson->controls);
  return result;
}

}  // namespace wardcheck
