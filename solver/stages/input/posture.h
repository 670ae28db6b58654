#ifndef SINEW_SOLVER_STAGES_INPUT_POSTURE_H_
#define SINEW_SOLVER_STAGES_INPUT_POSTURE_H_

#include "solver/stages/input/sources.h"

namespace sinew {

// What head and hands show of the way that a wearer holds themselves. Lengths are in metres.
struct Posture {
  Vec3 neck{0};
  Vec3 right{1, 0, 0};    // Level, across the head.
  float uprightness = 0;  // The cosine of the head's tilt.
  float height = 0;       // Of the eyes if the head were level, averaged over a step.
  float bob = 0;          // The mean distance of the eyes from that average.
  bool steady = false;    // The height has lasted longer than the top of a jump does.
  float speed = 0;        // Over the floor, in metres a second.
  bool walking = false;   // Has lately gone further than anyone leans.

  bool has_hands = false;  // Both are tracked, where a wearer's could be.
  float reach = 0;         // The longer distance from a shoulder to its wrist, lately.
  bool arms_hang =
      false;            // They reach down as far as those of a person of this height, or further.
  bool buried = false;  // The head or both hands are under the floor.
};

class PostureReader {
 public:
  // `sources` has a head. `floor` is in its space.
  const Posture& Read(const Sources& sources, float floor, float seconds);

 private:
  void ReadHeight(float height, float seconds);
  void ReadTravel(const Vec3& neck, float seconds);
  void ReadArms(const Sources& sources, float floor, float seconds);

  Posture posture_;
  bool started_ = false;
  float steady_seconds_ = 0;
  float last_step_ = 0;
  Vec3 velocity_{0};
  Vec3 waypoint_{0};
  float walking_seconds_left_ = 0;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_INPUT_POSTURE_H_
