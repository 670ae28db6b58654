#include "solver/stages/input/user_size.h"

#include "solver/math/rotation.h"

namespace sinew {
namespace {

constexpr float kLowestEyes = 0.85F;
constexpr float kHighestEyes = 2.25F;
constexpr float kPeriodSeconds = 20;
// Sitting lowers the eyes to about 0.73 of their height, and must not shrink the avatar.
constexpr float kLeastStandingShare = 0.82F;

// How high the eyes would be if the head were level.
float LevelEyeHeight(const Transform& head) { return (head * kNeckFromEyes).y - kNeckFromEyes.y; }

}  // namespace

void EyeHeightEstimator::Observe(const Transform& head, float unbent, float seconds) {
  const bool is_level = AxisY(head.orientation).y > 0.5F;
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
  if (std::abs(error) < 1e-4F) return;
  estimate_ += Clamp(error * Approach(seconds / 0.4F), -0.1F * seconds, 0.35F * seconds);
}

void EyeHeightEstimator::Remember(float height, float seconds) {
  steady_height_ += (height - steady_height_) * Approach(seconds / 0.25F);
  steady_seconds_ = std::abs(height - steady_height_) < 0.035F ? steady_seconds_ + seconds : 0;
  if (steady_seconds_ > 0.5F) highest_[0] = std::max(highest_[0], steady_height_);

  const float highest = std::max(highest_[0], highest_[1]);
  // An avatar that is too small locks its knees, which shows sooner than one that is too large.
  const bool differs = highest > goal_ + 0.004F || highest < goal_ - 0.01F;
  if (differs && highest > kLeastStandingShare * goal_) goal_ = highest;

  period_seconds_ += seconds;
  if (period_seconds_ > kPeriodSeconds) {
    period_seconds_ = 0;
    highest_ = {0, highest_[0]};
  }
}

}  // namespace sinew
