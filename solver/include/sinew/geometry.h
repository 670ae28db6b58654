#ifndef SINEW_GEOMETRY_H_
#define SINEW_GEOMETRY_H_

// Metres, radians, right-handed, +Y up, +X right, -Z forward: OpenXR's frame.

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

namespace sinew {

using Vec3 = glm::vec3;
using Quat = glm::quat;  // Its constructor takes w first.

inline constexpr Quat kNoRotation{1, 0, 0, 0};

// A rigid transform. One named `a_from_b` takes points of frame b into frame a.
struct Transform {
  Vec3 position{0};
  Quat orientation = kNoRotation;
};

inline Vec3 operator*(const Transform& a_from_b, const Vec3& point) {
  return a_from_b.position + a_from_b.orientation * point;
}

inline Transform operator*(const Transform& a_from_b, const Transform& b_from_c) {
  return {a_from_b * b_from_c.position, a_from_b.orientation * b_from_c.orientation};
}

inline Transform Inverse(const Transform& a_from_b) {
  const Quat back = glm::conjugate(a_from_b.orientation);
  return {-(back * a_from_b.position), back};
}

// The points within `radius` of a segment. With equal ends it is a sphere.
struct Capsule {
  Vec3 start{0};
  Vec3 end{0};
  float radius = 0;
};

}  // namespace sinew

#endif  // SINEW_GEOMETRY_H_
