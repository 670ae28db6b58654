#include "solver/stages/prior/features.h"

namespace sinew {
namespace {

constexpr std::size_t kLastHand = 2;
constexpr std::size_t kChest = 4;
constexpr std::size_t kWeightsStart = 102;
// Far past anything in training. A device that leaps across the room must not fling the body.
constexpr float kLargestFeature = 12;

// The weights were trained with the values below, so a change to one needs new weights.
// Time constants, in seconds, over which change is measured.
constexpr float kQuickSeconds = 0.04F;
constexpr float kMiddleSeconds = 0.15F;
constexpr float kSlowSeconds = 0.5F;
constexpr float kSlowestSeconds = 1.5F;
// Gains that bring each kind of feature to a size of about 1.
constexpr float kSpeedGain = 50;
constexpr float kSpinGain = 10;
constexpr float kSwingGain = 15;
constexpr float kSlowGain = 5;
constexpr float kSlowestGain = 2;
constexpr float kPlaceGain = 5;
constexpr float kFineHeightGain = 30;
// In eye heights: the usual values, which are taken off, and the ranges about them.
constexpr float kFeetBelowEyes = 0.9F;
constexpr float kOthersBelowEyes = 0.35F;
constexpr float kUsualHeight = 0.95F;
constexpr float kMostAboveUsual = 0.5F;
constexpr float kWalkingHeight = 0.97F;
constexpr float kWalkingBob = 0.06F;

// Appends vectors to the features, as the heading sees them.
struct FeatureWriter {
  void Add(const Vec3& v, float gain = 1) {
    const Vec3 limited = NoLongerThan(v * gain, kLargestFeature) * weight;
    *next++ = right.x * limited.x + right.z * limited.z;
    *next++ = limited.y;
    *next++ = right.x * limited.z - right.z * limited.x;
  }

  float* next;
  Vec3 right;
  float weight = 1;
};

}  // namespace

FeatureExtractor::Decay::Decay(float seconds, float time_constant) {
  const float elapsed = seconds / time_constant;
  kept = std::exp(-elapsed);
  // The series, where the difference would cancel.
  gained = elapsed > 0.01F ? (1 - kept) / elapsed : 1 - elapsed / 2;
}

Quat FeatureExtractor::Describe(const PriorDevices& devices, float seconds, Features& features) {
  const Decay quick(seconds, kQuickSeconds);
  const Decay middle(seconds, kMiddleSeconds);
  const Decay slow(seconds, kSlowSeconds);
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (!history_[i].seen) history_[i] = {.pose = devices[i].pose};
    history_[i].seen = devices[i].weight > 0;
  }

  const auto& [eyes, head] = devices[0].pose;
  History& was = history_[0];
  const Vec3 step = eyes - was.pose.position;
  const Vec3 facing = Facing(head);
  const Quat heading =
      YawToward(facing - turning_.Step(facing - Facing(was.pose.orientation), slow));
  FeatureWriter writer{.next = features.data(), .right = AxisX(heading)};
  writer.Add(AxisX(head));
  writer.Add(AxisZ(head));
  writer.Add(was.speed.Step(step, quick), kSpeedGain);
  writer.Add(was.spin.Step(AxisX(head) - AxisX(was.pose.orientation), quick), kSpinGain);
  writer.Add(nodding_.Step(AxisZ(head) - AxisZ(was.pose.orientation), quick), kSpinGain);
  writer.Add(was.swing.Step(step, middle), kSwingGain);
  writer.Add(slow_eyes_.Step(step, slow), kSlowGain);
  writer.Add(slowest_eyes_.Step(step, Decay(seconds, kSlowestSeconds)), kSlowestGain);
  was.pose = devices[0].pose;

  std::fill(writer.next, features.data() + features.size(), 0.0F);
  for (std::size_t i = 1; i < devices.size(); ++i) {
    const auto& [position, turn] = devices[i].pose;
    History& history = history_[i];
    writer.weight = features[kWeightsStart + i - 1] = devices[i].weight;
    const Vec3 moved = position - history.pose.position;
    writer.Add(AxisX(turn));
    writer.Add(AxisZ(turn));
    if (i != kChest) {
      writer.Add(position - eyes + kUp * (i > kChest ? kFeetBelowEyes : kOthersBelowEyes),
                 kPlaceGain);
      writer.Add(history.speed.Step(moved, quick), kSpeedGain);
    }
    if (i <= kLastHand) {
      writer.Add(history.spin.Step(AxisX(turn) - AxisX(history.pose.orientation), quick),
                 kSpinGain);
      writer.Add(history.swing.Step(moved, middle), kSwingGain);
    }
    history.pose = devices[i].pose;
  }
  features[kWeightsStart + 6] = Clamp(eyes.y - kUsualHeight, -1, kMostAboveUsual) * kPlaceGain;
  features[kWeightsStart + 7] =
      Clamp(eyes.y - kWalkingHeight, -kWalkingBob, kWalkingBob) * kFineHeightGain;
  return heading;
}

void FeatureExtractor::Apply(const Carry& carry) {
  for (History& history : history_) {
    history.pose = carry.Pose(history.pose);
    for (Change* change : {&history.speed, &history.swing, &history.spin}) {
      change->value = carry.Direction(change->value);
    }
  }
  for (Change* change : {&nodding_, &turning_, &slow_eyes_, &slowest_eyes_}) {
    change->value = carry.Direction(change->value);
  }
}

}  // namespace sinew
