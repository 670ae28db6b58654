#include "solver/rig/shape/skin.h"

#include "solver/math/rotation.h"

namespace sinew {
namespace {

constexpr double kSkinSamples = 50000;

bool IsOnBody(const SurfacePoint& point) {
  return point.bone && !point.is_attachment && IsFinite(point.position);
}

// The nth point of the R2 sequence, folded into a triangle, as its corners' weights.
Vec3 CornerWeights(int n) {
  const auto u = static_cast<float>(std::fmod(0.7548776662 * n, 1.0));
  const auto v = static_cast<float>(std::fmod(0.5698402910 * n, 1.0));
  return u + v > 1 ? Vec3(u + v - 1, 1 - u, 1 - v) : Vec3(1 - u - v, u, v);
}

}  // namespace

Skin::Skin(const Model& model, const Surface& surface) {
  const std::vector<SurfacePoint>& points = surface.points;
  const auto area_of = [&](const std::array<std::uint32_t, 3>& corners) {
    const auto [a, b, c] = corners;
    if (!IsOnBody(points[a]) || !IsOnBody(points[b]) || !IsOnBody(points[c])) return 0.0;
    const float area = Length(glm::cross(points[b].position - points[a].position,
                                         points[c].position - points[a].position));
    return std::isfinite(area) ? static_cast<double>(area) : 0.0;
  };
  double total = 0;
  for (const auto& corners : model.triangles) total += area_of(corners);
  if (total == 0) {
    for (const SurfacePoint& point : points) {
      if (IsOnBody(point)) points_[*point.bone].push_back(point.position);
    }
    return;
  }
  double due = 0;
  int taken = 0;
  for (const auto& corners : model.triangles) {
    due += area_of(corners) * kSkinSamples / total;
    for (; taken + 0.5 < due; ++taken) {
      const Vec3 weights = CornerWeights(taken);
      Vec3 position(0);
      int nearest = 0;
      for (int i = 0; i < 3; ++i) {
        position += points[corners[i]].position * weights[i];
        if (weights[i] > weights[nearest]) nearest = i;
      }
      points_[points[corners[nearest]].bone.value_or(Bone::kHips)].push_back(position);
    }
  }
}

std::vector<Vec3> Skin::Of(std::initializer_list<Bone> bones) const {
  std::vector<Vec3> all;
  for (const Bone bone : bones) all.insert(all.end(), points_[bone].begin(), points_[bone].end());
  return all;
}

std::vector<Vec3> Skin::OfFinger(Side side, Finger finger) const {
  return Of(
      {FingerBone(side, finger, 0), FingerBone(side, finger, 1), FingerBone(side, finger, 2)});
}

}  // namespace sinew
