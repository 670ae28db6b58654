#ifndef SINEW_SOLVER_MATH_ROTATION_H_
#define SINEW_SOLVER_MATH_ROTATION_H_

// Rotations without trigonometry wherever a square root will do.

#include <cmath>

#include "sinew/geometry.h"
#include "solver/math/scalar.h"

namespace sinew {

inline constexpr Vec3 kUp{0, 1, 0};

inline float Length(const Vec3& v) { return std::sqrt(glm::dot(v, v)); }
inline Vec3 Level(const Vec3& v) { return {v.x, 0, v.z}; }
inline Vec3 Lerp(const Vec3& from, const Vec3& to, float t) { return from + (to - from) * t; }
inline Vec3 Perpendicular(const Vec3& v, const Vec3& unit) { return v - unit * glm::dot(v, unit); }

inline Vec3 UnitOr(const Vec3& v, const Vec3& fallback) {
  const float length2 = glm::dot(v, v);
  return length2 > 1e-12F ? v * (1 / std::sqrt(length2)) : fallback;
}

inline Vec3 NoLongerThan(const Vec3& v, float limit) {
  const float length2 = glm::dot(v, v);
  return length2 > limit * limit ? v * (limit / std::sqrt(length2)) : v;
}

inline bool IsFinite(const Vec3& v) { return std::isfinite(v.x + v.y + v.z); }
inline bool IsFinite(const Quat& q) { return std::isfinite(q.x + q.y + q.z + q.w); }

inline Quat Unit(const Quat& q) { return q * (1 / std::sqrt(glm::dot(q, q))); }

// Where a rotation takes +X, +Y and +Z.
inline Vec3 AxisX(const Quat& q) {
  return {1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.w * q.z),
          2 * (q.x * q.z - q.w * q.y)};
}
inline Vec3 AxisY(const Quat& q) {
  return {2 * (q.x * q.y - q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z),
          2 * (q.y * q.z + q.w * q.x)};
}
inline Vec3 AxisZ(const Quat& q) {
  return {2 * (q.x * q.z + q.w * q.y), 2 * (q.y * q.z - q.w * q.x),
          1 - 2 * (q.x * q.x + q.y * q.y)};
}

inline Quat AboutX(float angle) { return {std::cos(angle / 2), std::sin(angle / 2), 0, 0}; }
inline Quat AboutY(float angle) { return {std::cos(angle / 2), 0, std::sin(angle / 2), 0}; }

// The shorter way from one rotation to another, at nearly even speed.
inline Quat Nlerp(const Quat& from, const Quat& to, float t) {
  return Unit(from * (1 - t) + to * std::copysign(t, glm::dot(from, to)));
}

// The rotation by a rotation vector; within 1% of its angle up to 60 degrees.
inline Quat SmallTurn(const Vec3& v) {
  return Unit(Quat(1, v * (0.5F + glm::dot(v, v) * (1.0F / 24))));
}

// The least rotation between two unit vectors; a half turn about some axis if they are opposed.
inline Quat Swing(const Vec3& from, const Vec3& to) {
  const float w = 1 + glm::dot(from, to);
  if (w > 1e-6F) return Unit(Quat(w, glm::cross(from, to)));
  return {0, UnitOr(glm::cross(from, kUp), {1, 0, 0})};
}

// The rotation that takes +X, +Y and +Z to three orthonormal axes.
inline Quat FromAxes(const Vec3& x, const Vec3& y, const Vec3& z) {
  if (z.z < 0) {
    return Unit(x.x > y.y ? Quat(y.z - z.y, 1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z)
                          : Quat(z.x - x.z, x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y));
  }
  return Unit(x.x < -y.y ? Quat(x.y - y.x, z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z)
                         : Quat(1 + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x));
}

// The level direction in which a head or a foot faces. Its sideways axis counts double, so it
// holds when looking straight down or back between the legs. Upright, it has unit length.
inline Vec3 Facing(const Quat& turn) {
  return (glm::cross(kUp, AxisX(turn)) * 2.0F - Level(AxisZ(turn))) * (1.0F / 3);
}

// The turn about +Y that takes -Z to a level direction of any length.
inline Quat YawToward(const Vec3& facing) {
  const float length = std::sqrt(facing.x * facing.x + facing.z * facing.z);
  if (length < 1e-9F) return kNoRotation;
  return Unit(facing.z < 0 ? Quat(length - facing.z, 0, -facing.x, 0)
                           : Quat(-facing.x, 0, length + facing.z, 0));
}

inline Quat YawOf(const Quat& turn) { return YawToward(Facing(turn)); }

// The angle about +Y from one level direction to another.
inline float YawBetween(const Vec3& from, const Vec3& to) {
  return Atan2(from.z * to.x - from.x * to.z, from.x * to.x + from.z * to.z);
}

// `turn`, but at most the angle whose half has the sine `max_half_sine`.
inline Quat LimitTurn(const Quat& turn, float max_half_sine) {
  const Vec3 axis{turn.x, turn.y, turn.z};
  const float half_sine2 = glm::dot(axis, axis);
  if (half_sine2 <= Square(max_half_sine)) return turn;
  return {std::copysign(std::sqrt(1 - Square(max_half_sine)), turn.w),
          axis * (max_half_sine / std::sqrt(half_sine2))};
}

inline Transform Blend(const Transform& from, const Transform& to, float t) {
  return {Lerp(from.position, to.position, t), Nlerp(from.orientation, to.orientation, t)};
}

// A change of the space in which remembered places are held: it moves them with the body, so that
// a recentre or a new scale is not taken for motion.
struct Carry {
  Vec3 Point(const Vec3& point) const { return rigid * (point * scale); }
  Vec3 Direction(const Vec3& direction) const { return rigid.orientation * direction; }
  Quat Turn(const Quat& turn) const { return Unit(rigid.orientation * turn); }
  Transform Pose(const Transform& pose) const {
    return {Point(pose.position), Turn(pose.orientation)};
  }

  Transform rigid;  // A yaw and a shift.
  float scale = 1;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_MATH_ROTATION_H_
