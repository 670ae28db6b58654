#include "xr_bridge/sampler/hand_sampler.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace sinew::xr {

HandSampler::HandSampler(const Api& api, XrSession session, const Actions& actions, int side)
    : api_(api),
      session_(session),
      actions_(actions),
      path_(actions.hand(side)),
      grip_(actions.NewSpace(session, actions.grip(), path_)),
      aim_(actions.NewSpace(session, actions.aim(), path_)) {
  const auto create = api.FindIn<PFN_xrCreateHandTrackerEXT>(XR_EXT_HAND_TRACKING_EXTENSION_NAME,
                                                             "xrCreateHandTrackerEXT");
  if (!create || !api.locate_joints) return;
  const XrHandTrackerCreateInfoEXT info{XR_TYPE_HAND_TRACKER_CREATE_INFO_EXT, nullptr,
                                        side == 0 ? XR_HAND_LEFT_EXT : XR_HAND_RIGHT_EXT,
                                        XR_HAND_JOINT_SET_DEFAULT_EXT};
  if (XR_FAILED(create(session, &info, &tracker_))) tracker_ = XR_NULL_HANDLE;
}

void HandSampler::FillController(XrSpace base, XrTime time, HandSample& hand) const {
  hand.grip = api_.Locate(grip_, base, time);
  hand.aim = api_.Locate(aim_, base, time);
  hand.trigger = ReadValue(actions_.trigger());
  hand.squeeze = ReadValue(actions_.squeeze());
}

std::optional<float> HandSampler::ReadValue(XrAction action) const {
  if (action == XR_NULL_HANDLE) return std::nullopt;
  const XrActionStateGetInfo info{XR_TYPE_ACTION_STATE_GET_INFO, nullptr, action, path_};
  XrActionStateFloat state{XR_TYPE_ACTION_STATE_FLOAT};
  if (XR_FAILED(api_.get_float(session_, &info, &state)) || state.isActive == XR_FALSE ||
      !std::isfinite(state.currentState)) {
    return std::nullopt;
  }
  return std::clamp(state.currentState, 0.0F, 1.0F);
}

void HandSampler::FillJoints(XrSpace base, XrTime time, HandSample& hand) const {
  if (tracker_ == XR_NULL_HANDLE || base == XR_NULL_HANDLE) return;
  std::array<XrHandJointLocationEXT, XR_HAND_JOINT_COUNT_EXT> joints{};
  XrHandJointLocationsEXT locations{XR_TYPE_HAND_JOINT_LOCATIONS_EXT, nullptr, XR_FALSE,
                                    joints.size(), joints.data()};
  const XrHandJointsLocateInfoEXT info{XR_TYPE_HAND_JOINTS_LOCATE_INFO_EXT, nullptr, base, time};
  if (XR_FAILED(api_.locate_joints(tracker_, &info, &locations)) ||
      locations.isActive == XR_FALSE) {
    return;
  }
  const auto located = [](const XrHandJointLocationEXT& joint) {
    return ToLocated(joint.pose, joint.locationFlags);
  };
  hand.wrist = located(joints[XR_HAND_JOINT_WRIST_EXT]);
  hand.palm = located(joints[XR_HAND_JOINT_PALM_EXT]);
  if (std::ranges::all_of(joints, [&](const auto& joint) { return located(joint).has_value(); })) {
    std::ranges::transform(joints, hand.joints.emplace().begin(), &XrHandJointLocationEXT::pose);
  }
}

}  // namespace sinew::xr
