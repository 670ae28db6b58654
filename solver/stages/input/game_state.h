#ifndef SINEW_SOLVER_STAGES_INPUT_GAME_STATE_H_
#define SINEW_SOLVER_STAGES_INPUT_GAME_STATE_H_

#include <array>
#include <optional>

#include "sinew/tracking.h"

namespace sinew {

// A frame's game state laid over its avatar's, with unit orientations.
struct GameView {
  Transform origin;
  Vec3 velocity{0};
  std::array<std::optional<Ground>, 2> ground;
  std::array<std::optional<Transform>, 2> hand_pins;
  const BasePose* base_pose = nullptr;
  std::optional<Quat> gaze;
};

// The name of the first field that is not finite or out of range; null if all are sound.
const char* FindBadField(const GameState& game);

// Both must be sound, and outlive the result.
GameView MergeGameState(const GameState& frame, const GameState& avatar);

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_INPUT_GAME_STATE_H_
