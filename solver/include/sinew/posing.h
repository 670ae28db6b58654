#ifndef SINEW_POSING_H_
#define SINEW_POSING_H_

// Poses that need no tracking: the bind pose, role angles, and another rig's poses. Every function
// writes absolute rotations, so repeating a call changes nothing and nothing drifts.

#include <cstdint>

#include "sinew/bone.h"
#include "sinew/geometry.h"
#include "sinew/pose.h"
#include "sinew/rig.h"
#include "sinew/roles.h"

namespace sinew {

// A pose that means the same on any rig.
struct NormalisedPose {
  // Each bone's turn from the T-pose facing -Z, relative to its parent.
  PerBone<Quat> rotations = PerBone<Quat>::Filled(kNoRotation);
  Vec3 hips_position{0};  // In the rig's metres, over a floor at y = 0.
};

// The shape in which the rig was bound, standing at the origin and facing -Z.
NormalisedPose BindPose(const Rig& rig);
void RestoreBone(const Rig& rig, Bone bone, NormalisedPose& pose);

enum class RoleOrigin : std::uint8_t {
  kNeutral,   // With the axis map's rest offsets, so that all rigs look the same.
  kBindPose,  // Without them, to test the axes.
};

// The pose with these role angles, standing on the floor.
NormalisedPose PoseFromRoles(const Rig& rig, const RoleAngles& angles,
                             RoleOrigin origin = RoleOrigin::kNeutral);

// The least rotation, in the character's axes, from a limb segment's bind direction to hanging, or
// the part `weight` (0 to 1) of it. No rotation for bones other than arms' and legs' segments.
Quat RestCorrection(const Rig& rig, Bone bone, float weight = 1);

enum class RotationAxes : std::uint8_t {
  kCharacter,  // Fixed, however the bone's parent is posed.
  kParent,     // The same in the bind pose, but turning with the bone's parent.
};

// A turn from the bind pose, in radians. Its parts apply in the order of the fields.
struct BoneRotation {
  float rest_weight = 0;  // Of RestCorrection.
  float twist = 0;        // About up.
  float pitch = 0;        // About right.
  float spread = 0;       // About forward.
  RotationAxes axes = RotationAxes::kCharacter;
};

void RotateBone(const Rig& rig, Bone bone, const BoneRotation& rotation, NormalisedPose& pose);

// A pose of one rig for another: the same turns, with the hips' travel scaled to the target's legs.
// `source_t_pose` is the first rig's Rig::t_pose(), which a normalised layout also gives.
NormalisedPose Retarget(const NormalisedPose& pose, const PerBone<Vec3>& source_t_pose,
                        const Rig& target);

// Writes the pose in the rig's own frames, `scale` times its size and standing at `origin`. The
// rotation of a bone that the rig lacks is carried to the bones above it. Leaves the time and the
// count of discontinuities alone, and allocates nothing once `out` has its size.
void ApplyPose(const Rig& rig, const NormalisedPose& pose, const Transform& origin, float scale,
               Pose& out);

}  // namespace sinew

#endif  // SINEW_POSING_H_
