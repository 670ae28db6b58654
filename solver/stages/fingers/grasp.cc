#include "solver/math/segments.h"
#include "solver/stages/fingers/hand_pose.h"

namespace sinew {
namespace {

constexpr float kFinestSweep = Degrees(3);    // Too small a step to pass through a handle.
constexpr float kMostBentBack = Degrees(30);  // A knuckle, to make room for what it holds.
constexpr int kHalvings = 7;                  // Finds a contact to 1/128 of the last step.
constexpr int kKnuckleSteps = 8;              // Finest sweeps by which a knuckle may open again.
constexpr float kTouching = 1e-4F;            // Metres of overlap that still count as clear.
constexpr float kNearlyTouching = 1e-3F;      // Metres of gap that look like contact.
constexpr float kUntestedRoot = 0.15F;     // Of a bone, whose root may rest on a surface already.
constexpr float kThumbOpenedBack = -0.4F;  // Of full opposition; it lets a palm lie flat.
constexpr float kOpposingLead = 2;  // The thumb has come round by the time it is half closed.

using FingerChain = std::array<Vec3, kJointsPerFinger + 1>;

// Closes one finger on the surfaces of a grasp.
class Closing {
 public:
  Closing(const FingerShape& finger, const Quat& base, const Grasp& grasp)
      : finger_(finger), grasp_(grasp), hinge_(base * finger.hinge) {
    for (std::size_t i = 0; i < chain_.size(); ++i) {
      chain_[i] = finger.joints[0] + base * (finger.joints[i] - finger.joints[0]);
    }
  }

  bool CanOpenClear() const { return GapAt(0, 0) > 0 || GapAt(0, -kMostBentBack) > 0; }

  // On a thin handle the tip may run out of flexion in the air. The knuckle then opens a little,
  // which lets the handle roll toward the tip.
  std::array<float, kJointsPerFinger> Wrap(float amount) const {
    Closing tried = *this;
    const auto tightest = tried.Close(amount, kPi);
    const bool tip_in_air = tightest[2] == finger_.limits[2] && tightest[1] < finger_.limits[1];
    for (int step = 1; tip_in_air && step <= kKnuckleSteps; ++step) {
      tried.chain_ = chain_;
      const auto angles =
          tried.Close(amount, tightest[0] - kFinestSweep * static_cast<float>(step));
      if (tried.GapAt(2, 0) < kNearlyTouching) return angles;
    }
    return tightest;
  }

  std::array<float, kJointsPerFinger> Close(float amount, float most_at_knuckle) {
    std::array<float, kJointsPerFinger> angles{};
    for (int joint = 0; joint < kJointsPerFinger; ++joint) {
      const bool bends_back = joint == 0 && GapAt(0, 0) <= 0;
      angles[joint] = bends_back ? Sweep(0, -kMostBentBack, 0)
                                 : Sweep(joint, 0, amount * finger_.limits[joint]);
      if (joint == 0) angles[0] = std::min(angles[0], most_at_knuckle);
      chain_ = Flexed(joint, angles[joint]);
    }
    return angles;
  }

 private:
  FingerChain Flexed(int joint, float angle) const {
    const Quat turn = glm::angleAxis(angle, hinge_);
    FingerChain chain = chain_;
    for (int i = joint + 1; i <= kJointsPerFinger; ++i) {
      chain[i] = chain[joint] + turn * (chain[i] - chain[joint]);
    }
    return chain;
  }

  // From the nearest surface to the bones that `joint` moves.
  float GapAt(int joint, float angle) const {
    FingerChain chain = Flexed(joint, angle);
    chain[joint] = Lerp(chain[joint], chain[joint + 1], kUntestedRoot);
    float gap = 1;
    for (int i = joint; i < kJointsPerFinger; ++i) {
      const Capsule bone{chain[i], chain[i + 1], finger_.radius};
      for (const auto& surface : grasp_.surfaces) {
        if (const auto* capsule = std::get_if<Capsule>(&surface)) {
          gap = std::min(gap, Gap(bone, *capsule));
        } else if (const auto* plane = std::get_if<Plane>(&surface)) {
          gap = std::min({gap, glm::dot(bone.start - plane->point, plane->normal) - bone.radius,
                          glm::dot(bone.end - plane->point, plane->normal) - bone.radius});
        }
      }
    }
    return gap + kTouching;
  }

  // The last angle before contact. No point of the finger moves further in a step than the gap.
  float Sweep(int joint, float from, float to) const {
    const float lever = std::max(Length(chain_[kJointsPerFinger] - chain_[joint]), 1e-4F);
    float clear = from;
    float gap = GapAt(joint, from);
    if (gap <= 0) return from;
    float blocked = from;
    while (gap > 0) {
      clear = blocked;
      if (clear >= to) return to;
      blocked = std::min(to, clear + std::max(gap / lever, kFinestSweep));
      gap = GapAt(joint, blocked);
    }
    for (int i = 0; i < kHalvings; ++i) {
      const float middle = (clear + blocked) / 2;
      (GapAt(joint, middle) > kTouching / 2 ? clear : blocked) = middle;
    }
    return clear;
  }

  const FingerShape& finger_;
  const Grasp& grasp_;
  Vec3 hinge_;
  FingerChain chain_{};
};

// The thumb comes round to face the fingers as far as there is room: on a table, not at all.
Quat OpposeThumb(const HandShape& hand, const Grasp& grasp) {
  const auto base = [&](float share) {
    const Quat toward = share < 0 ? glm::conjugate(hand.thumb_opposed) : hand.thumb_opposed;
    return Nlerp(kNoRotation, toward, std::abs(share));
  };
  const auto fits = [&](float share) {
    return Closing(hand.fingers[0], base(share), grasp).CanOpenClear();
  };
  float blocked = std::min(1.0F, kOpposingLead * grasp.thumb);
  if (fits(blocked)) return base(blocked);
  float clear = kThumbOpenedBack;
  for (int i = 0; i < kHalvings; ++i) {
    const float middle = (clear + blocked) / 2;
    (fits(middle) ? clear : blocked) = middle;
  }
  return base(clear);
}

}  // namespace

HandPose GraspingHand(const HandShape& hand, const Grasp& grasp) {
  HandPose pose{.thumb_base = OpposeThumb(hand, grasp)};
  pose.flexion[0] = Closing(hand.fingers[0], pose.thumb_base, grasp).Close(grasp.thumb, kPi);
  for (int finger = 1; finger < kFingerCount; ++finger) {
    pose.flexion[finger] = Closing(hand.fingers[finger], kNoRotation, grasp).Wrap(grasp.fingers);
  }
  return pose;
}

}  // namespace sinew
