#include "xr_bridge/sampler/sampler.h"

#include "base/clock.h"

namespace sinew::xr {

Sampler::Sampler(const Api& api, XrSession session, const Actions& actions,
                 const SamplerOptions& options)
    : api_(api),
      session_(session),
      head_(api, session, options.eye_height),
      hands_{HandSampler(api, session, actions, 0), HandSampler(api, session, actions, 1)},
      trackers_(api, session, actions, options) {}

void Sampler::OnEvent(const XrEventDataBuffer& event) {
  if (event.type == XR_TYPE_EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING) {
    const auto change = EventAs<XrEventDataReferenceSpaceChangePending>(event);
    if (change.session == session_) head_.OnSpaceChange(change);
  } else if (event.type == XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED) {
    const auto change = EventAs<XrEventDataSessionStateChanged>(event);
    if (change.session == session_) focused_ = change.state == XR_SESSION_STATE_FOCUSED;
  }
}

Sample Sampler::SampleAt(XrTime time) {
  Sample sample;
  sample.time_ns = ToMonotonic(time);
  sample.focused = focused_;
  const bool has_input = attached_ && sample.focused;
  XrSpace base = head_.Fill(time, sample);
  for (int side = 0; side < 2; ++side) {
    if (has_input) hands_[side].FillController(base, time, sample.hands[side]);
    hands_[side].FillJoints(base, time, sample.hands[side]);
  }
  trackers_.Fill(base, time, has_input, sample);
  return sample;
}

std::int64_t Sampler::ToMonotonic(XrTime time) {
  timespec converted{};
  if (api_.time_to_timespec &&
      XR_SUCCEEDED(api_.time_to_timespec(api_.instance, time, &converted))) {
    clock_offset_ns_ = converted.tv_sec * 1'000'000'000 + converted.tv_nsec - time;
  }
  // With no conversion, the first time is taken for now: intervals stay exact.
  if (!clock_offset_ns_) clock_offset_ns_ = MonotonicNs() - time;
  return time + *clock_offset_ns_;
}

}  // namespace sinew::xr
