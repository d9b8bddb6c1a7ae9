// Highway includes this file once for each instruction set, so the guard toggles.

#if defined(THRONG_AGENTLIB_FIELD_OF_VIEW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef THRONG_AGENTLIB_FIELD_OF_VIEW_INL_H
#undef THRONG_AGENTLIB_FIELD_OF_VIEW_INL_H
#else
#define THRONG_AGENTLIB_FIELD_OF_VIEW_INL_H
#endif

#include "agentlib/motion/simd_geometry-inl.h"

HWY_BEFORE_NAMESPACE();
namespace throng::agentlib::HWY_NAMESPACE {

/// For each lane, the ellipse outside which no neighbour affects the walker. It covers about a
/// third of the neighbour range, since distant neighbours matter only if they are ahead.
class FieldOfView {
 public:
  /// `axis` is a unit direction.
  HWY_INLINE FieldOfView(const Vectors& position, const Vectors& axis) {
    // Far from the origin, `may_contain` is out by a few millimetres.
    constexpr float margin = 1.02F;
    const Vectors centre = position + axis * splat(centre_ahead);
    along_ = axis * splat(1 / (half_length * margin));
    across_ = right_of(axis) * splat(1 / (half_width * margin));
    origin_ = {Neg(dot(along_, centre)), Neg(dot(across_, centre))};
  }

  /// For an offset from the walker: 1 at the centre of the ellipse, and negative outside it.
  static HWY_INLINE Floats weight_at(Floats along, Floats across) {
    const Floats a = (along - splat(centre_ahead)) * splat(1 / half_length);
    const Floats b = across * splat(1 / half_width);
    return splat(1) - a * a - b * b;
  }

  /// True for every point with a positive weight. Its rounding may differ between processors.
  HWY_INLINE Mask may_contain(Floats x, Floats y) const {
    const Floats a = MulAdd(along_.x, x, MulAdd(along_.y, y, origin_.x));
    const Floats b = MulAdd(across_.x, x, MulAdd(across_.y, y, origin_.y));
    return Lt(MulAdd(a, a, b * b), splat(1));
  }

 private:
  static constexpr float centre_ahead = 0.54F;
  static constexpr float half_length = 1.44F;
  static constexpr float half_width = 1;
  static_assert(centre_ahead + half_length < model::neighbour_range);

  /// The affine map from the ellipse to the unit circle.
  Vectors along_, across_, origin_;
};

}  // namespace throng::agentlib::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
