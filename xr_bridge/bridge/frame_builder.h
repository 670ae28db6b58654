#ifndef SINEW_XR_BRIDGE_BRIDGE_FRAME_BUILDER_H_
#define SINEW_XR_BRIDGE_BRIDGE_FRAME_BUILDER_H_

#include <cstdint>
#include <optional>

#include "sinew/v1/tracking.pb.h"
#include "xr_bridge/sampler/sample.h"

namespace sinew::xr {

// Makes one stream of tracking frames from the samples of one session after another.
class FrameBuilder {
 public:
  // Null for a sample that is no later than the last frame. Valid until the next call.
  const v1::TrackingFrame* Build(const Sample& sample);

 private:
  v1::TrackingFrame frame_;
  std::optional<std::uint64_t> origin_id_;
  std::uint32_t recentre_count_ = 0;
};

}  // namespace sinew::xr

#endif  // SINEW_XR_BRIDGE_BRIDGE_FRAME_BUILDER_H_
