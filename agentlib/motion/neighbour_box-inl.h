// Highway includes this file once for each instruction set, so the guard toggles.

#if defined(THRONG_AGENTLIB_NEIGHBOUR_BOX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef THRONG_AGENTLIB_NEIGHBOUR_BOX_INL_H
#undef THRONG_AGENTLIB_NEIGHBOUR_BOX_INL_H
#else
#define THRONG_AGENTLIB_NEIGHBOUR_BOX_INL_H
#endif

#include "agentlib/core/physique.h"
#include "agentlib/motion/simd_geometry-inl.h"
#include "agentlib/motion/step_constants.h"

HWY_BEFORE_NAMESPACE();
namespace throng::agentlib::HWY_NAMESPACE {

/// For each lane, a rectangle outside which no neighbour affects the walker. It covers well under
/// half of the neighbour range, since distant neighbours matter only if they are ahead. It only has
/// to be large enough, so its rounding may differ between processors.
class NeighbourBox {
 public:
  /// `course` and `facing` are unit directions, or zero.
  HWY_INLINE NeighbourBox(const Vectors& position, const Vectors& course, const Vectors& facing,
                          Floats extra_radius) {
    using namespace model;
    constexpr float rounding = 0.03F;
    // For a walker who is turning around or has no course, the box covers the whole range.
    const Mask is_aligned = Gt(dot(course, facing), splat(0.5F));
    const Vectors axis{IfThenElse(is_aligned, course.x, splat(1)),
                       IfThenElseZero(is_aligned, course.y)};
    const Floats extra_radii = extra_radius + splat(max_extra_radius + rounding);
    const Floats near = extra_radii + splat(repulsion_range);
    const Floats far = splat(neighbour_range + rounding);
    const Floats in_the_way =
        extra_radii + splat(path_half_width) + Abs(cross(axis, facing)) * splat(neighbour_range);
    const Floats aside = IfThenElse(
        is_aligned, Max(Max(near, in_the_way), splat(sidestep_width + side_bias + rounding)), far);
    const Floats half_length = (far + IfThenElse(is_aligned, near, far)) * splat(0.5F);
    const Vectors centre = position + axis * (far - half_length);
    along_ = axis * (splat(1) / half_length);
    across_ = right_of(axis) * (splat(1) / aside);
    origin_ = {Neg(dot(along_, centre)), Neg(dot(across_, centre))};
  }

  HWY_INLINE Mask contains(Floats x, Floats y) const {
    const Floats along = MulAdd(along_.x, x, MulAdd(along_.y, y, origin_.x));
    const Floats across = MulAdd(across_.x, x, MulAdd(across_.y, y, origin_.y));
    return Lt(Max(Abs(along), Abs(across)), splat(1));
  }

 private:
  /// The affine map from the rectangle to the square from -1 to 1.
  Vectors along_, across_, origin_;
};

}  // namespace throng::agentlib::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
