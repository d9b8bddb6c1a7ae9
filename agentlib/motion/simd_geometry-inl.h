// 2D geometry on Highway's SIMD vectors. Highway includes this file once for each instruction set,
// so the guard toggles. It uses only operations that IEEE 754 defines exactly.

#if defined(THRONG_AGENTLIB_SIMD_GEOMETRY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef THRONG_AGENTLIB_SIMD_GEOMETRY_INL_H
#undef THRONG_AGENTLIB_SIMD_GEOMETRY_INL_H
#else
#define THRONG_AGENTLIB_SIMD_GEOMETRY_INL_H
#endif

#include <hwy/highway.h>

#include "agentlib/motion/bodies.h"

HWY_BEFORE_NAMESPACE();
namespace throng::agentlib::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, BodyColumns::padding>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Mask = hn::Mask<FloatTag>;

/// A point or direction in each lane.
struct Vectors {
  Floats x;
  Floats y;
};

HWY_INLINE Slot lane_count() {
  return static_cast<Slot>(hn::Lanes(FloatTag()));
}
HWY_INLINE Floats splat(float value) {
  return hn::Set(FloatTag(), value);
}
HWY_INLINE bool none(Mask mask) {
  return hn::AllFalse(FloatTag(), mask);
}
HWY_INLINE Floats positive_part(Floats value) {
  return hn::Max(value, splat(0));
}
HWY_INLINE Floats to_floats(Ints value) {
  return hn::ConvertTo(FloatTag(), value);
}

/// A sum in fixed point, which therefore does not depend on the order of its terms. It has a
/// resolution of 2^-16, and room for thousands of terms of magnitude below 64.
class ExactSum {
 public:
  HWY_INLINE ExactSum() : units_(hn::Zero(IntTag())) {}

  HWY_INLINE void add(Floats term) {
    // Adding 1.5 × 2^7 rounds the term, and leaves its units in the low bits.
    const Floats shift = splat(0x1.8p7F);
    units_ = units_ + (hn::BitCast(IntTag(), term + shift) - hn::BitCast(IntTag(), shift));
  }
  HWY_INLINE Floats total() const { return to_floats(units_) * splat(0x1p-16F); }

 private:
  Ints units_;
};

HWY_INLINE Vectors operator+(const Vectors& a, const Vectors& b) {
  return {a.x + b.x, a.y + b.y};
}
HWY_INLINE Vectors operator-(const Vectors& a, const Vectors& b) {
  return {a.x - b.x, a.y - b.y};
}
HWY_INLINE Vectors operator*(const Vectors& a, Floats factor) {
  return {a.x * factor, a.y * factor};
}
HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
  return a.x * b.x + a.y * b.y;
}
HWY_INLINE Floats cross(const Vectors& a, const Vectors& b) {
  return a.x * b.y - a.y * b.x;
}
HWY_INLINE Floats length(const Vectors& a) {
  return hn::Sqrt(dot(a, a));
}
HWY_INLINE Vectors unit(const Vectors& a) {
  return a * (splat(1) / hn::Max(length(a), splat(1e-6F)));
}
HWY_INLINE Mask is_nonzero(const Vectors& a) {
  return hn::Gt(dot(a, a), splat(0));
}
HWY_INLINE Vectors right_of(const Vectors& a) {
  return {a.y, hn::Neg(a.x)};
}

template <class Column>
HWY_INLINE Floats load(const Column& column, Slot index) {
  return hn::LoadU(FloatTag(), column.data() + index);
}

template <class Column>
HWY_INLINE Vectors load(const Column& xs, const Column& ys, Slot index) {
  return {load(xs, index), load(ys, index)};
}

template <class Column>
HWY_INLINE void store(Floats value, Column& column, Slot index) {
  hn::StoreU(value, FloatTag(), column.data() + index);
}

template <class Column>
HWY_INLINE void store(const Vectors& value, Column& xs, Column& ys, Slot index) {
  store(value.x, xs, index);
  store(value.y, ys, index);
}

}  // namespace throng::agentlib::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
