// From a draft to a study: the models score the patients, and the cohorts take their final shape.
#pragma once

#include "base/steps.h"
#include "study/draft.h"

namespace wardcheck {

WARDCHECK_ENUM(StudyNotice, default_threshold, threshold_out_of_range, threshold_between_points, scores_unlike_outcome,
               scores_just_below_threshold)

// `notices` must outlive the steps. The last of them hands the study to `done`.
void schedule_finish(Draft draft, Steps& steps, Notices& notices,
                     std::function<void(std::shared_ptr<const Study>)> done);

}  // namespace wardcheck
