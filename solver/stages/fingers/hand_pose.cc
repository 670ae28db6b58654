#include "solver/stages/fingers/hand_pose.h"

#include "solver/math/rotation.h"
#include "solver/math/sanitise.h"

namespace sinew {
namespace {

// About the range of a real finger; hand tracking that reports more has lost it.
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
