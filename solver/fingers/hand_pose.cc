#include "solver/fingers/hand_pose.h"

#include "solver/input/sources.h"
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
constexpr float kMostExtension = Degrees(35);
constexpr float kMostSpread = Degrees(35);

// In XR_EXT_hand_tracking, the joint at which a finger's first moving bone starts.
constexpr std::array<int, kFingerCount> kFirstJoint = {2, 7, 12, 17, 22};
constexpr int kTrackedWrist = 1;

// A joint flexes about its own -X.
float FlexionOf(const Quat& turn) {
  return Atan2(-2 * turn.x * turn.w, Square(turn.w) - Square(turn.x));
}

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

std::optional<HandPose> TrackedHand(Side side, const HandShape& hand, const HandJoints& joints) {
  const std::optional<Transform> wrist = Sanitise(joints[kTrackedWrist]);
  if (!wrist) return std::nullopt;
  HandPose pose;
  for (int finger = 0; finger < kFingerCount; ++finger) {
    Quat parent = wrist->orientation;
    for (int joint = 0; joint < kJointsPerFinger; ++joint) {
      const std::optional<Transform> tracked = Sanitise(joints[kFirstJoint[finger] + joint]);
      if (!tracked) return std::nullopt;
      const Quat turn = glm::conjugate(parent) * tracked->orientation;
      parent = tracked->orientation;
      if (finger == 0 && joint == 0) {
        pose.thumb_base =
            glm::conjugate(WristFromHand(side)) * turn * glm::conjugate(hand.thumb_axes);
        continue;
      }
      if (joint == 0) {
        const Vec3 hinge = AxisX(turn);
        pose.spread[finger] = Clamp(Atan2(-hinge.z, hinge.x), -kMostSpread, kMostSpread);
      }
      pose.flexion[finger][joint] =
          Clamp(FlexionOf(turn), -kMostExtension, hand.fingers[finger].limits[joint]);
    }
  }
  return pose;
}

}  // namespace sinew
