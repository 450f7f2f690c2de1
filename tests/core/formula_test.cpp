#include "formula/formula.h"
#include "formula/derive.h"
#include "formula/parser.h"
#include "support.h"

namespace wardcheck::test {
namespace {

// The value for a patient with x = 2, y = 5, gap missing, sex "Male" and smoker "Yes".
double value_of(const std::string& expression) {
  const Table table = csv("x,y,gap,sex,smoker,CRP (mg/L),blood.pressure\n2,5,,Male,Yes,10,120\n1,1,1,Female,No,1,1\n");
  Notices notices;
  return numbers_of(with_derived(table, "new=" + expression, notices), "new").front();
}

// "from-to: message"
std::string flaw_of(const std::string& expression) {
  const Formula formula({.predict = expression});
  if (formula.flaws().empty()) return "sound";
  const Flaw& flaw = formula.flaws().front();
  return concat(flaw.place.from, "-", flaw.place.to, ": ", flaw.message);
}

Doubles values_at(const std::string& expression, const Doubles& xs) {
  return Formula({.predict = expression}).evaluator().evaluate(xs.size(), [&](size_t, size_t begin, std::span<double>) {
    return &xs[begin];
  });
}

ExampleResult worked(const std::string& predict, const std::string& x, const std::string& prediction) {
  return Formula({.predict = predict}).work_out({{{{"x", x}}}, prediction});
}

// A random expression that is written with every bracket or with only those it needs, and its value by plain recursion.
struct Tree {
  std::string text;
  int binding = 0;  // how tightly its top operator binds
  std::function<double(double, double)> value;
};

enum Tightness : uint8_t { kOr, kAnd, kNot, kCompare, kSum, kProduct, kSign, kPower, kAtom };

Tree random_tree(Random& random, int depth, bool with_all_brackets) {
  const auto part = [&](int least) {
    Tree tree = random_tree(random, depth - 1, with_all_brackets);
    if (tree.binding < least || with_all_brackets) tree.text = concat("(", tree.text, ")");
    return tree;
  };
  const auto binary = [&](std::string_view sign, int own, int left, int right, double (*function)(double, double)) {
    const Tree a = part(left);
    const Tree b = part(right);
    return Tree{concat(a.text, " ", sign, " ", b.text), own, [=](double x, double y) {
                  const double first = a.value(x, y);
                  const double second = b.value(x, y);
                  return std::isnan(first) || std::isnan(second) ? kMissing : function(first, second);
                }};
  };
  const auto unary = [&](std::string_view opening, std::string_view closing, int own, int least,
                         double (*function)(double)) {
    const Tree a = part(least);
    return Tree{concat(opening, a.text, closing), own, [=](double x, double y) { return function(a.value(x, y)); }};
  };
  const double number = random.next_below(9) / 2.0;
  switch (depth == 0 ? random.next_below(3) : 3 + random.next_below(16)) {
    case 0:
      return {"x", kAtom, [](double x, double) { return x; }};
    case 1:
      return {"y", kAtom, [](double, double y) { return y; }};
    case 2:
      return {concat(number), kAtom, [=](double, double) { return number; }};
    case 3:
      return binary("+", kSum, kSum, kProduct, [](double a, double b) { return a + b; });
    case 4:
      return binary("−", kSum, kSum, kProduct, [](double a, double b) { return a - b; });
    case 5:
      return binary("*", kProduct, kProduct, kSign, [](double a, double b) { return a * b; });
    case 6:
      return binary("/", kProduct, kProduct, kSign, [](double a, double b) { return b == 0 ? kMissing : a / b; });
    case 7:
      return binary("^", kPower, kAtom, kSign,
                    [](double a, double b) { return a == 0 && b < 0 ? kMissing : std::pow(a, b); });
    case 8:
      return binary("<", kCompare, kSum, kSum, [](double a, double b) { return a < b ? 1.0 : 0.0; });
    case 9:
      return binary("≥", kCompare, kSum, kSum, [](double a, double b) { return a >= b ? 1.0 : 0.0; });
    case 10:
      return binary("!=", kCompare, kSum, kSum, [](double a, double b) { return a != b ? 1.0 : 0.0; });
    case 11:
      return binary("and", kAnd, kAnd, kNot, [](double a, double b) { return a != 0 && b != 0 ? 1.0 : 0.0; });
    case 12:
      return binary("|", kOr, kOr, kAnd, [](double a, double b) { return a != 0 || b != 0 ? 1.0 : 0.0; });
    case 13:
      return unary("-", "", kSign, kSign, [](double a) { return -a; });
    case 14:
      return unary("not ", "", kNot, kNot, [](double a) { return std::isnan(a) ? a : static_cast<double>(a == 0); });
    case 15:
      return unary("LN(", ")", kAtom, kOr, [](double a) { return a > 0 && std::isfinite(a) ? std::log(a) : kMissing; });
    case 16:
      return unary("missing(", ")", kAtom, kOr, [](double a) { return std::isnan(a) ? 1.0 : 0.0; });
    case 17:
      return unary("pmax(", ", 1)", kAtom, kOr, [](double a) { return a < 1 ? 1 : a; });
    default: {
      const std::array parts{part(kOr), part(kOr), part(kOr)};
      return {concat("if(", parts[0].text, ", ", parts[1].text, ", ", parts[2].text, ")"), kAtom,
              [=](double x, double y) {
                const double test = parts[0].value(x, y);
                return std::isnan(test) ? kMissing : parts[test != 0 ? 1 : 2].value(x, y);
              }};
    }
  }
}

}  // namespace

TEST_CASE("Expressions have the values worked out by hand", "[formula]") {
  const Named<double> cases{{
      {"-x^2", -4},
      {"x^-1", 0.5},
      {"x^x^3", 256},
      {"y - x - 1", 2},
      {"20 / y / x", 2},
      {"−1.5 × x + 1e−1", -2.9},
      {"0·5*x + [y − 1]² + {x}**3", 25},
      {"1 < x <= 2", 1},
      {"y > x > 3", 0},
      {"not x == 3", 1},
      {"!x | y & 0", 0},
      {"1 + !x", 1},
      {"2·10^-3 * x", 0.004},
      {"function(x = 50) {0.5*x} + 3", 4},
      {"(sex == 'male') + 2*(sex != “Female”)", 3},
      {"0.5*smoker + (smoker == TRUE)", 1.5},
      {"log10(`CRP (mg/L)`) + log2(x) + log(8, x) + Blood.Pressure", 125},
      {"plogis(logit(1/y))", 0.2},
      {"round(y/x) + round(-y/x) * 10", -27},
      {"round(x - 0.995, 2)", 1.01},
      {"pmin(y, x, 3) + sqrt(abs(-x*x))", 4},
      {"bands(x, 10, 2, 20, 3, 30)", 20},
      {"bands(x, 10, 2.1, 20)", 10},
      // (5-1)^3 - (5-3)^3 (4-1)/(4-3) + (5-4)^3 (3-1)/(4-3) = 42, over (4-1)^2.
      {"rcs(y, 1, 1, 3, 4)", 42.0 / 9},
      {"function(x = 50,sex = \"Male\") {-1+0.5* x+0.25*(sex==\"Male\") }\n<environment: 0x55d0>", 0.25},
      {"if(missing(gap), y, gap)", 5},
      {"ifelse(x > 1, 7, gap)", 7},
      {"missing(sex)", 0},
      {"gap > 1", kMissing},
      {"gap^0", kMissing},
      {"1^gap", kMissing},
      {"gap or 1", kMissing},
      {"0 and gap", kMissing},
      {"max(x, gap)", kMissing},
      {"bands(gap, 1, 2, 3)", kMissing},
      {"rcs(gap, 1, 1, 2, 3)", kMissing},
      {"logistic(ln(x - 2))", kMissing},
      {"logistic(1/(x - 2))", kMissing},
      {"if(x > 1, NA, x)", kMissing},
  }};
  for (const auto& [expression, expected] : cases) {
    CAPTURE(expression);
    CHECK_THAT(value_of(expression), Near(expected));
  }
}

TEST_CASE("Any expression has the value that slow recursion gives it, with or without spare brackets", "[formula]") {
  const Doubles xs{0, 1, 2.5, -1, kMissing, 3};
  const Doubles ys{2, 0, 2.5, 4, 1, kMissing};
  size_t compared = 0;
  for (uint64_t seed = 0; seed < 1500; ++seed) {
    Random random(seed, "expressions");
    const Tree tree = random_tree(random, 1 + static_cast<int>(seed % 4), seed % 3 == 0);
    CAPTURE(tree.text);
    Program program;
    uint32_t root = 0;
    try {
      root = parse_expression(program, "", tree.text);
    } catch (const FormulaError& error) {
      CHECK(error.flaw.message == "This has no finite value.");
      continue;
    }
    const Evaluator evaluator(program, root);
    // There are more rows than one block holds.
    const size_t rows = seed % 100 == 0 ? 4201 : xs.size();
    const Doubles values = evaluator.evaluate(rows, [&](size_t input, size_t begin, std::span<double> out) {
      for (size_t i = 0; i < out.size(); ++i)
        out[i] = (evaluator.inputs()[input].name == "x" ? xs : ys)[(begin + i) % xs.size()];
      return out.data();
    });
    const auto finite = [](double value) { return std::isfinite(value) ? value : kMissing; };
    const auto slowly = [&](uint32_t row) { return finite(tree.value(xs[row % xs.size()], ys[row % ys.size()])); };
    CHECK_THAT(collect(values, finite), AllNear(collect(all_rows(rows), slowly), 1e-9));
    ++compared;
  }
  CHECK(compared > 1000);
}

TEST_CASE("A sum of any number of multiples is added in the order written", "[formula]") {
  const Doubles xs{0.1, -7.3, kMissing, 2.9, 1e-3};
  std::string sum = "x";
  Doubles expected = xs;
  for (int term = 1; term <= 30; ++term) {
    const double factor = term / 8.0;
    sum += concat(term % 3 == 0 ? " - " : " + ", factor, "*(x + ", term, ")");
    for (size_t row = 0; row < xs.size(); ++row) expected[row] += (term % 3 == 0 ? -factor : factor) * (xs[row] + term);
    CHECK_THAT(values_at(sum, xs), AllNear(expected, 0));
  }
}

TEST_CASE("The logistic function is the library's to its last digit, in all but a few cases", "[formula]") {
  Random random(1, "log odds");
  for (const double reach : {1e-6, 1.0, 8.0, 700.0}) {
    const Doubles xs = collect(all_rows(20'001), [&](uint32_t) { return reach * ((2 * next_uniform(random)) - 1); });
    const Doubles risks = values_at("logistic(x)", xs);
    size_t unequal = 0;
    double worst = 0;
    for (size_t row = 0; row < xs.size(); ++row) {
      const double expected = 1 / (1 + std::exp(-xs[row]));
      unequal += static_cast<size_t>(risks[row] != expected);
      worst = std::max(worst, std::abs(risks[row] - expected) / expected);
    }
    CAPTURE(reach);
    CHECK(worst <= 0x1p-51);
    CHECK(share(unequal, xs.size()) < 0.02);
  }
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  CHECK_THAT(values_at("logistic(x)", {0, 37, 41, 1e300, kEndless, -710, -1e300, -kEndless, kMissing}),
             AllNear({0.5, 1, 1, 1, 1, 0, 0, 0, kMissing}, 0));
}

TEST_CASE("Patients whose terms add up to the same on paper are never ranked against their log odds", "[formula]") {
  for (int tenths = -80; tenths <= 80; ++tenths) {
    Doubles xs{(tenths / 10.0) - 2e-15};
    while (xs.size() < 41) xs.push_back(std::nextafter(xs.back(), 100));
    CAPTURE(tenths);
    CHECK(std::ranges::is_sorted(values_at("logistic(x)", xs)));
  }
}

TEST_CASE("A patient's value is the same among few rows or many, in any order", "[formula]") {
  Random random(2, "patients");
  std::string text = "x,gap,code,sex\n";
  for (int row = 0; row < 4301; ++row)
    text += concat(next_uniform(random), ",", row % 7 == 0 ? "" : concat(row % 5), ",", row % 3, ",",
                   row % 2 == 0 ? "F" : "M", "\n");
  const Table table = csv(text);
  const Formula formula(
      {.predict = R"(logistic(-1 + 0.3*x + 0.2*gap + (code == 2) - (sex == "F") + rcs(x, 1, 0.1, 0.5, 0.9)))"});
  Binding binding(formula.evaluator(), table, {{{{"gap", "1.5"}}}}, {});
  Rows shuffled = all_rows(table.size());
  for (size_t row = 1; row < shuffled.size(); ++row) std::swap(shuffled[row], shuffled[random.next_below(row + 1)]);

  for (const Strings& blacked_out : {Strings{}, Strings{"gap"}, Strings{"x"}}) {
    const auto values_of = [&](Rows rows) {
      return binding.evaluate(
          {.table = &table, .rows = std::make_shared<Rows>(std::move(rows)), .altered = blacked_out});
    };
    const Doubles alone = collect(all_rows(table.size()), [&](uint32_t row) { return values_of({row}).front(); });
    CHECK(std::isnan(alone.back()) == (blacked_out == Strings{"x"}));
    CHECK_THAT(values_of(all_rows(table.size())), AllNear(alone, 0));
    for (const size_t count : {101, 2001, 4301}) {
      const Rows some = std::span(shuffled).first(count) | std::ranges::to<Rows>();
      CHECK_THAT(values_of(some), AllNear(gather(alone, some), 0));
    }
  }
}

TEST_CASE("An error names its place, in characters", "[formula]") {
  const Named<std::string> cases{{
      {"logistic(0.02*(x - 3)", "8-9: This bracket is never closed."},
      {"x)", "1-2: This bracket closes nothing."},
      {"−x +", "3-4: Something must follow this."},
      {"0.3 x", "4-5: A sign such as * or + must come before this."},
      {"0,3 * x", "1-2: A comma belongs only between"},
      {"lp = 2 * x", "3-4: To test for equality, write ==."},
      {"x * \"Male", "4-5: This quote is never closed."},
      {"2 * \"age\"", "4-9: \"age\" is text, where a number is needed."},
      {"lm(x)", "0-2: There is no function \"lm\". The nearest are \"ln\""},
      {"x % 2", "2-3: \"%\" has no meaning here."},
      {"max(x)", "0-3: max takes two or more values, and was given 1 value."},
      {"bands(x, 1, 5, 2, 9)", "0-5: bands takes"},
      {"bands(x, 1, 5, 2, 4, 3)", "18-19: Each cut must be above the one before it."},
      {"rcs(x, 2, 1, 2, 3)", "7-8: With 3 knots, the term must be a whole number from 1 to 1."},
      {"rcs(x, 1, 1, y, 3)", "13-14: A knot must be a fixed number."},
      {"x + ln(0)", "4-9: This has no finite value."},
      {"2 * not x + y", "4-9: It is unclear how much this denies."},
      {"x == NA", "0-7: Nothing equals NA."},
      {"1 + 2", "0-0: It uses no column"},
  }};
  for (const auto& [expression, expected] : cases) CHECK(flaw_of(expression).substr(0, expected.size()) == expected);
}

TEST_CASE("Length and depth are bounded, and a long sum is not deep", "[formula]") {
  for (const std::string_view opening : {"(", "-", "!", "abs(", "x^"})
    CHECK(flaw_of(join(Strings(5000, std::string(opening)), "") + "x").contains("nested more than 64 deep"));
  CHECK(flaw_of(std::string(60, '(') + "x" + std::string(60, ')')) == "sound");
  CHECK(value_of(join(Strings(20'000, "x"), "+")) == 40'000);
  CHECK(flaw_of(join(Strings(26'000, "x"), "+")).contains("more than 50000 characters"));
}

TEST_CASE("A definition is worked out once, however often it is used", "[formula]") {
  FormulaText text{.predict = "d100 / 2^100"};
  text.define.add("d0", "x");
  for (int i = 1; i <= 100; ++i) text.define.add(concat("d", i), concat("d", i - 1, " + d", i - 1));
  CHECK(Formula(text).work_out({{{{"x", "3"}}}}).value == 3);
}

TEST_CASE("An example must agree to within its last printed digit", "[formula]") {
  for (const char* printed : {"0.26", "0.25", "0.3", "26%", "25.7 %", "2.6e-1", "0.2575"})
    CHECK(worked("x", "0.25749", printed).agrees == true);
  for (const char* printed : {"0.27", "0.260", "0.24", "26", "26.0%", "about 0.26"})
    CHECK(worked("x", "0.25749", printed).agrees == false);
  CHECK(worked("x + 1", "4", "4").problem.starts_with("The formula gives 5, but the example says 4."));
  CHECK(worked("x", "0.608", "60.8").problem.ends_with("If that is a percentage, add its % sign."));
  CHECK(worked("ln(x)", "", "1").problem == "The formula gives no prediction: \"x\" is missing.");
}

TEST_CASE("A fill value stands in everywhere but in missing()", "[formula]") {
  const Formula formula(
      {.predict = "x + 100*missing(x) + (sex == \"Male\")", .missing = {{{"x", "7"}, {"sex", "male"}}}});
  CHECK(formula.work_out({}).value == 108);
  const FormulaText renamed{.define = {{{"c", "x"}}}, .predict = "c + 100*missing(c)", .missing = {{{"x", "7"}}}};
  CHECK(Formula(renamed).work_out({}).value == 107);
  CHECK(formula.work_out({{{{"X (mg/L)", "3"}, {"sex", "Male"}}}}).problem ==
        "It gives \"X (mg/L)\", which is no input of the formula, and does not give \"x\".");
  CHECK(Formula({.predict = "x", .missing = {{{"y", "7"}}}})
            .flaws()
            .front()
            .in_full()
            .starts_with("missing.y: The formula has no such input."));
}

TEST_CASE("A derived column has plain labels, and leaves the table's own cells alone", "[formula]") {
  const Table table = csv("age,ward,before\n70,ICU,ICU\n40,Medical,ICU\n,ICU,\n", {.missing_values = {"0"}});
  Notices notices;
  const auto derived = [&](const std::string& item) { return texts_of(with_derived(table, item, notices), "new"); };
  CHECK(derived("new=age >= 65") == Strings{"1", "0", ""});
  CHECK(derived("new = -1 * (age > 100)") == Strings{"0", "0", ""});
  CHECK(derived("new=bands(age, \"young\", 65, \"old\")") == Strings{"old", "young", ""});
  CHECK(derived("new=ward != before") == Strings{"0", "1", ""});
  CHECK(derived("new=if(age > 50, ward, \"other\")") == Strings{"ICU", "other", ""});
  CHECK(numbers_of(with_derived(table, "new=age > 50", notices), "new")[1] == 0);
  CHECK(notices.empty());
  CHECK(names_of(table) == Strings{"age", "ward", "before"});
  CHECK(REFUSAL(derived("Age=age + 1")).contains("has a column \"Age\" already"));
  for (const char* item : {"age >= 65", "age==65", "=age", "age"})
    CHECK(REFUSAL(derived(item)).contains("needs a name"));
  CHECK(REFUSAL(derived("new=ward == \"HDU\"")).contains("its values are \"ICU\", \"Medical\""));
}

}  // namespace wardcheck::test
