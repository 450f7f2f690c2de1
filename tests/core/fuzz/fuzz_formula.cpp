// Any text either is an expression that can be worked out, or has a flaw that lies within it. As a table of
// coefficients, it either gives a formula or is refused.
#include "formula/coefficients.h"
#include "formula/review.h"
#include "require.h"
#include "table/csv.h"

namespace wardcheck {
namespace {

const Table& cohort() {
  static const Table kTable = [] {
    CsvReader reader("fuzz.csv", {});
    reader.feed("x,sex,smoker,a b\n2,Male,Yes,0\n,Female,No,-1\n");
    return reader.finish();
  }();
  return kTable;
}

void try_formula(FormulaText text) {
  text.examples = {{{{{"x", "2"}, {"sex", "Male"}}}, "0.5"}};
  const FormulaReview review = review_formula(text, &cohort());
  for (const Flaw& flaw : review.flaws) {
    const size_t longest = std::max(text.predict.size(), text.define.front().second.size());
    require(flaw.place.from <= flaw.place.to && flaw.place.to <= longest, "A flaw lies outside the text.\n");
  }
  for (const ExampleResult& result : review.examples)
    require(std::isfinite(result.value) || !result.problem.empty(), "A value is lost without a reason.\n");
}

}  // namespace
}  // namespace wardcheck

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace wardcheck;
  const std::string text(data, data + size);
  const size_t cut = std::min(text.find(';'), size);
  try_formula({.define = {{{"lp", cut == size ? "x" : text.substr(cut + 1)}}}, .predict = text.substr(0, cut)});
  std::optional<PastedFormula> pasted;
  Problems().attempt([&] { pasted = formula_from_coefficients(text, &cohort()); });
  if (pasted) try_formula(pasted->formula);
  return 0;
}
