#ifndef SINEW_FORMATS_RECORDING_TIME_LINE_H_
#define SINEW_FORMATS_RECORDING_TIME_LINE_H_

#include <cstdint>
#include <optional>

namespace sinew {

// Tells how much time really passed between the frames of a recording, whose clock may hold a
// wrong time or start again where two takes were joined.
class TimeLine {
 public:
  // Seconds. A longer step is no longer one from frame to frame.
  static constexpr double kLongestInterval = 0.25;
  // Seconds. Nobody records a longer wait on purpose: it is another sitting, or another clock.
  static constexpr double kLongestPause = 600;

  enum class Kind : std::uint8_t {
    kInterval,  // Also the first frame's, of no length.
    kPause,
    kStray,     // This frame alone has a wrong time. No time passes.
    kNewClock,  // One usual interval passes.
  };
  struct Step {
    Kind kind = Kind::kInterval;
    double seconds = 0;
  };

  // Whether only the frame after one of this time can tell what kind of step it is.
  bool IsLeap(std::int64_t time_ns) const;
  // The step to a frame. `next_ns` is the time of the frame after it, if that is known.
  Step Advance(std::int64_t time_ns, std::optional<std::int64_t> next_ns);
  double usual_interval() const { return usual_interval_; }  // Seconds.

 private:
  std::optional<std::int64_t> last_ns_;
  double usual_interval_ = 1.0 / 90;
};

// Any two times will do.
double SecondsBetween(std::int64_t earlier_ns, std::int64_t later_ns);

}  // namespace sinew

#endif  // SINEW_FORMATS_RECORDING_TIME_LINE_H_
