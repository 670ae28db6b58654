#ifndef SINEW_TOOLS_MANNEQUIN_POSTURE_H_
#define SINEW_TOOLS_MANNEQUIN_POSTURE_H_

#include "sinew/tracking.h"

namespace sinew::mannequin {

// Joint angles in degrees, from an arm that hangs straight with its palm to the thigh.
struct ArmPosture {
  float forward = 2;
  float out = 9;
  float inward = 10;  // The upper arm's turn about itself.
  float elbow = 16;
  float pronation = 10;
  float flexion = 0;    // Of the wrist, toward the palm.
  float deviation = 0;  // Of the wrist, toward the thumb.
};

// A body given by its joints, so that whatever is tracked on it is within a person's reach.
// Angles are degrees, and turns are to the left. The default stands at ease.
struct Posture {
  Vec3 shift{0};  // Of the hips, in metres.
  float heading = 0;
  float lean = 0;       // Of the trunk, forward.
  float twist = 0;      // Of the chest.
  float look_left = 0;  // From the heading.
  float look_up = 0;    // From level.
  ArmPosture left;
  ArmPosture right;
};

Posture Mix(const Posture& from, const Posture& to, float share);

// What a headset and tracked hands would report.
TrackingFrame Track(const Posture& posture);

}  // namespace sinew::mannequin

#endif  // SINEW_TOOLS_MANNEQUIN_POSTURE_H_
