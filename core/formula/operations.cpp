#include "formula/operations.h"

#include "metrics/expit_of_pair.h"
#include "metrics/link.h"
#include "metrics/spline.h"

namespace wardcheck {
namespace {

using Operands = std::span<const double* const>;

double if_finite(double value) { return std::isinf(value) ? kMissing : value; }

template <auto Function>
void of_one(Operands parts, std::span<double> result) {
  std::ranges::transform(std::span(parts[0], result.size()), result.begin(), Function);
}

// With more than two parts, it goes on from the result so far.
template <auto Function>
void of_two(Operands parts, std::span<double> result) {
  const double* left = parts[0];
  for (const double* const right : parts.subspan(1)) {
    for (size_t i = 0; i < result.size(); ++i) result[i] = Function(left[i], right[i]);
    left = result.data();
  }
}

// For a function that would not pass a missing value on by itself.
template <auto Function>
double if_known(double a, double b) {
  return std::isnan(a) || std::isnan(b) ? kMissing : static_cast<double>(Function(a, b));
}

// Papers mostly square and cube, for which multiplying is far quicker.
double raised(double base, double exponent) {
  if (exponent == 2) return base * base;
  if (exponent == 3) return base * base * base;
  return base == 0 && exponent < 0 ? kMissing : std::pow(base, exponent);
}

// `work` is given a function that reads two rows of a part. An odd last row is taken twice, so that it is rounded as
// any other would be.
template <typename Work>
void fill_by_pairs(std::span<double> result, Work work) {
  size_t row = 0;
  for (; row + 2 <= result.size(); row += 2) {
    const Doubles2 pair = work([row](const double* part) { return load<Doubles2>(part + row); });
    std::memcpy(&result[row], &pair, sizeof pair);
  }
  if (row < result.size()) result[row] = work([row](const double* part) { return Doubles2{part[row], part[row]}; })[0];
}

void take_logistic(Operands parts, std::span<double> result) {
  fill_by_pairs(result, [part = parts[0]](auto values_in) { return expit_of_pair(values_in(part)); });
}

template <size_t Terms>
void add_so_many(Operands parts, std::span<const double> factors, std::span<double> result) {
  std::array<const double*, Terms + 1> columns{};
  std::array<double, Terms> own{};
  std::ranges::copy(parts, columns.begin());
  std::ranges::copy(factors, own.begin());
  fill_by_pairs(result, [&](auto values_in) {
    auto sum = values_in(columns.front());
    for (size_t term = 0; term < Terms; ++term) sum += own[term] * values_in(columns[term + 1]);
    return sum;
  });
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
  fill_by_pairs(
      result, [part = parts[0], spline = SplineTerm(term, knots)](auto values_in) { return spline(values_in(part)); });
}

// Halves go away from 0, as on paper. The nudge puts 1.005, which is stored a hair low, where it is written.
double rounded_to(double value, double decimals) {
  const double scale = std::pow(10, std::trunc(decimals));
  return std::round(value * scale * (1 + 0x1p-51)) / scale;
}

using Operation = void (*)(Operands parts, std::span<double> result);

// A browser runs a function slowly until it has found time to optimise it, which is far sooner if each is small.
Operation operation_of(Op op, size_t part_count) {
  switch (op) {
    case Op::constant:
    case Op::input:
      break;
    case Op::negate:
      return of_one<std::negate{}>;
    case Op::add:
      return of_two<std::plus{}>;
    case Op::subtract:
      return of_two<std::minus{}>;
    case Op::multiply:
      return of_two<std::multiplies{}>;
    case Op::divide:
      return of_two<[](double a, double b) { return ratio(a, b); }>;
    case Op::power:
      return of_two<if_known<raised>>;
    case Op::equal:
      return of_two<if_known<std::equal_to{}>>;
    case Op::unequal:
      return of_two<if_known<std::not_equal_to{}>>;
    case Op::less:
      return of_two<if_known<std::less{}>>;
    case Op::at_most:
      return of_two<if_known<std::less_equal{}>>;
    case Op::greater:
      return of_two<if_known<std::greater{}>>;
    case Op::at_least:
      return of_two<if_known<std::greater_equal{}>>;
    case Op::both:
      return of_two<if_known<[](double a, double b) { return a != 0 && b != 0; }>>;
    case Op::either:
      return of_two<if_known<[](double a, double b) { return a != 0 || b != 0; }>>;
    case Op::deny:
      return of_one<[](double x) { return std::isnan(x) ? kMissing : static_cast<double>(x == 0); }>;
    case Op::choose:
      return choose_branch;
    case Op::is_missing:
      return of_one<[](double x) { return static_cast<double>(std::isnan(x)); }>;
    case Op::least:
      return of_two<if_known<[](double a, double b) { return std::min(a, b); }>>;
    case Op::most:
      return of_two<if_known<[](double a, double b) { return std::max(a, b); }>>;
    case Op::abs:
      return of_one<[](double x) { return std::abs(x); }>;
    case Op::sqrt:
      return of_one<[](double x) { return std::sqrt(x); }>;
    case Op::exp:
      return of_one<[](double x) { return std::exp(x); }>;
    case Op::ln:
      return of_one<[](double x) { return if_finite(std::log(x)); }>;
    case Op::log10:
      return of_one<[](double x) { return if_finite(std::log10(x)); }>;
    case Op::log2:
      return of_one<[](double x) { return if_finite(std::log2(x)); }>;
    case Op::logistic:
      return take_logistic;
    case Op::logit:
      return of_one<[](double x) { return if_finite(logit(x)); }>;
    case Op::round:
      return part_count == 1 ? of_one<[](double x) { return std::round(x); }> : of_two<if_known<rounded_to>>;
    case Op::bands:
      return look_up_band;
    case Op::spline:
      return bend;
  }
  throw std::logic_error("only an operation can be worked out");
}

}  // namespace

void operate(Op op, Operands parts, std::span<double> result) { operation_of(op, parts.size())(parts, result); }

void add_multiples(Operands parts, std::span<const double> factors, std::span<double> result) {
  static constexpr auto kByCount = []<size_t... Count>(std::index_sequence<Count...>) {
    return std::array{add_so_many<Count + 1>...};
  }(std::make_index_sequence<kMultiplesAtOnce>{});
  kByCount.at(factors.size() - 1)(parts, factors, result);
}

}  // namespace wardcheck
