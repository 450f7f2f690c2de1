#pragma once

#include "teaching/lesson.h"

namespace wardcheck {

Lesson auc_lesson();
Lesson calibration_lesson();
Lesson net_benefit_lesson();

Lesson precision_lesson();
Lesson f1_lesson();
Lesson mean_error_lesson();

Lesson missing_lab_lesson();
Lesson noise_lesson();
Lesson walking_lesson();
Lesson r2_lesson();

Lesson case_mix_lesson();
Lesson bootstrap_lesson();
Lesson small_cell_lesson();

Lesson onset_lesson();
Lesson crying_wolf_lesson();
Lesson censoring_lesson();

}  // namespace wardcheck
