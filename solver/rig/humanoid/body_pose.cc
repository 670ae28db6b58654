#include "solver/rig/humanoid/body_pose.h"

#include "solver/math/rotation.h"

namespace sinew {

void PoseBody(const Humanoid& humanoid, const PerBone<Quat>& rotations, const Vec3& hips_position,
              BodyPose& body) {
  body.turn[Bone::kHips] = Unit(rotations[Bone::kHips]);
  body.position[Bone::kHips] = hips_position;
  for (const Bone bone : kBones) {
    if (const auto parent = ParentBone(bone))
      body.turn[bone] = Unit(body.turn[*parent] * rotations[bone]);
  }
  for (const Bone bone : kBones) {
    const std::optional<Bone> parent = ParentBone(bone);
    if (!parent) continue;
    if (!humanoid.present[bone] && bone <= Bone::kShoulderR) body.turn[bone] = body.turn[*parent];
    const Vec3 offset = humanoid.position[bone] - humanoid.position[*parent];
    body.position[bone] = body.position[*parent] + body.turn[*parent] * offset;
  }
  for (const Side side : kSides) {
    const auto roll_of = [&](Bone left) {
      const Quat& turn = rotations[OnSide(left, side)];
      return Atan2(2 * turn.x * turn.w, Square(turn.w) - Square(turn.x));
    };
    body.forearm_roll[side] = roll_of(Bone::kForearmL);
    body.hand_roll[side] = body.forearm_roll[side] + roll_of(Bone::kHandL);
  }
}

}  // namespace sinew
