#include "solver/stages/input/game_state.h"

#include <algorithm>

#include "solver/math/rotation.h"
#include "solver/stages/input/sources.h"

namespace sinew {
namespace {

constexpr float kFastestLocomotion = 1000;  // Metres a second; more is a fault, not a vehicle.

bool IsRotation(const Quat& q) { return Sanitise({Vec3(0), q}).has_value(); }
bool IsPlace(const Vec3& v) { return Sanitise({v, kNoRotation}).has_value(); }
bool IsShare(float weight) { return weight >= 0 && weight <= 1; }

bool IsSound(const BasePose& base) {
  return std::ranges::all_of(base.rotations.values, IsRotation) && IsPlace(base.hips_offset) &&
         IsShare(base.trunk_weight) && IsShare(base.head_weight) &&
         std::ranges::all_of(base.arm_weights, IsShare) &&
         std::ranges::all_of(base.leg_weights, IsShare) &&
         std::ranges::all_of(base.finger_weights, IsShare);
}

template <typename T>
const std::optional<T>& Either(const std::optional<T>& first, const std::optional<T>& second) {
  return first ? first : second;
}

}  // namespace

const char* FindBadField(const GameState& game) {
  if (game.origin && !Sanitise(*game.origin)) return "origin";
  if (game.velocity && !(Length(*game.velocity) < kFastestLocomotion)) return "velocity";
  for (const auto& ground : game.ground) {
    if (ground && !(IsPlace(kUp * ground->height) && IsPlace(ground->normal))) return "ground";
  }
  for (const auto& pin : game.hand_pins) {
    if (pin && !Sanitise(*pin)) return "hand pin";
  }
  if (game.base_pose && !IsSound(*game.base_pose)) return "base pose";
  if (game.gaze && !IsRotation(*game.gaze)) return "gaze";
  return nullptr;
}

GameView MergeGameState(const GameState& frame, const GameState& avatar) {
  GameView view;
  if (const auto& origin = Either(frame.origin, avatar.origin)) {
    view.origin = {origin->position, Unit(origin->orientation)};
  }
  view.velocity = Either(frame.velocity, avatar.velocity).value_or(Vec3(0));
  for (const Side side : kSides) {
    view.ground[side] = Either(frame.ground[side], avatar.ground[side]);
    if (const auto& pin = Either(frame.hand_pins[side], avatar.hand_pins[side])) {
      view.hand_pins[side] = Sanitise(*pin);
    }
  }
  if (const auto& base = Either(frame.base_pose, avatar.base_pose)) view.base_pose = &*base;
  if (const auto& gaze = Either(frame.gaze, avatar.gaze)) view.gaze = Unit(*gaze);
  return view;
}

}  // namespace sinew
