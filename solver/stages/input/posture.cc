#include "solver/stages/input/posture.h"

#include <utility>

#include "solver/math/rotation.h"
#include "solver/rig/humanoid/humanoid.h"
#include "solver/stages/input/average_adult.h"

namespace sinew {

const Posture& PostureReader::Read(const Sources& sources, float floor, float seconds) {
  const Transform& head = *sources.head;
  const Vec3 neck = head * kNeckFromEyes;
  const float height = neck.y - kNeckFromEyes.y - floor;
  if (!started_) {
    posture_.neck = waypoint_ = neck;
    posture_.height = height;
  }
  posture_.right = UnitOr(Level(AxisX(head.orientation)), posture_.right);
  posture_.uprightness = AxisY(head.orientation).y;
  ReadTravel(neck, seconds);
  ReadHeight(height, seconds);
  ReadArms(sources, floor, seconds);
  started_ = true;
  return posture_;
}

void PostureReader::ReadTravel(const Vec3& neck, float seconds) {
  constexpr float kVelocitySeconds = 0.25F;  // A time constant.
  constexpr float kFurthestLean = 0.6F;      // Metres, from side to side in a chair.
  constexpr float kPauseSeconds = 3;         // Someone who stops for less is still walking about.
  // A step that is over twice the one before is a recentre, until the next one bears it out.
  const Vec3 moved = Level(neck - posture_.neck);
  const Vec3 step = NoLongerThan(moved, 2 * std::exchange(last_step_, Length(moved)));
  velocity_ += (step - velocity_ * seconds) * (1 / (kVelocitySeconds + seconds));
  posture_.speed = Length(velocity_);
  posture_.neck = neck;

  walking_seconds_left_ = std::max(0.0F, walking_seconds_left_ - seconds);
  if (Length(Level(neck - waypoint_)) > kFurthestLean) {
    waypoint_ = neck;
    walking_seconds_left_ = kPauseSeconds;
  }
  posture_.walking = walking_seconds_left_ > 0;
}

void PostureReader::ReadHeight(float height, float seconds) {
  constexpr float kAverageSeconds = 0.25F;  // A time constant.
  constexpr float kSteadySeconds = 0.5F;
  // Metres by which a steady head strays from its average, and metres a second.
  constexpr float kWalkingBob = 0.035F;
  constexpr float kRunningBob = 0.07F;
  constexpr float kWalkingSpeed = 1;
  constexpr float kRunningSpeed = 2.5F;
  const float most =
      Lerp(kWalkingBob, kRunningBob, Ramp(posture_.speed, kWalkingSpeed, kRunningSpeed));
  const float off = std::abs(height - posture_.height);
  if (off > most) {
    posture_.height = height;
    steady_seconds_ = posture_.bob = 0;
  } else {
    const float share = Approach(seconds / kAverageSeconds);
    posture_.height += (height - posture_.height) * share;
    posture_.bob += (off - posture_.bob) * share;
    steady_seconds_ += seconds;
  }
  posture_.steady = steady_seconds_ > kSteadySeconds;
}

void PostureReader::ReadArms(const Sources& sources, float floor, float seconds) {
  // In eye heights, from the neck.
  constexpr float kShoulderOut = 0.105F;
  constexpr float kShoulderDown = 0.085F;
  constexpr float kLeastHangingDrop = 0.33F;
  constexpr float kMostHangingLead = 0.15F;  // Of the two wrists' middle, which a swing keeps.
  // Metres. A controller that is further from the shoulder is in nobody's hand.
  constexpr float kLongestArm = 0.75F;
  constexpr float kShortestWearer = 0.85F;
  constexpr float kDeepestHands = -0.12F;
  constexpr float kLowestEyes = 0.05F;
  constexpr float kReachSeconds = 0.2F;  // A time constant, which leaves a glitch out.

  const float size = Clamp(posture_.height, kShortestWearer, kAssumedEyeHeight);
  float reach = 0;
  int hands = 0;
  Vec3 middle{0};
  for (const Side side : kSides) {
    if (!sources.wrists[side]) continue;
    const Vec3 wrist = sources.wrists[side]->position - posture_.neck;
    const Vec3 shoulder = posture_.right * (Outward(side) * kShoulderOut) - kUp * kShoulderDown;
    const float arm = Length(wrist - shoulder * size);
    if (arm > kLongestArm) continue;
    reach = std::max(reach, arm);
    middle += wrist * 0.5F;
    ++hands;
  }
  posture_.reach = Lerp(posture_.reach, reach, started_ ? Approach(seconds / kReachSeconds) : 1);
  posture_.has_hands = hands == 2;
  posture_.arms_hang = posture_.has_hands && -middle.y > kLeastHangingDrop * size &&
                       Length(Level(middle)) < kMostHangingLead * size;
  posture_.buried = posture_.height < kLowestEyes ||
                    (posture_.has_hands && posture_.neck.y + middle.y - floor < kDeepestHands);
}

}  // namespace sinew
