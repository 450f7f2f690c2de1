#include "formula/coefficients.h"

#include "support.h"

namespace wardcheck::test {
namespace {

PastedFormula pasted(std::string_view text) {
  const Table cohort =
      csv("age,sex,stage,CRP (mg/L),ward,smoker\n70,Male,3,10,High dependency,Yes\n60,Female,1,5,Medical,No\n");
  return formula_from_coefficients(text, &cohort);
}

std::string sum_of(std::string_view text) { return replaced(pasted(text).formula.define.at("lp"), "\n", " "); }

}  // namespace

TEST_CASE("R's summary becomes a formula", "[coefficients]") {
  const std::string_view summary = R"(
Call:
glm(formula = died ~ age * sex + log(`CRP (mg/L)`) + factor(stage), family = binomial, data = d)

Coefficients: (1 not defined because of singularities)
                      Estimate Std. Error z value Pr(>|z|)    
(Intercept)         -4.600e+00  5.120e-01  -8.984  < 2e-16 ***
age                  3.500e-02  6.000e-03   5.833 5.43e-09 ***
sexMale              0.4        0.21        1.9     0.0568 .  
log(`CRP (mg/L)`)    0.3        0.1         3      <2e-16 ** 
factor(stage)3      -0.2        0.1        -2       0.04 *
wardHigh dependency  0.7        0.1         7       0.3
I(age^2)             0.001      0.1         7       0.3
smokerYes                   NA         NA      NA       NA    
I(age >= 65)TRUE     0.25       0.1         7       0.3
age:sexMale         -0.01       0.1         7       0.3
---
Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1

    Null deviance: 499.98  on 399  degrees of freedom
AIC: 470.52
)";
  CHECK(sum_of(summary) ==
        "-4.600e+00 + 3.500e-02 * age + 0.4 * (sex == \"Male\") + 0.3 * log(`CRP (mg/L)`) - 0.2 * (stage == \"3\") + "
        "0.7 * "
        "(ward == \"High dependency\") + 0.001 * age^2 + 0.25 * (age >= 65) - 0.01 * age * (sex == \"Male\")");
  CHECK(pasted(summary).formula.predict == "logistic(lp)");
  CHECK(join(pasted(summary).notes, " ").contains("smokerYes"));
  CHECK(Formula(pasted(summary).formula).flaws().empty());
}

TEST_CASE("The same model is read from each way of printing it", "[coefficients]") {
  for (const std::string_view text : {
           "# A tibble: 3 × 5\n  term        estimate std.error statistic  p.value\n  <chr>          <dbl>     <dbl>   "
           "  <dbl>    <dbl>\n"
           "1 (Intercept)   -4.6     0.512       -8.98 2.6e-19\n2 age  0.035   0.006  5.83 5.43e- 9\n3 sexMale  0.4  "
           "0.21  1.9 5.68e- 2\n",
           "\"\",\"term\",\"estimate\",\"std.error\"\n\"1\",\"(Intercept)\",-4.6,0.5\n\"2\",\"age\",0.035,0.006\n\"3\","
           "\"sexMale\",0.4,0.2\n",
           "Logit Regression Results\n==========\nDep. Variable: died   No. Observations:  400\nModel: Logit   Df "
           "Residuals: 397\n==========\n"
           "       coef    std err   z   P>|z|   [0.025   0.975]\n----------\nIntercept  -4.6  0.512  -8.98  0.000  "
           "-5.6  -3.6\n"
           "age 0.035 0.006 5.8 0.000 0.02 0.05\nC(sex)[T.Male] 0.4 0.21 1.9 0.057 -0.01 0.81\n==========\n",
           "Constant\t−4,6\r\nage\t0,035\r\nSex: male\t0,4\r\n",
           "\tOdds ratio\tβ (95% CI)\nIntercept\t\t−4·6 (−5·6 to −3·6)\nage\t1.04\t0·035 (0·02 to "
           "0·05)\nMale\t1.49\t0·4 (0 to 0·8)\n",
           "Variable N Coefficient SE\nIntercept 600 -4.6 0.5\nage 600 0.035 0.006\nsexMale 310 0.4 0.2",
           "Term\tOR\tlog(OR)\nIntercept\t\t-4.6\nage\t1.04\t0.035\nsexMale\t1.49\t0.4",
           "const;-4,6\nage;0,035\nsex=Male;0,4",
           "const,-4.6\nage,0.035\nsex_Male,0.4",
           "Intercept -4,6\nage 0,035\nsex (male) 0,4",
           "Intercept −4.6 (−5.6 to −3.6)\nage 0.035 (0.02 to 0.05)\nMale sex 0.4 (0.0 to 0.8)",
           "| Term | Coefficient |\n|---|---|\n| Intercept | -4.6 |\n| age | 0.035 |\n| sexMale | 0.4 |",
       }) {
    CAPTURE(text);
    CHECK(sum_of(text) == "-4.6 + 0.035 * age + 0.4 * (sex == \"Male\")");
  }
}

TEST_CASE("A paper's units, bands and logarithms are kept", "[coefficients]") {
  for (const char* term : {"Age (per 10 years)", "Age, per 10-year increase", "Age per 10 y"})
    CHECK(sum_of(concat(term, "\t0.35")) == "0.35 * Age / 10");
  CHECK(sum_of("Age ≥ 75\t2\nAge 65–74\t1") == "2 * (Age ≥ 75) + 1 * (65 <= Age <= 74)");
  CHECK(pasted("Age 65 to 74 years\t1").notes.front().contains("includes both ends"));
  CHECK(sum_of("log serum urea\t0.9") == "0.9 * log(`serum urea`)");
  CHECK(pasted("log serum urea\t0.9").notes.front().contains("natural logarithm"));
  for (const char* term : {"Age (per SD)", "Age (per 1 SD)", "Platelets (per 1,000)"})
    CHECK(pasted(concat(term, "\t0.9")).notes.front().contains("is taken as a plain name"));
}

TEST_CASE("What a table does not settle is said, and never guessed in silence", "[coefficients]") {
  CHECK(sum_of("Intercept -1\nstage 3 0.5\nAge, per year 0.1\nBUN/creatinine 2") ==
        "-1 + 0.5 * (stage == \"3\") + 0.1 * `Age, per year` + 2 * `BUN/creatinine`");
  const PastedFormula ratios = pasted("Variable\tOR\nage\t1.04\nward Medical\tReference");
  CHECK(ratios.formula.define.at("lp") == "ln(1.04) * age");
  CHECK(ratios.formula.predict == "lp");
  CHECK(ratios.notes.size() == 3);
  for (const char* heading : {"Adjusted HR (95% CI)", "OR 95% CI", "OR, 95% CI", "RR (95% CI)", "Risk ratio",
                              "Estimated odds ratio", "Estimate (HR)"})
    CHECK(sum_of(concat("Sign or symptom\t", heading, "\nage\t1.04 (1.01 to 1.07)")) == "ln(1.04) * age");
  CHECK(sum_of("  exp(coef) exp(-coef) lower .95 upper .95\nage 1.02 0.98 1 1.04") == "ln(1.02) * age");
  CHECK(sum_of("Term Estimated HR\nage 1.02") == "ln(1.02) * age");
  CHECK(sum_of("Term\tEstimate, log OR\nage\t0.02") == "0.02 * age");
  CHECK(sum_of("Parameter DF Estimate Error\nage 1 0.02 0.01") == "0.02 * age");
  CHECK(sum_of("  OR 2.5 % 97.5 %\nage 1.02 1 1.04") == "ln(1.02) * age");
  CHECK(sum_of("  coef exp(coef) se(coef) z Pr(>|z|)\nage 0.02 1.02 0.01 2 0.2\n\n"
               "  exp(coef) exp(-coef) lower .95 upper .95\nage 1.02 0.98 1 1.04") == "0.02 * age");
  CHECK(pasted("  Estimate Std. Error t value Pr(>|t|)\n(Intercept) 1 1 1 1\nage 2 1 1 1").formula.predict == "lp");
  CHECK(formula_from_coefficients("sexMale 0.4", nullptr).formula.define.at("lp") == "0.4 * sexMale");
  CHECK(REFUSAL(pasted("age\nsex")).contains("No line has a term followed by its coefficient"));
}

}  // namespace wardcheck::test
