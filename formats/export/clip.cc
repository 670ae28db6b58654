#include "formats/export/clip.h"

#include <algorithm>

#include "base/status_macros.h"
#include "sinew/convert_geometry.h"

namespace sinew {
namespace {

constexpr double kUsualInterval = 1.0 / 90;
constexpr double kLongestPause = 10;
constexpr double kLongestCut = 0.25;

template <typename T>
T MedianOf(std::vector<T> values) {
  const auto middle = values.begin() + (std::ssize(values) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

absl::StatusOr<Key> KeyFromFrame(const v1::Layout& layout, const v1::PoseFrame& frame) {
  const auto moving = std::ranges::count_if(layout.joints(), &v1::Joint::translates);
  if (frame.rotations_size() != 4 * layout.joints_size() ||
      frame.translations_size() != 3 * moving || !(frame.scale() > 0)) {
    return absl::InvalidArgumentError("a pose does not fit its layout");
  }
  Key key{.root = FromProto(frame.root()), .scale = frame.scale()};
  key.rotations.reserve(layout.joints_size());
  for (int i = 0; i < frame.rotations_size(); i += 4) {
    key.rotations.push_back(glm::normalize(Quat(frame.rotations(i + 3), frame.rotations(i),
                                                frame.rotations(i + 1), frame.rotations(i + 2))));
  }
  for (int i = 0; i < frame.translations_size(); i += 3) {
    key.translations.emplace_back(frame.translations(i), frame.translations(i + 1),
                                  frame.translations(i + 2));
  }
  if (frame.has_gaze()) key.gaze = glm::normalize(FromProto(frame.gaze()));
  for (const v1::Expression& expression : frame.expressions()) {
    key.expressions[expression.name()] = expression.weight();
  }
  return key;
}

absl::Status CheckLayout(const v1::Layout& layout) {
  if (layout.joints().empty()) return absl::InvalidArgumentError("the layout has no joints");
  for (int i = 0; i < layout.joints_size(); ++i) {
    const v1::Joint& joint = layout.joints(i);
    if ((joint.has_parent() && (joint.parent() < 0 || joint.parent() >= i)) ||
        (joint.parent_offset_size() != 0 && joint.parent_offset_size() != 16)) {
      return absl::InvalidArgumentError("the layout's joint '" + joint.name() + "' is damaged");
    }
  }
  return absl::OkStatus();
}

absl::Status Clip::Add(const v1::PoseFrame& frame) {
  ASSIGN_OR_RETURN(Key key, KeyFromFrame(layout_, frame));
  if (!keys_.empty()) {
    const auto elapsed_ns = static_cast<std::int64_t>(static_cast<std::uint64_t>(frame.time_ns()) -
                                                      static_cast<std::uint64_t>(last_time_ns_));
    double step = static_cast<double>(elapsed_ns) * 1e-9;
    const bool is_cut = frame.discontinuities() != last_discontinuities_;
    if (step < 0 || step > (is_cut ? kLongestCut : kLongestPause)) {
      const std::size_t count = keys_.size();
      step = count > 1 ? keys_[count - 1].seconds - keys_[count - 2].seconds : kUsualInterval;
    }
    key.seconds = keys_.back().seconds + step;
    // glTF holds times as floats, and they must differ.
    if (static_cast<float>(key.seconds) <= static_cast<float>(keys_.back().seconds)) {
      keys_.pop_back();
    }
  }
  keys_.push_back(std::move(key));
  last_time_ns_ = frame.time_ns();
  last_discontinuities_ = frame.discontinuities();
  return absl::OkStatus();
}

float Clip::MedianScale() const {
  std::vector<float> scales;
  scales.reserve(keys_.size());
  for (const Key& key : keys_) scales.push_back(key.scale);
  return MedianOf(std::move(scales));
}

double Clip::MedianInterval() const {
  std::vector<double> intervals;
  for (std::size_t i = 1; i < keys_.size(); ++i) {
    intervals.push_back(keys_[i].seconds - keys_[i - 1].seconds);
  }
  return intervals.empty() ? kUsualInterval : MedianOf(std::move(intervals));
}

}  // namespace sinew
