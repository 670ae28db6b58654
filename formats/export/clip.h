#ifndef SINEW_FORMATS_EXPORT_CLIP_H_
#define SINEW_FORMATS_EXPORT_CLIP_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sinew/geometry.h"
#include "sinew/v1/pose.pb.h"

namespace sinew {

// One pose, with a rotation and, where the joint translates, a translation for each joint.
struct Key {
  double seconds = 0;
  Transform root;
  float scale = 1;
  std::vector<Quat> rotations;
  std::vector<Vec3> translations;
  std::optional<Quat> gaze;
  std::map<std::string, float> expressions;
};

// Refuses a frame that does not fit the layout. Leaves the time at 0.
absl::StatusOr<Key> KeyFromFrame(const v1::Layout& layout, const v1::PoseFrame& frame);

// Refuses a layout whose parents do not come first.
absl::Status CheckLayout(const v1::Layout& layout);

// An avatar's poses on a time line that starts at 0 and only rises.
class Clip {
 public:
  explicit Clip(v1::Layout layout) : layout_(std::move(layout)) {}

  // A frame with the time of the last replaces it. Where the publisher's clock starts again or
  // leaps, the frame follows after one usual interval.
  absl::Status Add(const v1::PoseFrame& frame);

  const v1::Layout& layout() const { return layout_; }
  const std::vector<Key>& keys() const { return keys_; }
  // What `value` makes of each key.
  template <typename Value>
  auto Sample(Value value) const {
    std::vector<decltype(value(keys_.front()))> values;
    values.reserve(keys_.size());
    for (const Key& key : keys_) values.push_back(value(key));
    return values;
  }
  std::vector<float> KeySeconds() const {
    return Sample([](const Key& key) { return static_cast<float>(key.seconds); });
  }
  float MedianScale() const;
  double MedianInterval() const;  // Seconds.

 private:
  v1::Layout layout_;
  std::vector<Key> keys_;
  std::int64_t last_time_ns_ = 0;
  std::uint32_t last_discontinuities_ = 0;
};

}  // namespace sinew

#endif  // SINEW_FORMATS_EXPORT_CLIP_H_
