#include "solver/stages/input/user_size.h"

#include "solver/math/rotation.h"

namespace sinew {
namespace {

// Metres, from a child to a very tall adult. A headset on a desk is lower.
constexpr float kLowestEyes = 0.85F;
constexpr float kHighestEyes = 2.25F;
constexpr float kPeriodSeconds = 20;      // A height is remembered for one to two of these.
constexpr float kLevelHeadCosine = 0.5F;  // Past 60 degrees of tilt, the wearer is not upright.
// A height counts once it has stayed near its own average, which that of a jump does not.
constexpr float kAverageSeconds = 0.25F;
constexpr float kSteadyMetres = 0.035F;
constexpr float kSteadySeconds = 0.5F;
// An avatar that is too small locks its knees, which shows sooner than one that is too large.
constexpr float kGrowPastMetres = 0.004F;
constexpr float kShrinkPastMetres = 0.01F;
constexpr float kFastestGrowth = 0.35F;  // Metres a second.
constexpr float kFastestShrinking = 0.1F;
constexpr float kResizeSeconds = 0.4F;   // The time constant of a resize, which must not be seen.
constexpr float kSettledMetres = 1e-4F;  // Ends a resize, so that the scale comes to rest.
// Sitting lowers the eyes to about 0.73 of their height, and must not shrink the avatar.
constexpr float kLeastStandingShare = 0.82F;

// How high the eyes would be if the head were level.
float LevelEyeHeight(const Transform& head) { return (head * kNeckFromEyes).y - kNeckFromEyes.y; }

}  // namespace

void EyeHeightEstimator::Observe(const Transform& head, float unbent, float seconds) {
  const bool is_level = AxisY(head.orientation).y > kLevelHeadCosine;
  const float height = std::max(is_level ? LevelEyeHeight(head) : 0, unbent);
  const bool plausible = height > kLowestEyes && height < kHighestEyes;
  if (plausible && steady_height_ == 0) {
    // Once the avatar has been seen at the assumed size, even the first figure is eased in.
    if (!started_) estimate_ = height;
    goal_ = steady_height_ = height;
    highest_ = {height, height};
  } else if (plausible) {
    Remember(height, seconds);
  }
  started_ = true;
  const float error = goal_ - estimate_;
  if (std::abs(error) < kSettledMetres) return;
  estimate_ += Clamp(error * Approach(seconds / kResizeSeconds), -kFastestShrinking * seconds,
                     kFastestGrowth * seconds);
}

void EyeHeightEstimator::Remember(float height, float seconds) {
  steady_height_ += (height - steady_height_) * Approach(seconds / kAverageSeconds);
  steady_seconds_ =
      std::abs(height - steady_height_) < kSteadyMetres ? steady_seconds_ + seconds : 0;
  if (steady_seconds_ > kSteadySeconds) highest_[0] = std::max(highest_[0], steady_height_);

  const float highest = std::max(highest_[0], highest_[1]);
  const bool differs = highest > goal_ + kGrowPastMetres || highest < goal_ - kShrinkPastMetres;
  if (differs && highest > kLeastStandingShare * goal_) goal_ = highest;

  period_seconds_ += seconds;
  if (period_seconds_ > kPeriodSeconds) {
    period_seconds_ = 0;
    highest_ = {0, highest_[0]};
  }
}

}  // namespace sinew
