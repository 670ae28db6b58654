#include "formats/recording/tracking_check.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "formats/recording/time_line.h"

namespace sinew {
namespace {

// Fewer frames may well share a time, or all have lost their devices.
constexpr std::int64_t kFramesToBeSure = 10;
// A stretch of a second is worth a warning, as where a take in another unit was joined on.
constexpr std::int64_t kFramesToWarn = 90;
constexpr double kUsualShare = 0.9;
// No device is sampled at 5 kHz, while 10 Hz in microseconds is half of this.
constexpr double kShortestStepNs = 200'000;
// Metres. No body is that large, and the smallest in centimetres is larger.
constexpr float kLargestBody = 10;
// Past a body in millimetres, a position is a fault of the device.
constexpr float kLargestBodyInMillimetres = 3000;
// A seated wearer's eyes in inches. With no other device, only such a height shows the unit.
constexpr float kLowestEyesInOtherUnit = 40;
constexpr float kHighestEyesInCentimetres = 300;

using Device = std::pair<const char*, const v1::TrackedPose*>;

// The head comes first.
auto DevicesOf(const v1::TrackingFrame& frame) {
  const v1::HandTracking& left = frame.left_hand();
  const v1::HandTracking& right = frame.right_hand();
  return std::to_array<Device>({{"head", &frame.head()},
                                {"left_hand.wrist", &left.wrist()},
                                {"left_hand.palm", &left.palm()},
                                {"left_hand.grip", &left.grip()},
                                {"left_hand.aim", &left.aim()},
                                {"right_hand.wrist", &right.wrist()},
                                {"right_hand.palm", &right.palm()},
                                {"right_hand.grip", &right.grip()},
                                {"right_hand.aim", &right.aim()},
                                {"hips", &frame.hips()},
                                {"chest", &frame.chest()},
                                {"left_foot", &frame.left_foot()},
                                {"right_foot", &frame.right_foot()},
                                {"left_knee", &frame.left_knee()},
                                {"right_knee", &frame.right_knee()},
                                {"left_elbow", &frame.left_elbow()},
                                {"right_elbow", &frame.right_elbow()}});
}

float DistanceBetween(const v1::Vector3& one, const v1::Vector3& other) {
  return std::hypot(one.x() - other.x(), one.y() - other.y(), one.z() - other.z());
}

// A lost device is often written with zeros or NaN.
bool HasPlace(const v1::TrackedPose& pose) {
  return pose.has_position() && std::isnormal(DistanceBetween(pose.position(), {}));
}

bool HasUnitOrientation(const v1::TrackedPose& pose) {
  const v1::Quaternion& turn = pose.orientation();
  return std::abs(std::hypot(std::hypot(turn.x(), turn.y(), turn.z()), turn.w()) - 1) < 0.5F;
}

// Controllers may be left far away and a wearer may stand anywhere, but not both far from every
// device and that high above them or the floor.
bool IsGiant(const v1::TrackingFrame& frame, std::span<const Device> others) {
  const v1::Vector3& head = frame.head().position();
  const v1::Vector3* nearest = nullptr;
  for (const auto& [name, pose] : others) {
    if (HasPlace(*pose) && (nearest == nullptr || DistanceBetween(pose->position(), head) <
                                                      DistanceBetween(*nearest, head))) {
      nearest = &pose->position();
    }
  }
  if (nearest == nullptr) {
    return head.y() > kLowestEyesInOtherUnit && head.y() < kLargestBodyInMillimetres &&
           !frame.game().has_left_ground() && !frame.game().has_right_ground();
  }
  const float distance = DistanceBetween(*nearest, head);
  return distance > kLargestBody && distance < kLargestBodyInMillimetres &&
         std::max(std::abs(head.y()), std::abs(head.y() - nearest->y())) > kLargestBody;
}

// By what a frame's step would be at 10 to 1,000 Hz.
const char* TimeUnitOf(double mean_step) {
  if (mean_step < 0.5) return "seconds";
  return mean_step < 500 ? "milliseconds" : "microseconds";
}

}  // namespace

void TrackingCheck::Tally::Count(bool seen, std::int64_t line) {
  ++chances;
  if (seen && count++ == 0) first_line = line;
}

bool TrackingCheck::Tally::IsUsual() const {
  return count > 0 && static_cast<double>(count) >= kUsualShare * static_cast<double>(chances);
}

void TrackingCheck::Add(const v1::TrackingFrame& frame, std::int64_t line) {
  if (frames_++ == 0) first_line_ = line;
  AddTime(frame.time_ns(), line);
  const auto devices = DevicesOf(frame);
  for (const auto& [name, pose] : devices) {
    has_any_orientation_ |= pose->has_orientation();
    if (HasPlace(*pose)) unturned_[name].Count(!HasUnitOrientation(*pose), line);
  }
  if (!HasPlace(frame.head())) return;
  if (giant_frames_.count == 0) giant_height_ = frame.head().position().y();
  giant_frames_.Count(IsGiant(frame, std::span(devices).subspan(1)), line);
}

void TrackingCheck::AddTime(std::int64_t time_ns, std::int64_t line) {
  const double step_ns = 1e9 * SecondsBetween(last_ns_.value_or(time_ns), time_ns);
  last_ns_ = time_ns;
  time_changes_ |= step_ns != 0;
  if (step_ns <= 0) return;
  tiny_steps_.Count(step_ns < kShortestStepNs, line);
  if (step_ns < kShortestStepNs) tiny_steps_ns_ += step_ns;
}

void TrackingCheck::JudgeTimes(std::vector<Finding>& findings) const {
  const bool is_sure = frames_ >= kFramesToBeSure;
  if (tiny_steps_.IsUsual()) {
    const double mean_step = tiny_steps_ns_ / static_cast<double>(frames_ - 1);
    findings.push_back(
        {tiny_steps_.first_line,
         absl::StrCat("'time_ns' rises by about ", mean_step, " a frame, so it seems to be in ",
                      TimeUnitOf(mean_step), "; it must be in nanoseconds"),
         is_sure});
  }
  if (time_changes_ || frames_ == 1) return;
  const std::int64_t time_ns = last_ns_.value_or(0);
  if (time_ns == 0) {
    findings.push_back(
        {first_line_, "no frame has a time; each needs 'time_ns', in nanoseconds", is_sure});
  } else if (is_sure) {
    // Fractions were rounded away, so a short take in seconds has one small time.
    findings.push_back({first_line_,
                        absl::StrCat("'time_ns' is ", time_ns,
                                     " in every frame; it must be in nanoseconds, not seconds"),
                        std::abs(static_cast<double>(time_ns)) < kShortestStepNs});
  }
}

void TrackingCheck::JudgePositions(std::vector<Finding>& findings) const {
  if (!giant_frames_.IsUsual() && giant_frames_.count < kFramesToWarn) return;
  findings.push_back(
      {giant_frames_.first_line,
       absl::StrCat("no person is that large (the head is at y = ", giant_height_,
                    "), so positions seem to be in ",
                    giant_height_ > kHighestEyesInCentimetres ? "millimetres" : "centimetres",
                    "; they must be in metres"),
       giant_frames_.IsUsual()});
}

void TrackingCheck::JudgeOrientations(std::vector<Finding>& findings) const {
  for (const auto& [device, tally] : unturned_) {
    if (tally.count < tally.chances) continue;
    findings.push_back({tally.first_line,
                        absl::StrCat("'", device,
                                     "' has positions but no orientation in any frame, so it is "
                                     "never tracked; 'orientation' must be a unit quaternion"),
                        !has_any_orientation_ && tally.count >= kFramesToBeSure});
  }
}

absl::StatusOr<std::vector<std::string>> TrackingCheck::Judge() const {
  std::vector<Finding> findings;
  if (frames_ > 0) JudgeTimes(findings);
  JudgePositions(findings);
  JudgeOrientations(findings);
  std::vector<std::string> warnings;
  for (const Finding& finding : findings) {
    warnings.push_back(absl::StrCat("line ", finding.line, ": ", finding.cause));
    if (finding.is_plain) return absl::InvalidArgumentError(warnings.back());
  }
  return warnings;
}

}  // namespace sinew
