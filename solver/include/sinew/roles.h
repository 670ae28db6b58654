#ifndef SINEW_ROLES_H_
#define SINEW_ROLES_H_

// The humanoid_v1 standard: five roles that mean the same on every rig and on both sides. With all
// of them at 0 a figure stands upright, with its arms down and its palms to its thighs.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "sinew/bone.h"
#include "sinew/geometry.h"

namespace sinew {

// In the order in which they compose: a bone is twisted first and turned last.
enum class Role : std::uint8_t {
  kTurn,     // Yaws about the vertical: outward, or to the left on the midline.
  kSide,     // Lifts a limb outward, or leans the trunk to the left.
  kForward,  // Swings ahead.
  kBend,     // Flexes: hands go forward, feet go back, fingers curl, the trunk bows.
  kTwist,    // Rolls lengthwise: outward, or to the left on the midline.
};
inline constexpr std::array<Role, 5> kRoles = {Role::kTurn, Role::kSide, Role::kForward,
                                               Role::kBend, Role::kTwist};

// Such as "side".
std::string_view RoleName(Role role);
std::optional<Role> RoleFromName(std::string_view name);

// One value for each role.
template <typename T>
struct PerRole {
  constexpr T& operator[](Role role) { return values[static_cast<std::size_t>(role)]; }
  constexpr const T& operator[](Role role) const { return values[static_cast<std::size_t>(role)]; }

  std::array<T, kRoles.size()> values{};
};

// What one role means for one bone of one rig.
struct RoleAxis {
  Vec3 axis{0};    // A unit vector in the bone's local frame.
  float rest = 0;  // Radians about it from the bind pose to neutral.
};

struct RoleAxisOverride {
  std::optional<Vec3> axis;  // Of any length but 0.
  std::optional<float> rest;
};

using AxisMap = PerBone<PerRole<RoleAxis>>;
using RoleAngles = PerBone<PerRole<float>>;  // Radians.

}  // namespace sinew

#endif  // SINEW_ROLES_H_
