#ifndef SINEW_BODY_SHAPE_H_
#define SINEW_BODY_SHAPE_H_

// The outside of a body: capsules that stand for its parts, and sockets in which items sit.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sinew/bone.h"
#include "sinew/geometry.h"

namespace sinew {

// A right part follows its left twin.
// clang-format off
enum class BodyPart : std::uint8_t {
  kPelvis, kBelly, kChest, kUpperChest, kNeck, kHead,
  kThighL, kThighR, kCalfL, kCalfR,
  kUpperArmL, kUpperArmR, kForearmL, kForearmR, kHandL, kHandR,
};
// clang-format on
inline constexpr int kBodyPartCount = 16;

// Such as "upper_chest" or "forearm_l".
std::string_view BodyPartName(BodyPart part);
std::optional<BodyPart> BodyPartFromName(std::string_view name);

struct BodyCapsule {
  BodyPart part = BodyPart::kPelvis;
  Capsule capsule;  // With a radius of 0, the part takes no part in avoidance.
};

// A frame on a bone. In a hand it lies on the palm's skin, with +Y along a power grip toward the
// index finger and +Z leaving the palm.
struct Socket {
  std::string name;  // It is also the name of its slot.
  Bone bone = Bone::kHips;
  // From the bone's joint, with the world's axes in the T-pose, in the rig's metres.
  Transform bone_from_socket;
};

}  // namespace sinew

#endif  // SINEW_BODY_SHAPE_H_
