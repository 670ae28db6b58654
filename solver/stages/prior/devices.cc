#include "solver/stages/prior/devices.h"

namespace sinew {
namespace {

// No arm reaches much past half the eye height, so a hand beyond that says nothing of the body.
constexpr float kHandInReach = 0.56F;  // In eye heights from the eyes.
constexpr float kHandOutOfReach = 0.72F;

}  // namespace

PriorDevices DevicesOf(const Targets& targets, const Proportions& proportions) {
  const float floor = std::min(targets.ground[kLeft].height, targets.ground[kRight].height);
  const auto device = [&](const Transform& pose, float weight) {
    return PriorDevice{
        {(pose.position - kUp * floor) * (1 / proportions.eye_height), pose.orientation}, weight};
  };
  const auto of = [&](const Target& target) { return device(target.pose(), target.weight()); };
  const auto hand = [&](const Target& target) {
    const float distance =
        Length(target.pose().position - targets.eyes.position) / proportions.eye_height;
    return device(target.pose(), target.weight() * Ramp(distance, kHandOutOfReach, kHandInReach));
  };
  return {device(targets.eyes, 1),
          hand(targets.hands[kLeft]),
          hand(targets.hands[kRight]),
          of(targets.tracker(Tracker::kHips)),
          of(targets.tracker(Tracker::kChest)),
          of(targets.tracker(Tracker::kLeftFoot)),
          of(targets.tracker(Tracker::kRightFoot))};
}

}  // namespace sinew
