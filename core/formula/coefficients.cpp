#include "formula/coefficients.h"

#include "base/limits.h"
#include "formula/terms.h"
#include "table/number.h"

namespace wardcheck {
namespace {

enum class Scale : uint8_t { coefficient, ratio };

std::optional<Scale> scale_of(std::string_view heading) {
  const std::string word = fold(heading);
  const auto starts = [&](std::initializer_list<std::string_view> all) {
    return std::ranges::any_of(all, [&](auto start) { return word.starts_with(start); });
  };
  const auto is = [&](std::initializer_list<std::string_view> all) {
    return std::ranges::any_of(all, [&](auto one) { return word == one || word.starts_with(concat(one, " (")); });
  };
  if (starts({"coef", "regression coef", "beta", "β", "log odds", "log-odds", "log hazard", "log(or", "log(hr", "ln(or",
              "ln(hr", "log or", "log hr"}) ||
      is({"b", "points"}) || (starts({"estimate"}) && word.contains("log")))
    return Scale::coefficient;
  // As in "Adjusted HR, 95% CI". In small letters and among other words, "or" is only English.
  std::string spaced(heading);
  std::ranges::replace_if(spaced, [](char c) { return std::string_view(",;()*[").contains(c); }, ' ');
  const auto names_ratio = [](const std::string& own) {
    return includes(Strings{"OR", "aOR", "AOR", "HR", "aHR", "AHR", "SHR", "RR", "aRR", "IRR"}, own) ||
           fold(own) == "ratio";
  };
  if (starts({"odds", "hazard", "adjusted odds", "estimated odds", "relative risk", "exp("}) ||
      is({"or", "aor", "hr", "ahr"}) || std::ranges::any_of(split(spaced, ' '), names_ratio))
    return Scale::ratio;
  // "Estimated odds ratio" starts in the same way.
  return starts({"estimate"}) && word != "estimated" ? std::optional(Scale::coefficient) : std::nullopt;
}

bool heads_counts(const std::string& word) {
  return includes(Strings{"n", "no.", "count", "events", "cases", "patients", "mean", "median", "sd", "%", "df"},
                  fold(word));
}

// The first word of a cell such as "0.035 (0.02 to 0.05)", as an expression writes it. Empty if that is no number.
std::string number_in(std::string_view cell) {
  std::string text = replaced(replaced(replaced(cell, "−", "-"), "–", "-"), "·", ".");
  text = replaced(replaced(text, "- ", "-"), ",", ".");
  text.resize(std::min(text.find_first_of(" (*["), text.size()));
  if (text.starts_with('+')) text.erase(0, 1);
  return std::isfinite(plain_number(text)) ? text : "";
}

// Spaces or commas inside brackets or quotes divide nothing.
Strings cells_of(std::string_view line, char separator) {
  Strings cells(1);
  int depth = 0;
  char quote = 0;
  for (const char c : line) {
    if (c == separator && (separator == '\t' || (depth <= 0 && quote == 0))) {
      cells.emplace_back();
      continue;
    }
    cells.back() += c;
    if ((c == '"' || c == '`') && (quote == 0 || quote == c)) quote = quote == 0 ? c : char{0};
    if (quote == 0) depth += static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
  }
  for (std::string& cell : cells) {
    cell = trim(cell);
    if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"')
      cell = replaced(cell.substr(1, cell.size() - 2), "\"\"", "\"");
  }
  if (separator == ' ') std::erase(cells, "");
  return cells;
}

// A comma with a space before its number's first digit is a decimal comma, as in "age 0,035".
char separator_of(Strings lines) {
  std::erase_if(lines, [](const std::string& line) { return std::ranges::none_of(line, is_digit); });
  for (const char separator : {'\t', ';', '|', ','}) {
    const auto is_divided = [&](const std::string& line) {
      const Strings cells = cells_of(line, separator);
      const auto is_number = [](const std::string& cell) { return !number_in(cell).empty(); };
      const bool ends_in_number = separator == ',' && is_number(cells.front().substr(cells.front().rfind(' ') + 1)) &&
                                  cells.front().contains(' ');
      return !ends_in_number && std::ranges::any_of(std::span(cells).subspan(1), is_number);
    };
    if (2 * static_cast<size_t>(std::ranges::count_if(lines, is_divided)) >= lines.size()) return separator;
  }
  return ' ';
}

struct Heading {
  size_t lines = 0;  // up to and including it
  Scale scale = Scale::coefficient;
  std::optional<size_t> term;  // the position of each, where the heading names it
  std::optional<size_t> value;
  size_t counts = 0;  // columns of other figures before the value's
};

// R heads an interval's columns with "lower .95" or "2.5 %", whose numbers are no data.
bool holds_data(const Strings& cells) {
  return std::ranges::any_of(all_rows(cells.size()), [&](uint32_t i) {
    const bool is_level = (i > 0 && includes(Strings{"lower", "upper"}, fold(cells[i - 1]))) ||
                          (i + 1 < cells.size() && cells[i + 1] == "%");
    return !number_in(cells[i]).empty() && !cells[i].contains('%') && !is_level;
  });
}

Heading find_heading(const Strings& lines, char separator) {
  for (size_t line = 0; line < lines.size(); ++line) {
    const Strings cells = cells_of(lines[line], separator);

    // R's "Coefficients:" is only a title.
    if (cells.empty() || cells.front().ends_with(':') || holds_data(cells)) continue;
    auto found = std::ranges::find_if(cells, [](const std::string& cell) { return scale_of(cell).has_value(); });
    if (found == cells.end()) continue;
    // Among spaces a heading's words are not its columns, so only the first column of numbers can be told.
    if (const auto plain = std::ranges::find(cells, Scale::coefficient, scale_of);
        separator != ' ' && plain != cells.end())
      found = plain;
    const size_t term = std::ranges::find(cells, "term") - cells.begin();
    return {line + 1, scale_of(*found).value_or(Scale::coefficient),
            term < cells.size() ? std::optional(term) : std::nullopt, found - cells.begin(),
            static_cast<size_t>(std::count_if(cells.begin(), Strings::const_iterator(found), heads_counts))};
  }
  return {};
}

bool is_rule(std::string_view line) {
  return line.size() > 2 && line.find_first_not_of("-=|: ") == std::string_view::npos;
}

// The lines after the heading, as far as the statistics that a summary prints under its table.
Strings body_of(const Strings& lines, const Heading& heading) {
  Strings body;
  for (const std::string& line : std::span(lines).subspan(heading.lines)) {
    const auto starts = [&](std::string_view start) { return trim(line).starts_with(start); };
    const bool is_end =
        is_rule(line) || std::ranges::any_of(std::array{"Signif. codes", "(Dispersion", "Residual standard",
                                                        "Null deviance", "exp(coef)", "Concordance"},
                                             starts);
    if (is_end && !body.empty()) break;
    if (!is_end && !starts("<chr>") && !starts("#")) body.push_back(line);
  }
  return body;
}

struct Row {
  std::string term;
  std::string value;  // empty if it has none
};

Row row_of_cells(Strings cells, const Heading& heading) {
  const size_t term = heading.term.value_or(cells.size() > 2 && cells.front().empty() ? 1 : 0);
  cells.resize(std::max({cells.size(), term + 2, heading.value.value_or(0) + 1}));
  return {cells[term], number_in(cells[std::max(term + 1, heading.value.value_or(0))])};
}

// A term may end in a number, as "stage 3" does. The row with the fewest numbers at its end shows how many are columns.
std::vector<Row> rows_among_spaces(const Strings& body, const Heading& heading) {
  std::vector<Strings> rows;
  size_t columns = SIZE_MAX;
  for (const std::string& line : body) {
    Strings& words = rows.emplace_back(cells_of(replaced(replaced(line, "e- ", "e-"), "e+ ", "e+"), ' '));
    if (heading.term && words.size() > 1 && !number_in(words.front()).empty()) words.erase(words.begin());
    const auto is_figure = [](const std::string& word) {
      return !number_in(word.substr(word.starts_with('<') ? 1 : 0)).empty();
    };
    const auto is_mark = [](const std::string& word) { return word.find_first_not_of("*.<") == std::string::npos; };
    const auto is_interval = [&](const std::string& word) {
      return (word.starts_with('(') || word.starts_with('[')) &&
             is_figure(word.substr(1, word.find_first_of(" ,)") - 1));
    };
    Strings figures;
    for (; words.size() > 1 && (is_figure(words.back()) || is_mark(words.back()) || is_interval(words.back()));
         words.pop_back()) {
      if (is_figure(words.back())) figures.insert(figures.begin(), words.back());
    }
    if (!figures.empty()) columns = std::min(columns, figures.size());
    words = {join(words, " ")};
    append(words, figures);
  }
  return collect(rows, [&](const Strings& words) {
    if (words.size() == 1) return Row{words.front()};
    return Row{join(std::span(words).first(words.size() - columns), " "),
               number_in(words[words.size() - columns + std::min(heading.counts, columns - 1)])};
  });
}

std::string summand(const Row& row, const std::string& term, Scale scale, bool is_first) {
  const bool is_negative = row.value.starts_with('-');
  const std::string size =
      scale == Scale::ratio ? concat("ln(", row.value, ")") : row.value.substr(is_negative ? 1 : 0);
  const std::string sign = is_first ? concat(is_negative ? "-" : "") : concat(is_negative ? "\n- " : "\n+ ");
  return concat(sign, size, is_intercept(row.term) ? "" : concat(" * ", term));
}

void choose_link(const std::string& preamble, bool has_intercept, PastedFormula& pasted) {
  pasted.formula.predict = "lp";
  if (!has_intercept) {
    pasted.notes.emplace_back(
        "There is no intercept, so the sum only ranks patients. For risks, add the paper's intercept and predict "
        "logistic(lp), or use its baseline survival, as in 1 - 0.9^exp(lp - 4.2), where 4.2 is lp for the patient "
        "whose survival that is. R gives it for the mean patient.");
  } else if (preamble.contains("P>|t|") || (preamble.contains("Pr(>|t|)") && !preamble.contains("binomial"))) {
    pasted.notes.emplace_back("It is taken as a linear model, which predicts a measurement.");
  } else {
    pasted.formula.predict = "logistic(lp)";
    pasted.notes.emplace_back(
        "It is taken as a logistic model. If the paper's is another kind, change the prediction.");
  }
}

}  // namespace

PastedFormula formula_from_coefficients(std::string_view pasted, const Table* cohort) {
  if (pasted.size() > limits::kFormulaCharacters)
    refuse({Cause::past_limit}, "The table has more than ", limits::kFormulaCharacters,
           " characters, which is the limit.");
  // Splitting trims each line, which would take a first cell that is empty with it.
  Strings lines = split(replaced(concat("\n", replaced(pasted, "\u00a0", " ")), "\n\t", "\n\"\"\t"), '\n');
  std::erase(lines, "");
  const char separator = separator_of(lines);
  const Heading heading = find_heading(lines, separator);
  const Strings body = body_of(lines, heading);
  const std::vector<Row> rows =
      separator == ' '
          ? rows_among_spaces(body, heading)
          : collect(body, [&](const std::string& line) { return row_of_cells(cells_of(line, separator), heading); });
  PastedFormula result;
  std::string sum;
  bool has_intercept = false;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].value.empty() || rows[i].term.empty()) {
      result.notes.push_back(
          concat("This line was left out, having no term with a coefficient: ", in_quotes(body[i]), "."));
      continue;
    }
    has_intercept = has_intercept || is_intercept(rows[i].term);
    const std::string term = expression_of_term(rows[i].term, cohort);
    sum += summand(rows[i], term, heading.scale, sum.empty());
    if (const std::string doubt = doubt_about(rows[i].term, term, cohort); !doubt.empty())
      result.notes.push_back(doubt);
  }
  if (sum.empty())
    refuse({Cause::invalid_document},
           "No line has a term followed by its coefficient. Paste one term to a line, as in: age 0.035");
  result.formula.define.add("lp", sum);
  if (heading.scale == Scale::ratio)
    result.notes.emplace_back(
        "The numbers are headed as ratios, so their logarithms are taken. Rounded ratios give only rough risks.");
  choose_link(join(std::span(lines).first(heading.lines), " "), has_intercept, result);
  return result;
}

}  // namespace wardcheck
