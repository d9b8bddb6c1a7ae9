// x^y = exp(y ln x), with about 70 bits of precision in between. Both functions reduce their
// argument with a table, so that only the first term of each series needs more than a double.
#include "agentlib/script/power.h"

#include <array>
#include <cmath>
#include <limits>

namespace throng::script {
namespace {

/// The unevaluated sum of two doubles (Dekker, 1971).
struct DoubleDouble {
  double high = 0;
  double low = 0;
};

DoubleDouble exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

DoubleDouble exact_product(double a, double b) {
  const auto split = [](double whole) {
    const double scaled = whole * (0x1p27 + 1);
    const double high = scaled - (scaled - whole);
    return DoubleDouble{high, whole - high};
  };
  const DoubleDouble x = split(a);
  const DoubleDouble y = split(b);
  const double product = a * b;
  return {product, x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + a.low + b.low);
}

DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble product = exact_product(a.high, b.high);
  return exact_sum(product.high, product.low + a.high * b.low + a.low * b.high);
}

DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
  const double first = a.high / b.high;
  return exact_sum(first, (a + b * DoubleDouble{-first}).high / b.high);
}

constexpr int table_steps = 128;

struct PowerTables {
  PowerTables() {
    for (int index = 0; index <= table_steps; ++index) {
      logarithms.at(index) = log_by_series(0.5 + static_cast<double>(index) / table_steps);
      powers_of_two.at(index) =
          exp_by_series(log_of_two * DoubleDouble{static_cast<double>(index) / table_steps});
    }
  }

  static DoubleDouble log_by_series(double x) {
    const DoubleDouble ratio = DoubleDouble{x - 1} / DoubleDouble{x + 1};
    DoubleDouble sum;
    for (int odd = 71; odd > 0; odd -= 2) {
      sum = sum * ratio * ratio + DoubleDouble{2} / DoubleDouble{static_cast<double>(odd)};
    }
    return sum * ratio;
  }

  static DoubleDouble exp_by_series(DoubleDouble x) {
    DoubleDouble sum{1};
    for (int term = 30; term > 0; --term) {
      sum = DoubleDouble{1} + sum * x / DoubleDouble{static_cast<double>(term)};
    }
    return sum;
  }

  DoubleDouble log_of_two = log_by_series(2);
  /// Of the numbers from 0.5 to 1.5.
  std::array<DoubleDouble, table_steps + 1> logarithms;
  /// For the exponents from 0 to 1.
  std::array<DoubleDouble, table_steps + 1> powers_of_two;
};

DoubleDouble logarithm(double x, const PowerTables& tables) {
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < 0.75) {
    mantissa *= 2;
    --exponent;
  }
  const double index = std::round((mantissa - 0.5) * table_steps);
  const double tabulated = 0.5 + index / table_steps;
  const DoubleDouble ratio = DoubleDouble{mantissa - tabulated} / exact_sum(mantissa, tabulated);
  const double square = ratio.high * ratio.high;
  const double tail = ratio.high * square * (2.0 / 3 + square * (2.0 / 5 + square * (2.0 / 7)));
  return tables.log_of_two * DoubleDouble{static_cast<double>(exponent)} +
         tables.logarithms.at(static_cast<std::size_t>(index)) +
         exact_sum(2 * ratio.high, 2 * ratio.low + tail);
}

double exponential(DoubleDouble x, const PowerTables& tables) {
  const double twos = std::round(x.high / tables.log_of_two.high * table_steps) / table_steps;
  const DoubleDouble rest = x + tables.log_of_two * DoubleDouble{-twos};
  const double r = rest.high;
  const double tail = r * r * (0.5 + r * (1.0 / 6 + r * (1.0 / 24 + r * (1.0 / 120 + r / 720))));
  const double whole = std::floor(twos);
  const DoubleDouble result =
      tables.powers_of_two.at(static_cast<std::size_t>((twos - whole) * table_steps)) *
      (DoubleDouble{1} + rest + DoubleDouble{tail});
  return std::ldexp(result.high, static_cast<int>(whole));
}

/// Neither argument is NaN, the base is not negative, and the exponent is not zero.
double power_of_magnitude(double base, double exponent) {
  constexpr double infinite = std::numeric_limits<double>::infinity();
  constexpr double beyond_any_double = 800;
  if (base == 1) return 1;
  const double extreme = (base > 1) == (exponent > 0) ? infinite : 0;
  if (base == 0 || base == infinite) return extreme;
  if (exponent == 0.5) return std::sqrt(base);
  static const PowerTables tables;
  const DoubleDouble log_of_base = logarithm(base, tables);
  if (std::abs(log_of_base.high * exponent) > beyond_any_double) return extreme;
  return exponential(log_of_base * DoubleDouble{exponent}, tables);
}

}  // namespace

double power(double base, double exponent) {
  constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
  if (exponent == 2) return base * base;
  if (exponent == 0 || base == 1) return 1;
  if (std::isnan(base) || std::isnan(exponent)) return not_a_number;
  const bool is_whole = std::floor(exponent) == exponent;
  if (base < 0 && std::isfinite(base) && !is_whole) return not_a_number;
  const double magnitude = power_of_magnitude(std::abs(base), exponent);
  const bool is_odd = is_whole && std::floor(exponent / 2) != exponent / 2;
  return is_odd ? std::copysign(magnitude, base) : magnitude;
}

}  // namespace throng::script
