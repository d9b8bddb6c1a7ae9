#pragma once

namespace throng::script {

/// Like C's `pow`, but gives the same bits on every system, because it uses only operations that
/// IEEE 754 defines exactly. The error is just over half a unit in the last place at most, so a
/// result that a double can hold is exact.
double power(double base, double exponent);

}  // namespace throng::script
