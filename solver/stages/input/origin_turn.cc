#include "solver/stages/input/origin_turn.h"

namespace sinew {

void FollowOriginTurn(const Transform& before, const Transform& after, Targets& targets) {
  constexpr float kRoomRadius = 2.5F;   // Metres: a wearer is seldom further from their origin,
  constexpr float kVehicleRadius = 4;   // and a vehicle seldom turns more tightly.
  constexpr float kLeastAngle = 1e-5F;  // Radians; less is rounding.
  constexpr float kLeastStep = 1e-4F;   // Seconds; a shorter step gives no rate.
  targets.turn_rate = 0;
  if (targets.seconds < kLeastStep) return;
  const Quat back = glm::conjugate(after.orientation);
  const float angle = YawBetween(Level(back * -AxisZ(before.orientation)), {0, 0, -1});
  if (std::abs(angle) < kLeastAngle) return;

  const Vec3 wearer = Level(targets.eyes.position) * targets.scale;
  const Vec3 swung = Level(back * (after * wearer - before * wearer)) -
                     targets.locomotion * (targets.scale * targets.seconds);
  const float on_foot = Ramp(Length(swung) / std::abs(angle), kVehicleRadius, kRoomRadius);
  targets.turn_rate = on_foot * angle / targets.seconds;
  targets.locomotion += swung * (on_foot / (targets.scale * targets.seconds));
}

}  // namespace sinew
