#ifndef SINEW_TESTS_SOLVER_STAGES_INPUT_PERSON_H_
#define SINEW_TESTS_SOLVER_STAGES_INPUT_PERSON_H_

#include "tests/solver/support/wearer.h"

namespace sinew::test {

// Someone of the mannequin's build and of any size, as their devices report them.
struct Person {
  void Track(TrackingFrame& frame) const {
    const float size = eye_height / kEyeHeight;
    const auto at = [&](const Vec3& upright, float down) {
      return TrackedPose{place * Transform{upright * size - kUp * down}};
    };
    frame.head = at({0, kEyeHeight, 0}, crouch);
    for (const Side side : kSides) {
      const float out = side == kLeft ? -1 : 1;
      frame.hands[side].wrist = at({out * hands.x, hands.y, hands.z + out * swing}, crouch);
      if (!has_trackers) continue;
      frame.tracker(side == kLeft ? Tracker::kLeftFoot : Tracker::kRightFoot) =
          at({out * 0.09F, 0.08F, 0.08F}, 0);
    }
    if (has_trackers) frame.tracker(Tracker::kHips) = at({0, 0.95F, 0.08F}, crouch);
  }

  void Stay(Wearer& wearer, float seconds) const {
    Track(wearer.frame);
    wearer.Play(seconds);
  }

  // Round a circle of 1 m in radius, at 0.7 m/s.
  void Walk(Wearer& wearer, float seconds) const {
    wearer.Play(seconds, [&](float t) {
      Person walking = *this;
      walking.place = place * Transform{{-1, 0, 0}, AboutY(0.7F * t)} * Transform{{1, 0, 0}};
      walking.crouch += 0.01F * (1 - std::cos(11 * t));
      walking.swing = 0.12F * std::sin(5.5F * t);
      walking.Track(wearer.frame);
    });
  }

  static constexpr Vec3 kHanging{0.22F, 0.86F, 0.05F};
  static constexpr Vec3 kBeforeTheBelly{0.2F, 1.1F, -0.2F};
  static constexpr Vec3 kReaching{0.2F, 1.35F, -0.46F};

  float eye_height = kEyeHeight;
  Vec3 hands = kBeforeTheBelly;  // The right wrist of an upright person as tall as the mannequin.
  float crouch = 0;              // Metres by which all but the feet is lowered.
  float swing = 0;
  Transform place;
  bool has_trackers = false;
};

// The eye height of the avatar as it is shown.
inline float ShownEyeHeight(const Wearer& wearer) {
  return wearer.pose.body_scale * wearer.solver.rig()->eye_height();
}

// For tests of what takes many seconds and does not depend on the prior.
inline Wearer QuickWearer(AvatarConfig config = {}) {
  config.settings.disable_prior = true;
  Wearer wearer(config);
  wearer.rate_hz = 30;
  return wearer;
}

}  // namespace sinew::test

#endif  // SINEW_TESTS_SOLVER_STAGES_INPUT_PERSON_H_
