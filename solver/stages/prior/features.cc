#include "solver/stages/prior/features.h"

namespace sinew {
namespace {

constexpr std::size_t kLastHand = 2;
constexpr std::size_t kChest = 4;
constexpr std::size_t kWeightsStart = 102;
// Far past anything in training. A device that leaps across the room must not fling the body.
constexpr float kLargestFeature = 12;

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
  gained = elapsed > 0.01F ? (1 - kept) / elapsed : 1 - elapsed / 2;
}

Quat FeatureExtractor::Describe(const PriorDevices& devices, float seconds, Features& features) {
  const Decay quick(seconds, 0.04F);
  const Decay middle(seconds, 0.15F);
  const Decay slow(seconds, 0.5F);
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
  writer.Add(was.speed.Step(step, quick), 50);
  writer.Add(was.spin.Step(AxisX(head) - AxisX(was.pose.orientation), quick), 10);
  writer.Add(nodding_.Step(AxisZ(head) - AxisZ(was.pose.orientation), quick), 10);
  writer.Add(was.swing.Step(step, middle), 15);
  writer.Add(slow_eyes_.Step(step, slow), 5);
  writer.Add(slowest_eyes_.Step(step, Decay(seconds, 1.5F)), 2);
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
      writer.Add(position - eyes + kUp * (i > kChest ? 0.9F : 0.35F), 5);
      writer.Add(history.speed.Step(moved, quick), 50);
    }
    if (i <= kLastHand) {
      writer.Add(history.spin.Step(AxisX(turn) - AxisX(history.pose.orientation), quick), 10);
      writer.Add(history.swing.Step(moved, middle), 15);
    }
    history.pose = devices[i].pose;
  }
  features[kWeightsStart + 6] = Clamp(eyes.y - 0.95F, -1, 0.5F) * 5;
  features[kWeightsStart + 7] = Clamp(eyes.y - 0.97F, -0.06F, 0.06F) * 30;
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
