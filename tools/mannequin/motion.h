#ifndef SINEW_TOOLS_MANNEQUIN_MOTION_H_
#define SINEW_TOOLS_MANNEQUIN_MOTION_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sinew/tracking.h"

namespace sinew {

// Each starts at the origin facing -Z, and goes on smoothly for ever.
enum class Motion : std::uint8_t {
  kStand,      // Sways, and looks about.
  kWalk,       // At 1 m/s, turning left around (-kWalkRadius, 0, 0).
  kWave,       // With the right hand.
  kReach,      // Forward, overhead, out and across, with either hand.
  kCrouch,     // Until the eyes are about 1 m high.
  kTurn,       // On the spot, either way, head first.
  kSwordplay,  // Cuts and a thrust with the right hand; the left holds a shield.
  kTour,       // All of the above, one after another.
};
inline constexpr std::array<Motion, 8> kMotions = {
    Motion::kStand,  Motion::kWalk, Motion::kWave,      Motion::kReach,
    Motion::kCrouch, Motion::kTurn, Motion::kSwordplay, Motion::kTour};
inline constexpr float kWalkRadius = 1.5F;

// Such as "walk".
std::string_view MotionName(Motion motion);
std::optional<Motion> MotionFromName(std::string_view name);

// The seconds in which a motion shows all that it does.
double MotionSeconds(Motion motion);

// Head and wrists of a person with the default mannequin's build, `seconds` (not negative) into a
// motion, which is also the frame's time.
TrackingFrame GenerateTracking(Motion motion, double seconds);

// The frames of MotionSeconds(motion).
std::vector<TrackingFrame> GenerateRecording(Motion motion, double rate_hz = 90);

// The same, evenly spaced, but ending with the poses of the first frame.
std::vector<TrackingFrame> GenerateLoop(Motion motion, double rate_hz = 90);

}  // namespace sinew

#endif  // SINEW_TOOLS_MANNEQUIN_MOTION_H_
