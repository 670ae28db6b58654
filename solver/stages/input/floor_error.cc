#include "solver/stages/input/floor_error.h"

#include "solver/math/scalar.h"

namespace sinew {
namespace {

constexpr float kSameFloor = 0.05F;  // Metres; a smaller change is not followed.

}  // namespace

float FloorError::FindSupport(const Sources& sources, float given_floor, float ankle_height,
                              float seconds) {
  // Metres over the sole, of a tracker on a shoe or an ankle.
  constexpr float kLowestTracker = -0.02F;
  constexpr float kUsualTracker = 0.08F;
  constexpr float kHighestTracker = 0.2F;
  constexpr float kFeetMemorySeconds = 10;  // Bridges a tracker that is hidden.
  const auto& left = sources.tracker(Tracker::kLeftFoot);
  const auto& right = sources.tracker(Tracker::kRightFoot);
  if (left && right) {
    // Both must agree, since one may be lifted and one may lie.
    const float lower = std::min(left->position.y, right->position.y) - given_floor;
    const float higher = std::max(left->position.y, right->position.y) - given_floor;
    const bool sunk = higher < kLowestTracker || (goal_ < 0 && lower < kLowestTracker);
    const float sole = lower - (ankle_height > 0 ? ankle_height : kUsualTracker);
    support_ = lower > kHighestTracker || sunk ? sole : 0;
    feet_seconds_left_ = kFeetMemorySeconds;
  } else if (feet_seconds_left_ > 0) {
    feet_seconds_left_ -= seconds;
  } else {
    support_ = 0;
  }
  return support_;
}

void FloorError::Observe(const Posture& posture, const UsualHeight& usual, float eye_height,
                         float seconds) {
  constexpr float kFastestChange = 1.5F;  // Metres a second.
  constexpr float kChangeSeconds = 0.1F;  // A time constant.
  constexpr float kSettled = 1e-4F;       // Metres.
  if (feet_seconds_left_ > 0) {
    FollowFeet(posture, usual, seconds);
  } else if (usual.known()) {
    FollowHead(posture, usual, eye_height, seconds);
  }
  const float most = kFastestChange * seconds;
  metres_ += Clamp((goal_ - metres_) * Approach(seconds / kChangeSeconds), -most, most);
  if (std::abs(goal_ - metres_) < kSettled) metres_ = goal_;
}

void FloorError::FollowFeet(const Posture& posture, const UsualHeight& usual, float seconds) {
  constexpr float kStandingSeconds = 1;  // Longer than any jump.
  // Feet that are raised while the head is not, as on a stool or a bed, are not stood on.
  const bool stands = posture.steady && usual.IsNear(posture.height);
  if (!stands || std::abs(support_ - standing_height_) > kSameFloor) {
    standing_height_ = support_;
    standing_seconds_ = 0;
  }
  standing_seconds_ += seconds;
  const bool differs = std::abs(support_ - goal_) > kSameFloor;
  const bool stepped_down = support_ >= 0 && support_ < goal_;
  if (differs && (stepped_down || standing_seconds_ > kStandingSeconds)) goal_ = support_;
}

void FloorError::FollowHead(const Posture& posture, const UsualHeight& usual, float eye_height,
                            float seconds) {
  constexpr float kTiptoes = 0.08F;       // Metres by which a head can rise over its eye height.
  constexpr float kRaisedSeconds = 4;     // Longer than a headset is held up.
  constexpr float kLeastSinking = 0.12F;  // In eye heights; less looks like bent knees.
  constexpr float kStrollingSeconds = 8;  // Longer than anyone strolls in a crouch from the start.
  constexpr float kBuriedHaste = 20;      // Times as fast.
  constexpr float kLowestStanding = 0.85F;  // Metres.
  if (std::abs(usual.height() - standing_height_) > kSameFloor) {
    standing_height_ = usual.height();
    standing_seconds_ = 0;
  }
  if (usual.IsNear(posture.height)) {
    if (posture.walking && posture.arms_hang) standing_seconds_ += seconds;
    if (posture.buried && posture.height < kLowestStanding)
      standing_seconds_ += kBuriedHaste * seconds;
  }
  const float excess = usual.height() - eye_height;
  if (excess > kTiptoes) {
    if (usual.seconds_held() > kRaisedSeconds || excess < goal_) goal_ = excess;
    goal_ = std::max(goal_, 0.0F);
  } else if (excess < -kLeastSinking * eye_height) {
    if (standing_seconds_ > kStrollingSeconds || excess > goal_) goal_ = excess;
    goal_ = std::min(goal_, 0.0F);
  } else {
    goal_ = 0;
  }
}

}  // namespace sinew
