#ifndef SINEW_SOLVER_STAGES_INPUT_TRACKER_MOUNTS_H_
#define SINEW_SOLVER_STAGES_INPUT_TRACKER_MOUNTS_H_

#include <algorithm>
#include <array>

#include "sinew/calibration.h"
#include "solver/stages/input/posture.h"

namespace sinew {

inline bool HasCalibratedTrackers(const Calibration& calibration) {
  return std::ranges::any_of(calibration.trackers,
                             [](const auto& mount) { return mount.has_value(); });
}

// Files each calibrated tracker under the place where it is worn, with the pose of its joint.
void ApplyCalibratedMounts(const Calibration& calibration, Sources& sources);

// How one tracker sits on its joint. It is taken to be right on it, unturned, until what is seen
// differs from that by more than people's stances do: a little for long, or a lot for a second.
class MountEstimate {
 public:
  // How far people's joints stay from where they are expected.
  struct Spread {
    Vec3 radians;  // Of pitch, yaw and roll.
    float metres;
  };

  // `seen` is the joint's expected pose in the tracker's frame.
  void Observe(const Transform& seen, const Spread& spread, float seconds);
  void Advance(float seconds);
  bool IsMoving() const;  // The joint is on its way to a new place.
  Transform JointAt(const Transform& tracker) const {
    return on_joint_ ? tracker : tracker * shown_;
  }

 private:
  Transform recent_;  // An average of what was seen.
  float recent_seconds_ = 0;
  float scatter_ = 0;  // About that average, in spreads.
  Transform goal_;
  float goal_seconds_ = 0;  // Behind its average; 0 for a tracker that is on its joint.
  Transform shown_;
  bool on_joint_ = true;
};

// Learns how uncalibrated trackers are strapped on, from the moments at which their wearer stands
// square: pelvis and chest then face as the head does, under it, and planted feet are flat.
class TrackerMounts {
 public:
  struct Wearer {
    const Posture& posture;
    float eye_height;
    float floor;  // In the tracking space.
  };

  void Observe(const Sources& sources, const Calibration& calibration, const Wearer& wearer,
               float seconds);
  Transform JointAt(Tracker role, const Transform& tracker) const {
    return mounts_[static_cast<int>(role)].JointAt(tracker);
  }
  bool IsMoving() const { return std::ranges::any_of(mounts_, &MountEstimate::IsMoving); }

 private:
  std::array<bool, 2> FindPlantedFeet(const Sources& sources, float floor, float seconds);
  void Measure(const Sources& sources, const Calibration& calibration, const Wearer& wearer,
               const std::array<bool, 2>& planted, float seconds);

  std::array<MountEstimate, kTrackerCount> mounts_;
  std::array<Vec3, 2> trailing_feet_{};  // A moment behind the foot trackers.
};

}  // namespace sinew

#endif  // SINEW_SOLVER_STAGES_INPUT_TRACKER_MOUNTS_H_
