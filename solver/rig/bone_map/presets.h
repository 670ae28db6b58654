#ifndef SINEW_SOLVER_RIG_BONE_MAP_PRESETS_H_
#define SINEW_SOLVER_RIG_BONE_MAP_PRESETS_H_

#include <span>
#include <string>
#include <string_view>

namespace sinew {

// How one family of rigs names its bones. Names are stems (see ParseBoneName), in the order of the
// canonical bones and parted by spaces. "a|b" prefers a; "-" is a bone that the family lacks.
struct NamePreset {
  std::string_view family;
  std::string_view trunk;         // Hips, spine, chest, upper chest, neck, head.
  std::string_view arm;           // Shoulder, upper arm, forearm, hand.
  std::string_view leg;           // Upper leg, lower leg, foot, toe.
  std::string_view face;          // Eye, jaw.
  std::string_view fingers;       // Thumb to little finger; "#" stands for the joint.
  std::string_view joints;        // What "#" is, from the hand outwards.
  std::string_view thumb_joints;  // Likewise for the thumb, where it differs.
};

std::span<const NamePreset> NamePresets();

// Whether any family has this stem for a bone of the trunk or of a limb.
bool IsBodyStem(const std::string& stem);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_BONE_MAP_PRESETS_H_
