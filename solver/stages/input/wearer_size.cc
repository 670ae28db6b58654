#include "solver/stages/input/wearer_size.h"

#include "solver/math/scalar.h"

namespace sinew {
namespace {

// Eye heights in metres.
constexpr float kShortestEyes = 0.85F;  // A small child's. A headset on a desk is lower.
constexpr float kTallestEyes = 2.25F;
constexpr float kTallSeatedEyes = 1.36F;     // Up to here it may well be an adult in a chair,
constexpr float kShortStandingEyes = 1.46F;  // and from here it is more likely one who stands.
constexpr float kRareEyes = 1.85F;           // Fewer than one in a hundred stand taller.
constexpr float kAverageSeatedEyes = 1.2F;

constexpr float kMeasuredTiltCosine = 0.5F;  // Past 60 degrees of tilt, the head tells nothing,
constexpr float kLevelTiltCosine = 0.85F;    // and past 32 it is likely stooping.

// How common a height is beside the commonest. It is never so small that nobody could have it.
float Commonness(float height, float commonest) {
  constexpr float kHalfWidth = 0.14F;  // Metres, at which it has halved.
  constexpr float kLeast = 0.05F;
  const float apart = Square((height - commonest) / kHalfWidth);
  return std::max(kLeast, 1 / (1 + apart * (0.7F + 0.3F * apart)));
}

// How much higher the eyes would be if the wearer stood still and tall: captured people who walk,
// sway or look down are a little lower. Whoever has been watched for long has been seen tall.
float LikelySlack(const Posture& posture, float seconds_watched) {
  constexpr float kPerBob = 2;            // Which reaches the top of a stride.
  constexpr float kMovingSlack = 0.011F;  // In eye heights, as the next three are.
  constexpr float kTiltSlack = 0.35F;     // For each unit by which the tilt's cosine falls.
  constexpr float kMostWalkingSlack = 0.019F;
  constexpr float kMostRunningSlack = 0.05F;
  constexpr float kMovingSpeed = 0.15F;  // Metres a second.
  constexpr float kWalkingSpeed = 1.2F;
  constexpr float kRunningSpeed = 2.5F;
  constexpr float kBrieflyWatched = 12;  // Seconds.
  constexpr float kLongWatched = 25;
  const float size = std::max(posture.height, 0.0F);
  const float slack =
      kPerBob * posture.bob + size * (kMovingSlack * Ramp(posture.speed, 0, kMovingSpeed) +
                                      kTiltSlack * (1 - posture.uprightness));
  const float most =
      Lerp(kMostWalkingSlack, kMostRunningSlack, Ramp(posture.speed, kWalkingSpeed, kRunningSpeed));
  return std::min(slack, most * size) * Ramp(seconds_watched, kLongWatched, kBrieflyWatched);
}

bool IsMeasurable(const Posture& posture, const UsualHeight& usual) {
  return posture.uprightness > kMeasuredTiltCosine && (posture.steady || !usual.known());
}

}  // namespace

void EasedHeight::Aim(float goal) {
  goal_ = goal;
  // Once the avatar has been seen at the assumed size, even the first goal is eased into.
  if (!started_) value_ = goal;
}

void EasedHeight::Advance(float seconds) {
  constexpr float kFastestResize = 0.35F;  // Metres a second.
  constexpr float kResizeSeconds = 0.3F;   // A time constant.
  constexpr float kSettledMetres = 1e-4F;  // Ends a resize, so that the scale comes to rest.
  started_ = true;
  const float error = goal_ - value_;
  if (std::abs(error) < kSettledMetres) return;
  const float most = kFastestResize * seconds;
  value_ += Clamp(error * Approach(seconds / kResizeSeconds), -most, most);
}

void WearerSize::Observe(const Posture& posture, float unbent, float seconds) {
  if (IsMeasurable(posture, usual_)) usual_.Observe(Judge(posture, unbent == 0), seconds);
  RememberArms(posture, seconds);
  ChooseGoal(unbent);
  eye_height_.Advance(seconds);
}

// For anyone who stands with their eyes at the present height.
bool WearerSize::ArmsAreTooLong(const Posture& posture) const {
  // In eye heights. Captured people reach this far in 1 frame of 70, and hardly ever further.
  constexpr float kLongReach = 0.39F;
  constexpr float kLongestReach = 0.47F;
  constexpr float kSureCredit = 3;  // Seconds of standing here, after which only that counts.
  const float sure = usual_.IsNear(posture.height) ? Ramp(usual_.credit(), 0, kSureCredit) : 0;
  return posture.reach > Lerp(kLongReach, kLongestReach, sure) * posture.height;
}

UsualHeight::Sighting WearerSize::Judge(const Posture& posture, bool guesses_slack) const {
  // Evidence, beside that of an average adult's height.
  constexpr float kTallEvidence = 0.3F;     // At least; nobody sits so high.
  constexpr float kWalkingEvidence = 0.7F;  // Nobody walks in a chair,
  constexpr float kStrollingEvidence = 4;   // and someone who crouches has longer arms.
  constexpr float kBuriedEvidence = 20;     // The runtime's floor has moved.
  const float height = posture.height;
  const float adult =
      Commonness(height, kAssumedEyeHeight) * Ramp(height, kTallSeatedEyes, kShortStandingEyes);
  const float slack =
      guesses_slack && posture.steady ? LikelySlack(posture, usual_.seconds_held()) : 0;
  UsualHeight::Sighting seen{.height = height + slack, .credit = adult};
  if (posture.buried) {
    seen.evidence = kBuriedEvidence;
  } else if (posture.uprightness > kLevelTiltCosine && !ArmsAreTooLong(posture)) {
    seen.evidence = height > kAssumedEyeHeight ? std::max(adult, kTallEvidence) : adult;
    if (posture.walking && posture.has_hands && height > kShortestEyes) {
      seen.evidence =
          std::max(seen.evidence, posture.arms_hang ? kStrollingEvidence : kWalkingEvidence);
    }
    if (posture.arms_hang && height < kAssumedEyeHeight) seen.credit = 1;
  }
  return seen;
}

// Arms that are too long show an adult who has yet to stand up.
void WearerSize::RememberArms(const Posture& posture, float seconds) {
  constexpr float kLeastMemory = 10;  // Seconds.
  constexpr float kMostMemory = 300;
  constexpr float kMemoryPerSecond = 10;  // Gained while they show, and lost while strolling.
  float& left = long_reach_seconds_left_;
  if (usual_.IsNear(posture.height) && posture.height < kShortStandingEyes &&
      posture.uprightness > kMeasuredTiltCosine && ArmsAreTooLong(posture)) {
    long_reach_ = std::max(long_reach_, posture.reach);
    left = Clamp(left + kMemoryPerSecond * seconds, kLeastMemory, kMostMemory);
  } else if (left > 0) {
    left -= seconds * (posture.walking && posture.arms_hang ? Square(kMemoryPerSecond) : 1);
  } else {
    long_reach_ = 0;
  }
}

void WearerSize::ChooseGoal(float unbent) {
  constexpr float kSeatedShare = 0.72F;    // Of the standing eye height.
  constexpr float kReachShare = 0.38F;     // Of it too.
  constexpr float kUnbentJitter = 0.004F;  // Metres; the scale comes to rest in spite of it.
  constexpr float kRareRiseSeconds = 4;    // An adult who rises to a rare height may be on a chair.
  constexpr float kLeastRareRise = 0.1F;   // Metres.
  float goal = usual_.height();
  const float present = eye_height_.goal();
  if (unbent > goal + kUnbentJitter) {
    if (eye_height_.started() && std::abs(unbent - present) < kUnbentJitter) return;
    goal = unbent;
  } else if (unbent == 0 && long_reach_ > 0 && goal > kShortestEyes && goal < kShortStandingEyes) {
    goal = std::max({goal, std::min(goal / kSeatedShare, kAssumedEyeHeight),
                     std::min(long_reach_ / kReachShare, kRareEyes)});
  } else if (eye_height_.started() && present > kShortStandingEyes && goal > kRareEyes &&
             goal > present + kLeastRareRise && usual_.seconds_held() < kRareRiseSeconds) {
    return;
  }
  if (goal > kShortestEyes && goal < kTallestEyes) eye_height_.Aim(goal);
}

void SeatedHeight::Observe(const Posture& posture, float seconds) {
  if (IsMeasurable(posture, usual_)) {
    const float common = Commonness(posture.height, kAverageSeatedEyes);
    usual_.Observe({posture.height, common, posture.buried ? 1 : common}, seconds);
    eye_height_.Aim(usual_.height());
  }
  eye_height_.Advance(seconds);
}

}  // namespace sinew
