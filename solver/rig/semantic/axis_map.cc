#include "solver/rig/semantic/axis_map.h"

#include <absl/strings/str_cat.h>

#include <string>

#include "solver/rig/bone_map/directions.h"

namespace sinew {
namespace {

// The roles of one bone in the neutral pose, in the character's axes.
struct NeutralRoles {
  PerRole<Vec3> axis;
  // Three roles at right angles, outermost first, which are enough for any rest offset.
  std::array<Role, 3> spanning;
};

Bone LeftTwin(Bone bone) {
  return static_cast<Bone>(static_cast<int>(bone) - SideOf(bone).value_or(kLeft));
}

bool HangsFromShoulder(Bone bone) {
  return (bone >= Bone::kUpperArmL && bone <= Bone::kHandR) ||
         (bone >= Bone::kThumb1L && bone <= Bone::kLittle3R);
}

Quat NeutralTurn(Bone bone) {
  if (!HangsFromShoulder(bone)) return kNoRotation;
  return measure::Arc(measure::OutwardAxis(*SideOf(bone)), -kUp);
}

NeutralRoles ThumbRoles(const Humanoid& humanoid, Side side) {
  const Vec3 span = humanoid.position[FingerBone(side, Finger::kThumb, 2)] -
                    humanoid.position[FingerBone(side, Finger::kThumb, 0)];
  const Vec3 along = UnitOr(NeutralTurn(OnSide(Bone::kHandL, side)) * span, -kUp);
  const Vec3 over_palm = -measure::kAhead - measure::OutwardAxis(side);
  const Vec3 bend = UnitOr(glm::cross(along, over_palm), measure::AnyAcross(along));
  const Vec3 lengthwise = along * measure::OutwardAxis(side).x;
  const Vec3 spread = glm::cross(bend, lengthwise);
  return {{{-kUp * measure::OutwardAxis(side).x, spread, -bend, bend, lengthwise}},
          {Role::kSide, Role::kBend, Role::kTwist}};
}

NeutralRoles RolesOf(const Humanoid& humanoid, Bone bone) {
  using enum Role;
  const Side side = SideOf(bone).value_or(kLeft);
  const float out = measure::OutwardAxis(side).x;
  const Vec3 yaw = -out * kUp;
  const Vec3 raise = -out * measure::kAhead;
  const Vec3 swing = measure::kRightward;  // Takes what hangs ahead.
  const Bone twin = LeftTwin(bone);
  if (twin <= Bone::kHead) return {{{yaw, -raise, -swing, -swing, yaw}}, {kSide, kBend, kTwist}};
  switch (twin) {
    case Bone::kShoulderL:
      return {{{yaw, raise, -yaw, -yaw, swing}}, {kSide, kForward, kTwist}};
    case Bone::kUpperArmL:
    case Bone::kUpperLegL:
      return {{{yaw, raise, swing, swing, yaw}}, {kSide, kForward, kTwist}};
    case Bone::kForearmL:
      return {{{yaw, raise, swing, swing, yaw}}, {kSide, kBend, kTwist}};
    case Bone::kLowerLegL:
      return {{{yaw, raise, swing, -swing, yaw}}, {kSide, kBend, kTwist}};
    case Bone::kFootL:
    case Bone::kToeL:
      return {{{yaw, raise, swing, swing, raise}}, {kTurn, kBend, kTwist}};
    case Bone::kEyeL:
    case Bone::kJaw:
      return {{{yaw, yaw, -swing, -swing, raise}}, {kTurn, kBend, kTwist}};
    case Bone::kThumb1L:
    case Bone::kThumb2L:
    case Bone::kThumb3L:
      return ThumbRoles(humanoid, side);
    default:  // A hand or a finger.
      return {{{yaw, raise, swing, -raise, yaw}}, {kForward, kBend, kTwist}};
  }
}

// The angles about three axes at right angles, outermost first, that compose to `rotation`.
std::array<float, 3> AnglesAbout(const std::array<Vec3, 3>& axes, const Quat& rotation) {
  const Vec3 inner_moved = rotation * axes[2];
  const bool outer_is_free = glm::length(Perpendicular(inner_moved, axes[0])) < 1e-4F;
  const float outer = outer_is_free ? 0 : measure::AngleAbout(axes[0], axes[2], inner_moved);
  Quat left = glm::angleAxis(-outer, axes[0]) * rotation;
  const float middle = measure::AngleAbout(axes[1], axes[2], left * axes[2]);
  left = glm::angleAxis(-middle, axes[1]) * left;
  return {outer, middle, measure::AngleAbout(axes[2], axes[0], left * axes[0])};
}

}  // namespace

std::string_view RoleName(Role role) {
  constexpr PerRole<std::string_view> kRoleNames = {{"turn", "side", "forward", "bend", "twist"}};
  return kRoleNames[role];
}

std::optional<Role> RoleFromName(std::string_view name) {
  for (const Role role : kRoles) {
    if (RoleName(role) == name) return role;
  }
  return std::nullopt;
}

Semantics MeasureSemantics(const Humanoid& humanoid, const PerBone<Quat>& bind_turn,
                           const PerBone<Quat>& body_from_bone) {
  Semantics semantics;
  for (const Bone bone : kBones) {
    const std::optional<Bone> parent = ParentBone(bone);
    const Quat parent_turn = parent ? semantics.bind_turn[*parent] : kNoRotation;
    semantics.bind_turn[bone] = humanoid.present[bone] ? bind_turn[bone] : parent_turn;
    semantics.bind_rotation[bone] = glm::conjugate(parent_turn) * semantics.bind_turn[bone];
    semantics.body_from_bone[bone] = humanoid.present[bone] ? body_from_bone[bone] : kNoRotation;

    const Quat neutral = glm::conjugate(NeutralTurn(parent.value_or(bone))) * NeutralTurn(bone);
    const Quat local = semantics.body_from_bone[bone];
    const Quat to_neutral = glm::conjugate(semantics.bind_rotation[bone] * local) * neutral * local;
    const NeutralRoles roles = RolesOf(humanoid, bone);
    PerRole<RoleAxis>& axes = semantics.axes[bone];
    for (const Role role : kRoles) {
      axes[role].axis = glm::conjugate(NeutralTurn(bone) * local) * roles.axis[role];
    }
    const auto [outer, middle, inner] = roles.spanning;
    const std::array<float, 3> rest =
        AnglesAbout({axes[outer].axis, axes[middle].axis, axes[inner].axis}, to_neutral);
    for (std::size_t i = 0; i < rest.size(); ++i) axes[roles.spanning[i]].rest = rest[i];
  }
  return semantics;
}

absl::Status OverrideAxes(const PerBone<PerRole<RoleAxisOverride>>& overrides,
                          const Humanoid& humanoid, AxisMap& axes) {
  for (const Bone bone : kBones) {
    for (const Role role : kRoles) {
      const auto& [axis, rest] = overrides[bone][role];
      if (!axis && !rest) continue;
      const auto refuse = [&](const char* why) {
        return absl::InvalidArgumentError(absl::StrCat("the override of ",
                                                       std::string(RoleName(role)), " for ",
                                                       std::string(BoneName(bone)), why));
      };
      if (!humanoid.present[bone]) return refuse(" is for a bone that the rig lacks");
      if (axis && !std::isnormal(glm::length(*axis))) return refuse(" has no direction");
      if (rest && !std::isfinite(*rest)) return refuse(" has a rest offset that is not finite");
      if (axis) axes[bone][role].axis = glm::normalize(*axis);
      if (rest) axes[bone][role].rest = *rest;
    }
  }
  return absl::OkStatus();
}

}  // namespace sinew
