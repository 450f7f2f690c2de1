#include "formula/terms.h"

#include "formula/binding.h"
#include "formula/parser.h"
#include "formula/tokens.h"
#include "outcomes/classes.h"
#include "table/number.h"

namespace wardcheck {
namespace {

using Found = std::optional<std::string>;

// What lies between `opening` and `closing`, if the text starts and ends with them.
Found inside(std::string_view text, std::string_view opening, std::string_view closing) {
  if (text.size() < opening.size() + closing.size() || !text.starts_with(opening) || !text.ends_with(closing))
    return {};
  return std::string(text.substr(opening.size(), text.size() - opening.size() - closing.size()));
}

std::string bare_name(std::string_view text) {
  for (const auto& [opening, closing] : {std::pair{"`", "`"}, {"Q(\"", "\")"}, {"Q('", "')"}}) {
    if (const Found name = inside(text, opening, closing)) return *name;
  }
  return std::string(text);
}

std::string test_for(std::string_view name, std::string_view level) {
  return concat("(", written_name(bare_name(name)), " == ", written_text(level), ")");
}

Found as_expression(std::string_view term) {
  const std::string text = replaced(inside(term, "I(", ")").value_or(std::string(term)), "np.", "");
  try {
    Program program;
    const uint32_t root = parse_expression(program, "", text);
    const Op op = program.nodes()[root].op;
    if (op == Op::constant) return {};
    // A function's own brackets hold it together.
    return op == Op::input || op == Op::power || op >= Op::choose ? text : concat("(", text, ")");
  } catch (const FormulaError&) {
    return {};
  }
}

// These name both the column and the level: C(sex)[T.Male], factor(stage)3, I(age > 65)TRUE.
Found as_marked_level(std::string_view term) {
  for (const std::string_view ending : {"TRUE", "[T.True]"}) {
    if (const Found test = inside(term, "", ending))
      return as_expression(*test).value_or(written_name(bare_name(*test)));
  }
  if (const size_t mark = term.rfind("[T."); mark != std::string_view::npos && term.ends_with(']')) {
    const std::string name = inside(term.substr(0, mark), "C(", ")").value_or(std::string(term.substr(0, mark)));
    return test_for(name.substr(0, name.find(", Treatment")), term.substr(mark + 3, term.size() - mark - 4));
  }
  for (const std::string_view opening : {"factor(", "as.factor("}) {
    if (const size_t closing = term.find(')'); term.starts_with(opening) && closing < term.size() - 1)
      return test_for(term.substr(opening.size(), closing - opening.size()), term.substr(closing + 1));
  }
  return {};
}

Found level_in(const Table& cohort, const Column& column, std::string_view text) {
  constexpr size_t kMostLevels = 200;
  for (const std::string_view label : cohort.distinct_labels(column, kMostLevels)) {
    if (class_key(label) == class_key(text)) return test_for(column.name(), label);
  }
  return {};
}

// Such as sexMale, sex=Male or "Sex (male)". A paper may also give the level alone, or first, as in "Male sex".
Found as_level_of_cohort(std::string_view term, const Table& cohort) {
  const std::string plain = replaced(term, "`", "");
  std::pair<size_t, Found> longest;
  Strings alone;
  for (const Column& column : cohort.columns()) {
    if (!column.flaw().empty()) continue;
    const size_t length = column.name().size();
    const bool ends_in_name = fold(plain).ends_with(" " + fold(column.name()));
    const std::string before_name = plain.substr(0, plain.size() - (ends_in_name ? std::min(length, plain.size()) : 0));
    if (const Found test = holds_words(cohort, column) ? level_in(cohort, column, before_name) : Found{})
      alone.push_back(*test);
    if (plain.size() <= length || length <= longest.first || fold(plain.substr(0, length)) != fold(column.name()))
      continue;
    const std::string rest = plain.substr(std::min(plain.find_first_not_of(" _=:,", length), plain.size()));
    const std::string level = inside(rest, "(", ")").value_or(rest);
    Found test = level_in(cohort, column, level);
    // A level that this cohort spells in another way is kept, and the editor then lists those that it has.
    if (!test && !level.empty() && holds_words(cohort, column) && !level.contains(':'))
      test = test_for(column.name(), level);
    if (test) longest = {length, test};
  }
  return longest.second || alone.size() != 1 ? longest.second : alone.front();
}

// The words of a term, without the marks that a paper sets round them.
Strings words_in_term(std::string_view term) {
  std::string text = replaced(term, "–", "-");
  std::ranges::replace_if(text, [](char c) { return c == '(' || c == ')' || c == ','; }, ' ');
  Strings words = split(replaced(text, " to ", "-"), ' ');
  std::erase(words, "");
  return words;
}

// After "per 1", these say that the step is not one of the column's own units.
bool scales_otherwise(const std::string& word) {
  return word == "000" ||
         includes(Strings{"sd", "standard", "iqr", "log", "ln", "decade", "fold", "doubling"}, fold(word));
}

// Such as "Age (per 10 years)", "Age 65–74" or "log creatinine". As a name, each would lose its meaning to the column
// that is chosen for it.
Found as_phrase(std::string_view term) {
  const Strings words = words_in_term(term);
  const auto name = [&](size_t begin, size_t end) {
    return written_name(join(std::span(words).subspan(begin, end - begin), " "));
  };
  const auto is_number = [](const std::string& text) { return std::isfinite(plain_number(text)); };
  for (size_t i = 1; i < words.size(); ++i) {
    const Strings ends = split(words[i], '-');
    if (ends.empty() || !is_number(ends.front())) continue;
    if (i > 1 && fold(words[i - 1]) == "per") {
      if (std::ranges::any_of(std::span(words).subspan(i + 1), scales_otherwise)) return {};
      return ends.front() == "1" ? name(0, i - 1) : concat(name(0, i - 1), " / ", ends.front());
    }
    if (ends.size() == 2 && is_number(ends.back()))
      return concat("(", ends.front(), " <= ", name(0, i), " <= ", ends.back(), ")");
  }
  const bool is_function = words.size() > 1 && !term.substr(0, term.find(' ')).contains('(') &&
                           includes(Strings{"log", "ln", "log10", "log2", "sqrt"}, fold(words.front()));
  return is_function ? concat(fold(words.front()), "(", name(1, words.size()), ")") : Found{};
}

Found as_one_factor(std::string_view term, const Table* cohort) {
  if (const std::string name = bare_name(term); cohort != nullptr && cohort->find(name) != nullptr)
    return written_name(name);
  return as_marked_level(term).or_else([&] { return cohort == nullptr ? Found{} : as_level_of_cohort(term, *cohort); });
}

}  // namespace

bool is_intercept(std::string_view term) {
  return includes(Strings{"(intercept)", "intercept", "const", "constant", "(constant)", "_cons"}, fold(term));
}

std::string expression_of_term(std::string_view term, const Table* cohort) {
  // A colon joins the factors of an interaction, unless it is in a name or comes before a level, as in "Sex: male".
  const bool is_whole =
      !term.contains(':') || term.contains(": ") || (cohort != nullptr && cohort->find(bare_name(term)) != nullptr);
  const auto of_factor = [&](const std::string& factor) {
    // In a paper, age-group or BUN/creatinine is a name. Software wraps arithmetic in I() or a function.
    const bool is_arithmetic = factor.contains('(') || factor.find_first_of("^*<>") != std::string::npos ||
                               factor.contains("≥") || factor.contains("≤") || factor.contains("²");
    return as_one_factor(factor, cohort)
        .or_else([&] { return is_arithmetic ? as_expression(factor) : Found{}; })
        .or_else([&] { return as_phrase(factor); })
        .value_or(written_name(bare_name(factor)));
  };
  return join(collect(is_whole ? Strings{std::string(term)} : split(term, ':'), of_factor), " * ");
}

std::string doubt_about(std::string_view term, std::string_view expression, const Table* cohort) {
  if (cohort != nullptr && cohort->find(bare_name(term)) != nullptr) return "";
  if (expression.contains(" <= ") && !term.contains("<"))
    return concat(in_quotes(term),
                  " includes both ends. If your values have decimals, close the gap to the next band.");
  if (expression.starts_with("log("))
    return concat(in_quotes(term), " is taken as a natural logarithm. If the paper's is to base 10, write log10.");
  const Strings words = words_in_term(term);
  const auto says_more = [](const std::string& word) {
    return is_digit(word.front()) || includes(Strings{"sd", "log", "ln", "squared", "decade"}, fold(word));
  };
  if (expression == written_name(term) && std::ranges::any_of(words, says_more))
    return concat(in_quotes(term),
                  " is taken as a plain name. If it states a unit, a band or a function, write that into the formula.");
  return "";
}

}  // namespace wardcheck
