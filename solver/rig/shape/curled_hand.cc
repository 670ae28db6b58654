#include "solver/rig/shape/curled_hand.h"

#include "solver/math/rotation.h"

namespace sinew {
namespace {

using Flexion = std::array<float, kJointsPerFinger>;

constexpr std::array<Flexion, kFingerCount> kRelaxed = {{{0.05F, 0.15F, 0.2F},
                                                         {0.2F, 0.35F, 0.15F},
                                                         {0.27F, 0.45F, 0.2F},
                                                         {0.33F, 0.52F, 0.22F},
                                                         {0.4F, 0.55F, 0.25F}}};
constexpr Flexion kFistFinger = {1.45F, 1.7F, 1.05F};
constexpr Flexion kFistThumb = {0.1F, 0.6F, 0.7F};

}  // namespace

HandPose CurledHand(const HandShape& hand, float trigger, float squeeze) {
  HandPose pose{.thumb_base = Nlerp(kNoRotation, hand.thumb_opposed, Lerp(0.3F, 0.85F, squeeze))};
  for (int finger = 0; finger < kFingerCount; ++finger) {
    const Flexion& fist = finger == 0 ? kFistThumb : kFistFinger;
    for (int joint = 0; joint < kJointsPerFinger; ++joint) {
      const float angle =
          Lerp(kRelaxed[finger][joint], fist[joint], finger == 1 ? trigger : squeeze);
      pose.flexion[finger][joint] = std::min(angle, hand.fingers[finger].limits[joint]);
    }
  }
  return pose;
}

}  // namespace sinew
