#ifndef SINEW_SOLVER_STAGES_INPUT_FLOOR_ERROR_H_
#define SINEW_SOLVER_STAGES_INPUT_FLOOR_ERROR_H_

#include "solver/stages/input/posture.h"
#include "solver/stages/input/usual_height.h"

namespace sinew {

// How far the floor that a wearer stands on is above the one that runtime and calibration give.
// It is 0 unless the devices show that it cannot be.
class FloorError {
 public:
  // How high the surface under the foot trackers is now, over the given floor. Call it first.
  // `ankle_height` is that of the trackers over the soles, or 0.
  float FindSupport(const Sources& sources, float given_floor, float ankle_height, float seconds);

  // `posture` and `usual` are measured from that surface.
  void Observe(const Posture& posture, const UsualHeight& usual, float eye_height, float seconds);

  float metres() const { return metres_; }

 private:
  void FollowFeet(const Posture& posture, const UsualHeight& usual, float seconds);
  void FollowHead(const Posture& posture, const UsualHeight& usual, float eye_height,
                  float seconds);

  float support_ = 0;
  float feet_seconds_left_ = 0;
  float standing_seconds_ = 0;  // At a height that the given floor does not explain.
  float standing_height_ = 0;
  float goal_ = 0;
  float metres_ = 0;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_INPUT_FLOOR_ERROR_H_
