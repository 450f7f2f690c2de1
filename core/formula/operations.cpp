#include "formula/operations.h"

#include "metrics/logistic.h"
#include "metrics/spline.h"

namespace wardcheck {
namespace {

using Operands = std::span<const double* const>;

double if_finite(double value) { return std::isinf(value) ? kMissing : value; }

template <typename Function>
void of_one(Operands parts, std::span<double> result, Function function) {
  std::ranges::transform(std::span(parts[0], result.size()), result.begin(), function);
}

// With more than two parts, it goes on from the result so far.
template <typename Function>
void of_two(Operands parts, std::span<double> result, Function function) {
  const double* left = parts[0];
  for (const double* const right : parts.subspan(1)) {
    for (size_t i = 0; i < result.size(); ++i) result[i] = function(left[i], right[i]);
    left = result.data();
  }
}

// For a function that would not pass a missing value on by itself.
template <typename Function>
void of_two_known(Operands parts, std::span<double> result, Function function) {
  of_two(parts, result, [=](double a, double b) {
    return std::isnan(a) || std::isnan(b) ? kMissing : static_cast<double>(function(a, b));
  });
}

// Papers mostly square and cube, for which multiplying is far quicker.
double raised(double base, double exponent) {
  if (exponent == 2) return base * base;
  if (exponent == 3) return base * base * base;
  return base == 0 && exponent < 0 ? kMissing : std::pow(base, exponent);
}

template <size_t Terms>
void add_so_many(Operands parts, std::span<const double> factors, std::span<double> result) {
  std::array<const double*, Terms + 1> columns{};
  std::array<double, Terms> own{};
  std::ranges::copy(parts, columns.begin());
  std::ranges::copy(factors, own.begin());
  for (size_t i = 0; i < result.size(); ++i) {
    double sum = columns.front()[i];
    for (size_t term = 0; term < Terms; ++term) sum += own[term] * columns[term + 1][i];
    result[i] = sum;
  }
}

void choose_branch(Operands parts, std::span<double> result) {
  for (size_t i = 0; i < result.size(); ++i)
    result[i] = std::isnan(parts[0][i]) ? kMissing : parts[parts[0][i] != 0 ? 1 : 2][i];
}

void look_up_band(Operands parts, std::span<double> result) {
  std::ranges::copy(std::span(parts[1], result.size()), result.begin());
  for (size_t cut = 2; cut < parts.size(); cut += 2) {
    for (size_t i = 0; i < result.size(); ++i) result[i] = parts[0][i] >= parts[cut][i] ? parts[cut + 1][i] : result[i];
  }
  for (const double* const part : parts) {
    for (size_t i = 0; i < result.size(); ++i) result[i] = std::isnan(part[i]) ? kMissing : result[i];
  }
}

void bend(Operands parts, std::span<double> result) {
  const Doubles knots = collect(parts.subspan(2), [](const double* knot) { return *knot; });
  const size_t term = whole(*parts[1]) - 1;
  of_one(parts, result, SplineTerm(term, knots));
}

// Halves go away from 0, as on paper. The nudge puts 1.005, which is stored a hair low, where it is written.
double rounded_to(double value, double decimals) {
  const double scale = std::pow(10, std::trunc(decimals));
  return std::round(value * scale * (1 + 0x1p-51)) / scale;
}

}  // namespace

void operate(Op op, Operands parts, std::span<double> result) {
  const auto one = [&](auto function) { of_one(parts, result, function); };
  const auto two = [&](auto function) { of_two(parts, result, function); };
  const auto two_known = [&](auto function) { of_two_known(parts, result, function); };
  switch (op) {
    case Op::constant:
    case Op::input:
      throw std::logic_error("only an operation can be worked out");
    case Op::negate:
      return one(std::negate{});
    case Op::add:
      return two(std::plus{});
    case Op::subtract:
      return two(std::minus{});
    case Op::multiply:
      return two(std::multiplies{});
    case Op::divide:
      return two([](double a, double b) { return ratio(a, b); });
    case Op::power:
      return two_known([](double a, double b) { return raised(a, b); });
    case Op::equal:
      return two_known(std::equal_to{});
    case Op::unequal:
      return two_known(std::not_equal_to{});
    case Op::less:
      return two_known(std::less{});
    case Op::at_most:
      return two_known(std::less_equal{});
    case Op::greater:
      return two_known(std::greater{});
    case Op::at_least:
      return two_known(std::greater_equal{});
    case Op::both:
      return two_known([](double a, double b) { return a != 0 && b != 0; });
    case Op::either:
      return two_known([](double a, double b) { return a != 0 || b != 0; });
    case Op::deny:
      return one([](double x) { return std::isnan(x) ? kMissing : static_cast<double>(x == 0); });
    case Op::choose:
      return choose_branch(parts, result);
    case Op::is_missing:
      return one([](double x) { return static_cast<double>(std::isnan(x)); });
    case Op::least:
      return two_known([](double a, double b) { return std::min(a, b); });
    case Op::most:
      return two_known([](double a, double b) { return std::max(a, b); });
    case Op::abs:
      return one([](double x) { return std::abs(x); });
    case Op::sqrt:
      return one([](double x) { return std::sqrt(x); });
    case Op::exp:
      return one([](double x) { return std::exp(x); });
    case Op::ln:
      return one([](double x) { return if_finite(std::log(x)); });
    case Op::log10:
      return one([](double x) { return if_finite(std::log10(x)); });
    case Op::log2:
      return one([](double x) { return if_finite(std::log2(x)); });
    case Op::logistic:
      return one([](double x) { return expit(x); });
    case Op::logit:
      return one([](double x) { return if_finite(logit(x)); });
    case Op::round:
      return parts.size() == 1 ? one([](double x) { return std::round(x); }) : two_known(rounded_to);
    case Op::bands:
      return look_up_band(parts, result);
    case Op::spline:
      return bend(parts, result);
  }
}

void add_multiples(Operands parts, std::span<const double> factors, std::span<double> result) {
  static constexpr std::array kByCount{add_so_many<1>, add_so_many<2>, add_so_many<3>, add_so_many<kMultiplesAtOnce>};
  kByCount.at(factors.size() - 1)(parts, factors, result);
}

}  // namespace wardcheck
