#include "solver/frame/target.h"

namespace sinew {
namespace {

constexpr float kCoastSeconds = 0.08F;     // The time constant of a lost device's velocity.
constexpr float kHoldSeconds = 0.3F;       // Most losses are shorter, and go unseen.
constexpr float kFadeOutSeconds = 0.8F;    // A limb sinks to rest, and does not drop.
constexpr float kFadeInSeconds = 0.35F;    // Quicker, as the wearer is waiting for it.
constexpr float kHandOverSeconds = 0.25F;  // Hides the offset between two sources.
constexpr float kReturnSpeed = 1.2F;       // Metres a second, back from where a device lied.
constexpr float kLongestReturn = 0.8F;     // Seconds.
constexpr float kFastestCoast = 3;         // Metres a second; a last, wild sample flings nothing.
constexpr float kVelocitySeconds = 0.02F;  // Averages the velocity over about two frames.
constexpr float kLeastSeconds = 1e-4F;     // A shorter step gives no velocity.

}  // namespace

void Target::Start(const std::optional<Transform>& measured, std::uint8_t source) {
  *this = Target();
  if (!measured) return;
  pose_ = *measured;
  presence_ = 1;
  source_ = source;
  tracked_ = true;
}

void Target::Update(const std::optional<Transform>& measured, std::uint8_t source,
                    const Vec3& drift, float seconds) {
  if (!measured) {
    if (present()) Coast(drift, seconds);
    return;
  }
  const bool continues = tracked_ && source == source_;
  if (!continues) {
    const Vec3 expected = pose_.position + velocity_ * seconds;
    offset_ = {expected - measured->position,
               pose_.orientation * glm::conjugate(measured->orientation)};
    offset_share_ = present() ? 1 : 0;
    const float way_back = halted_ ? Length(offset_.position) / kReturnSpeed : 0;
    hand_over_seconds_ = Clamp(way_back, kHandOverSeconds, kLongestReturn);
    halted_ = false;
  }
  offset_share_ = std::max(0.0F, offset_share_ - seconds / hand_over_seconds_);

  const Vec3 before = pose_.position;
  pose_ = *measured;
  if (offset_share_ > 0) {
    const float share = Ramp(offset_share_, 0, 1);
    pose_.position += offset_.position * share;
    pose_.orientation = Nlerp(kNoRotation, offset_.orientation, share) * pose_.orientation;
  }
  if (continues && seconds > kLeastSeconds) {
    const Vec3 velocity = NoLongerThan((pose_.position - before) * (1 / seconds), kFastestCoast);
    velocity_ = Lerp(velocity_, velocity, Approach(seconds / kVelocitySeconds));
  }
  presence_ = std::min(1.0F, presence_ + seconds / kFadeInSeconds);
  lost_seconds_ = 0;
  source_ = source;
  tracked_ = true;
}

void Target::Halt() {
  velocity_ = Vec3(0);
  halted_ = true;
}

void Target::Coast(const Vec3& drift, float seconds) {
  const float slowed = Approach(seconds / kCoastSeconds);
  pose_.position += velocity_ * (kCoastSeconds * slowed);
  velocity_ *= 1 - slowed;
  lost_seconds_ += seconds;
  // The velocity holds the body's own motion at first, so the drift takes over as it dies.
  pose_.position += drift * Approach(lost_seconds_ / kCoastSeconds);
  if (lost_seconds_ > kHoldSeconds) {
    presence_ = std::max(0.0F, presence_ - seconds / kFadeOutSeconds);
  }
  if (!present()) velocity_ = Vec3(0);
  tracked_ = false;
}

void Target::Apply(const Carry& carry) {
  if (!present()) return;
  pose_ = carry.Pose(pose_);
  velocity_ = carry.Direction(velocity_);
  offset_.position = carry.Direction(offset_.position);
  offset_.orientation = carry.Turn(offset_.orientation) * glm::conjugate(carry.rigid.orientation);
}

}  // namespace sinew
