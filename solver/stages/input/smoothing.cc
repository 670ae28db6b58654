#include "solver/stages/input/smoothing.h"

#include "solver/math/rotation.h"

namespace sinew {
namespace {

constexpr float kSpeedCutoffHz = 4;     // Keeps jitter from counting as speed.
constexpr float kShortestStep = 1e-5F;  // Seconds; a shorter one gives no speed.

float LowPassShare(float cutoff_hz, float seconds) {
  const float pull = 2 * kPi * cutoff_hz * seconds;
  return pull / (1 + pull);
}

}  // namespace

void Smoother::Device::Filter(const Smoothing& settings, float seconds,
                              std::optional<Transform>& pose) {
  if (!pose || !smoothed) {
    *this = {.smoothed = pose, .raw = pose.value_or(Transform())};
    return;
  }
  if (seconds > kShortestStep) {
    const Quat turned = pose->orientation * glm::conjugate(raw.orientation);
    const Vec3 turn = Vec3(turned.x, turned.y, turned.z) * std::copysign(2.0F, turned.w);
    const float share = LowPassShare(kSpeedCutoffHz, seconds);
    velocity = Lerp(velocity, (pose->position - raw.position) * (1 / seconds), share);
    spin = Lerp(spin, turn * (1 / seconds), share);
    raw = *pose;
  }
  const float position_hz = settings.min_cutoff_hz + settings.position_beta * Length(velocity);
  const float rotation_hz = settings.min_cutoff_hz + settings.rotation_beta * Length(spin);
  smoothed = {Lerp(smoothed->position, pose->position, LowPassShare(position_hz, seconds)),
              Nlerp(smoothed->orientation, pose->orientation, LowPassShare(rotation_hz, seconds))};
  pose = smoothed;
}

void Smoother::Filter(const Smoothing& settings, float seconds, Sources& sources) {
  head_.Filter(settings, seconds, sources.head);
  for (const Side side : kSides) {
    if (sources.hand_sources[side] != hand_sources_[side]) wrists_[side] = Device();
    wrists_[side].Filter(settings, seconds, sources.wrists[side]);
  }
  hand_sources_ = sources.hand_sources;
  for (int i = 0; i < kTrackerCount; ++i)
    trackers_[i].Filter(settings, seconds, sources.trackers[i]);
}

}  // namespace sinew
