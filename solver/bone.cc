#include "sinew/bone.h"

namespace sinew {
namespace {

// clang-format off
constexpr PerBone<std::string_view> kNames = {{
    "hips", "spine", "chest", "upper_chest", "neck", "head",
    "shoulder_l", "shoulder_r", "upper_arm_l", "upper_arm_r", "forearm_l", "forearm_r",
    "hand_l", "hand_r",
    "upper_leg_l", "upper_leg_r", "lower_leg_l", "lower_leg_r", "foot_l", "foot_r",
    "toe_l", "toe_r", "eye_l", "eye_r",
    "thumb_1_l", "thumb_1_r", "thumb_2_l", "thumb_2_r", "thumb_3_l", "thumb_3_r",
    "index_1_l", "index_1_r", "index_2_l", "index_2_r", "index_3_l", "index_3_r",
    "middle_1_l", "middle_1_r", "middle_2_l", "middle_2_r", "middle_3_l", "middle_3_r",
    "ring_1_l", "ring_1_r", "ring_2_l", "ring_2_r", "ring_3_l", "ring_3_r",
    "little_1_l", "little_1_r", "little_2_l", "little_2_r", "little_3_l", "little_3_r",
    "jaw"}};
// clang-format on

}  // namespace

std::optional<Bone> ParentBone(Bone bone) {
  const int index = static_cast<int>(bone);
  if (bone == Bone::kHips) return std::nullopt;
  if (bone <= Bone::kHead) return static_cast<Bone>(index - 1);
  if (bone == Bone::kJaw) return Bone::kHead;

  const auto side = static_cast<Side>(index % 2);
  const auto left = static_cast<Bone>(index - side);
  if (left == Bone::kShoulderL) return Bone::kUpperChest;
  if (left == Bone::kUpperLegL) return Bone::kHips;
  if (left == Bone::kEyeL) return Bone::kHead;
  const int past_first_finger = (index - static_cast<int>(Bone::kThumb1L)) / 2;
  if (bone >= Bone::kThumb1L && past_first_finger % kJointsPerFinger == 0) {
    return OnSide(Bone::kHandL, side);
  }
  return static_cast<Bone>(index - 2);
}

std::string_view BoneName(Bone bone) { return kNames[bone]; }

std::optional<Bone> BoneFromName(std::string_view name) {
  for (const Bone bone : kBones) {
    if (kNames[bone] == name) return bone;
  }
  return std::nullopt;
}

}  // namespace sinew
