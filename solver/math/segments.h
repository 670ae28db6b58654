#ifndef SINEW_SOLVER_MATH_SEGMENTS_H_
#define SINEW_SOLVER_MATH_SEGMENTS_H_

#include "solver/math/rotation.h"

namespace sinew {

// Keeps divisions by a squared length finite for spheres and parallel segments.
inline constexpr float kTinySquare = 1e-12F;

inline Capsule Placed(const Transform& a_from_b, const Capsule& capsule, float scale = 1) {
  return {a_from_b * (capsule.start * scale), a_from_b * (capsule.end * scale),
          capsule.radius * scale};
}

inline Vec3 NearestOnAxis(const Capsule& capsule, const Vec3& point) {
  const Vec3 axis = capsule.end - capsule.start;
  const float share = glm::dot(point - capsule.start, axis) / (glm::dot(axis, axis) + kTinySquare);
  return capsule.start + axis * Clamp(share, 0, 1);
}

// Where the axes of two capsules come nearest.
struct NearestPoints {
  NearestPoints(const Capsule& first, const Capsule& second) {
    const Vec3 u = first.end - first.start;
    const Vec3 v = second.end - second.start;
    const Vec3 w = first.start - second.start;
    const float uu = glm::dot(u, u) + kTinySquare;
    const float vv = glm::dot(v, v) + kTinySquare;
    const float uv = glm::dot(u, v);
    const float uw = glm::dot(u, w);
    const float vw = glm::dot(v, w);
    const float of_lines = (uv * vw - uw * vv) / std::max(uu * vv - uv * uv, Square(kTinySquare));
    const float on_second = Clamp((uv * Clamp(of_lines, 0, 1) + vw) / vv, 0, 1);
    share = Clamp((uv * on_second - uw) / uu, 0, 1);
    apart = w + u * share - v * on_second;
  }

  float share = 0;  // Of the way along the first.
  Vec3 apart{0};    // From the second to the first.
};

// Negative where they overlap.
inline float Gap(const Capsule& a, const Capsule& b) {
  return Length(NearestPoints(a, b).apart) - a.radius - b.radius;
}

}  // namespace sinew

#endif  // SINEW_SOLVER_MATH_SEGMENTS_H_
