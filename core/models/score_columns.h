// Reading scores that are already in a table.
#pragma once

#include "models/model.h"

namespace wardcheck {

WARDCHECK_ENUM(ScoreNotice, scores_already_fractions, ranking_score)

// A lone column outside 0 to 1 is taken to rank patients. Several such columns are refused.
Columns read_score_columns(const Model& model, const Strings& names, const Variant& variant, double scale,
                           Notices& notices);
// Puts back scores that rounding has taken just past 0 or 1. False, with nothing changed, if some lie further out.
bool settle_as_risks(Doubles& scores);
void note_ranking_score(const Model& model, std::string_view way_out, Notices& notices);
// False if the scores only rank.
bool are_probabilities(const Columns& scores);

}  // namespace wardcheck
