#ifndef SINEW_SOLVER_RIG_SHAPE_SKIN_H_
#define SINEW_SOLVER_RIG_SHAPE_SKIN_H_

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "sinew/model.h"
#include "solver/rig/shape/surface.h"

namespace sinew {

// Fewer points than this say nothing of a part's shape.
inline constexpr std::size_t kFewestSkinPoints = 12;

// Points spread evenly over a model's skin in the T-pose, by the bone that moves each most. Even,
// so that a detailed face or buckle weighs no more than its area. Attachments are left out.
class Skin {
 public:
  Skin(const Model& model, const Surface& surface);

  std::vector<Vec3> Of(std::initializer_list<Bone> bones) const;
  std::vector<Vec3> OfFinger(Side side, Finger finger) const;

 private:
  PerBone<std::vector<Vec3>> points_{};
};

// The value below which `share` of `measure(point)` lie. There must be a point.
template <typename Measure>
float Percentile(const std::vector<Vec3>& points, float share, const Measure& measure) {
  std::vector<float> values;
  values.reserve(points.size());
  for (const Vec3& point : points) values.push_back(measure(point));
  const auto at = values.begin() + static_cast<int>(share * static_cast<float>(values.size() - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_SHAPE_SKIN_H_
