#ifndef SINEW_XR_BRIDGE_SAMPLER_HAND_SAMPLER_H_
#define SINEW_XR_BRIDGE_SAMPLER_HAND_SAMPLER_H_

#include <optional>

#include "xr_bridge/sampler/actions.h"
#include "xr_bridge/sampler/api.h"

namespace sinew::xr {

// One hand: its controller and its tracked joints.
class HandSampler {
 public:
  HandSampler(const Api& api, XrSession session, const Actions& actions, int side);

  void FillController(XrSpace base, XrTime time, HandSample& hand) const;
  void FillJoints(XrSpace base, XrTime time, HandSample& hand) const;

 private:
  std::optional<float> ReadValue(XrAction action) const;

  const Api& api_;
  XrSession session_;
  const Actions& actions_;
  XrPath path_;
  XrSpace grip_;
  XrSpace aim_;
  XrHandTrackerEXT tracker_ = XR_NULL_HANDLE;
};

}  // namespace sinew::xr

#endif  // SINEW_XR_BRIDGE_SAMPLER_HAND_SAMPLER_H_
