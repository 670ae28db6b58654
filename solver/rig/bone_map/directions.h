#ifndef SINEW_SOLVER_RIG_BONE_MAP_DIRECTIONS_H_
#define SINEW_SOLVER_RIG_BONE_MAP_DIRECTIONS_H_

// Vector helpers for measuring. They give a finite answer for any finite input.

#include <algorithm>
#include <cmath>

#include "sinew/bone.h"
#include "sinew/geometry.h"
#include "solver/math/rotation.h"

namespace sinew::measure {

// The character's own directions in the Humanoid's space.
inline constexpr Vec3 kRightward{1, 0, 0};
inline constexpr Vec3 kAhead{0, 0, -1};

constexpr Vec3 OutwardAxis(Side side) { return {side == kLeft ? -1 : 1, 0, 0}; }

inline float Angle(const Vec3& a, const Vec3& b) {
  const Vec3 unit_a = UnitOr(a, Vec3(0));
  const Vec3 unit_b = UnitOr(b, Vec3(0));
  return std::atan2(glm::length(glm::cross(unit_a, unit_b)), glm::dot(unit_a, unit_b));
}

// The turn about the axis that takes the part of `from` across it to that of `to`.
inline float AngleAbout(const Vec3& unit_axis, const Vec3& from, const Vec3& to) {
  return std::atan2(glm::dot(unit_axis, glm::cross(from, to)),
                    glm::dot(Perpendicular(from, unit_axis), to));
}

inline Vec3 AnyAcross(const Vec3& unit) {
  return glm::normalize(Perpendicular(std::abs(unit.z) < 0.9F ? kAhead : kUp, unit));
}

// The smallest rotation from one direction to another, or a part of it.
inline Quat Arc(const Vec3& from, const Vec3& to, float weight = 1) {
  const Vec3 start = UnitOr(from, kUp);
  const Vec3 normal = glm::cross(start, UnitOr(to, kUp));
  const Vec3 axis = glm::length(normal) > 1e-6F ? glm::normalize(normal) : AnyAcross(start);
  return glm::angleAxis(weight * Angle(from, to), axis);
}

inline float RotationAngle(const Quat& rotation) {
  return 2 *
         std::atan2(glm::length(Vec3(rotation.x, rotation.y, rotation.z)), std::abs(rotation.w));
}

// The signed coordinate axis nearest to `direction` if it is within the angle, else the direction.
inline Vec3 SnapToAxis(const Vec3& direction, float within) {
  const Vec3 size = glm::abs(direction);
  int largest = size.y >= size.x ? 1 : 0;
  if (size.z > size[largest]) largest = 2;
  Vec3 axis(0);
  axis[largest] = direction[largest] < 0 ? -1 : 1;
  return Angle(direction, axis) <= within ? axis : glm::normalize(direction);
}

// How far along the segment the point's foot lies: 0 at the start, 1 at the end.
inline float FractionAlong(const Vec3& start, const Vec3& end, const Vec3& point) {
  return glm::dot(point - start, end - start) /
         std::max(glm::dot(end - start, end - start), 1e-24F);
}

inline float DistanceToSegment(const Vec3& start, const Vec3& end, const Vec3& point) {
  const float along = std::clamp(FractionAlong(start, end, point), 0.0F, 1.0F);
  return glm::distance(point, glm::mix(start, end, along));
}

}  // namespace sinew::measure

#endif  // SINEW_SOLVER_RIG_BONE_MAP_DIRECTIONS_H_
