#include "sinew/posing.h"

#include <algorithm>
#include <limits>

#include "solver/rig/bone_map/directions.h"
#include "solver/rig/humanoid/body_pose.h"
#include "solver/rig/measured_rig.h"

namespace sinew {
namespace {

// Moves the hips so that no ankle or toe is lower than it is in the T-pose, and one is as low.
void StandOnFloor(const Humanoid& humanoid, NormalisedPose& pose) {
  BodyPose body;
  PoseBody(humanoid, pose.rotations, Vec3(0), body);
  float height = std::numeric_limits<float>::lowest();
  for (const Bone bone : {Bone::kFootL, Bone::kFootR, Bone::kToeL, Bone::kToeR}) {
    height = std::max(height, humanoid.position[bone].y - body.position[bone].y);
  }
  pose.hips_position = height * kUp;
}

Vec3 BetweenThighs(const PerBone<Vec3>& t_pose) {
  return 0.5F * (t_pose[Bone::kUpperLegL] + t_pose[Bone::kUpperLegR]);
}

}  // namespace

NormalisedPose BindPose(const Rig& rig) { return PoseFromRoles(rig, {}, RoleOrigin::kBindPose); }

void RestoreBone(const Rig& rig, Bone bone, NormalisedPose& pose) {
  pose.rotations[bone] = rig.measured().semantics.bind_rotation[bone];
}

NormalisedPose PoseFromRoles(const Rig& rig, const RoleAngles& angles, RoleOrigin origin) {
  const Semantics& semantics = rig.measured().semantics;
  NormalisedPose pose;
  for (const Bone bone : kBones) {
    Quat rest = kNoRotation;
    Quat turn = kNoRotation;
    for (const Role role : kRoles) {
      const RoleAxis& entry = semantics.axes[bone][role];
      if (entry.rest != 0 && origin == RoleOrigin::kNeutral) {
        rest *= glm::angleAxis(entry.rest, entry.axis);
      }
      if (angles[bone][role] != 0) turn *= glm::angleAxis(angles[bone][role], entry.axis);
    }
    const Quat& local = semantics.body_from_bone[bone];
    pose.rotations[bone] =
        semantics.bind_rotation[bone] * local * rest * turn * glm::conjugate(local);
  }
  StandOnFloor(rig.measured().humanoid, pose);
  return pose;
}

Quat RestCorrection(const Rig& rig, Bone bone, float weight) {
  const bool in_arm = bone >= Bone::kUpperArmL && bone <= Bone::kForearmR;
  const bool in_leg = bone >= Bone::kUpperLegL && bone <= Bone::kLowerLegR;
  if (!in_arm && !in_leg) return kNoRotation;
  const Vec3 in_t_pose = in_arm ? measure::OutwardAxis(*SideOf(bone)) : -kUp;
  return measure::Arc(rig.measured().semantics.bind_turn[bone] * in_t_pose, -kUp,
                      std::clamp(weight, 0.0F, 1.0F));
}

void RotateBone(const Rig& rig, Bone bone, const BoneRotation& rotation, NormalisedPose& pose) {
  const PerBone<Quat>& bind_turn = rig.measured().semantics.bind_turn;
  const Quat turn = glm::angleAxis(rotation.spread, measure::kAhead) *
                    glm::angleAxis(rotation.pitch, measure::kRightward) *
                    glm::angleAxis(rotation.twist, kUp) *
                    RestCorrection(rig, bone, rotation.rest_weight) * bind_turn[bone];
  Quat parent_turn = kNoRotation;
  if (rotation.axes == RotationAxes::kParent) {
    if (const std::optional<Bone> parent = ParentBone(bone)) parent_turn = bind_turn[*parent];
  } else {
    for (std::optional<Bone> above = ParentBone(bone); above; above = ParentBone(*above)) {
      parent_turn = pose.rotations[*above] * parent_turn;
    }
  }
  pose.rotations[bone] = Unit(glm::conjugate(parent_turn) * turn);
}

NormalisedPose Retarget(const NormalisedPose& pose, const PerBone<Vec3>& source_t_pose,
                        const Rig& target) {
  // Rigs put the hips bone anywhere from the crotch to the navel, but agree on the thighs.
  const Vec3 from = BetweenThighs(source_t_pose);
  const Vec3 to = BetweenThighs(target.t_pose());
  const Quat& pelvis = pose.rotations[Bone::kHips];
  const Vec3 thighs = pose.hips_position + pelvis * (from - source_t_pose[Bone::kHips]);
  const float ratio = from.y > 0 ? to.y / from.y : 1;
  return {pose.rotations, ratio * thighs - pelvis * (to - target.t_pose()[Bone::kHips])};
}

void ApplyPose(const Rig& rig, const NormalisedPose& pose, const Transform& origin, float scale,
               Pose& out) {
  BodyPose body;
  PoseBody(rig.measured().humanoid, pose.rotations, pose.hips_position, body);
  WriteRigPose(rig.measured(), body, origin, scale, out);
  out.tracking_lost = false;
  for (const Side side : kSides) {
    const Bone hand = OnSide(Bone::kHandL, side);
    const Transform wrist{body.position[hand] * scale,
                          body.turn[hand] * glm::conjugate(WristFromHand(side))};
    out.hands[side] = {.wrist = origin * wrist};
  }
}

}  // namespace sinew
