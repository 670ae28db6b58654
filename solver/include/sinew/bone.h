#ifndef SINEW_BONE_H_
#define SINEW_BONE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace sinew {

// The character's own side. Arrays of two are indexed by it.
enum Side : std::uint8_t { kLeft, kRight };
inline constexpr std::array<Side, 2> kSides = {kLeft, kRight};

enum class Finger : std::uint8_t { kThumb, kIndex, kMiddle, kRing, kLittle };
inline constexpr int kFingerCount = 5;
inline constexpr int kJointsPerFinger = 3;

// The canonical bones. A parent comes before its children, and a right bone follows its left twin.
// clang-format off
enum class Bone : std::uint8_t {
  kHips, kSpine, kChest, kUpperChest, kNeck, kHead,
  kShoulderL, kShoulderR, kUpperArmL, kUpperArmR, kForearmL, kForearmR, kHandL, kHandR,
  kUpperLegL, kUpperLegR, kLowerLegL, kLowerLegR, kFootL, kFootR, kToeL, kToeR,
  kEyeL, kEyeR,
  kThumb1L, kThumb1R, kThumb2L, kThumb2R, kThumb3L, kThumb3R,
  kIndex1L, kIndex1R, kIndex2L, kIndex2R, kIndex3L, kIndex3R,
  kMiddle1L, kMiddle1R, kMiddle2L, kMiddle2R, kMiddle3L, kMiddle3R,
  kRing1L, kRing1R, kRing2L, kRing2R, kRing3L, kRing3R,
  kLittle1L, kLittle1R, kLittle2L, kLittle2R, kLittle3L, kLittle3R,
  kJaw,
};
// clang-format on
inline constexpr int kBoneCount = 55;

inline constexpr std::array<Bone, kBoneCount> kBones = [] {
  std::array<Bone, kBoneCount> bones{};
  for (std::size_t i = 0; i < bones.size(); ++i) bones[i] = static_cast<Bone>(i);
  return bones;
}();

// The twin on `side` of a left bone: OnSide(Bone::kHandL, kRight) is Bone::kHandR.
constexpr Bone OnSide(Bone left, Side side) {
  return static_cast<Bone>(static_cast<int>(left) + side);
}

// None for the bones of the midline.
constexpr std::optional<Side> SideOf(Bone bone) {
  if (bone <= Bone::kHead || bone == Bone::kJaw) return std::nullopt;
  return static_cast<Side>(static_cast<int>(bone) % 2);
}

// `joint` counts from 0 at the hand.
constexpr Bone FingerBone(Side side, Finger finger, int joint) {
  return static_cast<Bone>(static_cast<int>(Bone::kThumb1L) +
                           2 * (kJointsPerFinger * static_cast<int>(finger) + joint) + side);
}

// The parent on a rig that has every bone; none for the hips.
std::optional<Bone> ParentBone(Bone bone);

// Such as "upper_arm_l" or "index_1_r".
std::string_view BoneName(Bone bone);
std::optional<Bone> BoneFromName(std::string_view name);

// One value for each canonical bone.
template <typename T>
struct PerBone {
  static constexpr PerBone Filled(const T& value) {
    PerBone result{};
    result.values.fill(value);
    return result;
  }
  constexpr T& operator[](Bone bone) { return values[static_cast<std::size_t>(bone)]; }
  constexpr const T& operator[](Bone bone) const { return values[static_cast<std::size_t>(bone)]; }

  std::array<T, kBoneCount> values;
};

}  // namespace sinew

#endif  // SINEW_BONE_H_
