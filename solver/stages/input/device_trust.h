#ifndef SINEW_SOLVER_STAGES_INPUT_DEVICE_TRUST_H_
#define SINEW_SOLVER_STAGES_INPUT_DEVICE_TRUST_H_

#include <array>
#include <optional>

#include "solver/stages/input/sources.h"

namespace sinew {

// Takes out the devices that cannot be where they say, until they have behaved for a moment. The
// head is never doubted, since its wearer sees from it, and a hand may move at any speed.
class DeviceTrust {
 public:
  struct Frame {
    float eye_height;  // The wearer's, in metres.
    float seconds;
    bool recentred;
  };

  // The trackers of `sources` are filed by where they are worn.
  void Screen(const Frame& frame, Sources& sources);

 private:
  struct TrackerRecord {
    // `carried` is how far the head moved.
    bool Leapt(const Transform& pose, const Vec3& carried, float seconds);

    std::optional<Transform> last;
    float speed = 0;  // The greatest of late, in metres a second.
    float doubt_seconds = 0;
  };
  struct HandRecord {
    bool IsBadGuess(const Vec3& place, bool inferred, const Vec3& neck, float seconds);

    Vec3 last{0};
    std::optional<Vec3> tracked_from_neck;  // Where it was when it was last tracked.
    float frozen_seconds = 0;
    float doubt_seconds = 0;
  };

  void ScreenHands(const std::optional<Vec3>& neck, float size, float seconds, Sources& sources);

  std::optional<Vec3> last_neck_;
  std::array<HandRecord, 2> hands_;
  std::array<TrackerRecord, kTrackerCount> trackers_;
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_INPUT_DEVICE_TRUST_H_
