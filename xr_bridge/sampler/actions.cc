#include "xr_bridge/sampler/actions.h"

#include <algorithm>
#include <string_view>

namespace sinew::xr {
namespace {

struct ControllerProfile {
  std::string_view path;
  const char* trigger;
  const char* squeeze;  // Null if it has none.
};

constexpr auto kControllers = std::to_array<ControllerProfile>({
    {"/interaction_profiles/khr/simple_controller", "select/click", nullptr},
    {"/interaction_profiles/oculus/touch_controller", "trigger/value", "squeeze/value"},
    {"/interaction_profiles/valve/index_controller", "trigger/value", "squeeze/value"},
    {"/interaction_profiles/htc/vive_controller", "trigger/value", "squeeze/click"},
    {"/interaction_profiles/microsoft/motion_controller", "trigger/value", "squeeze/click"},
});

}  // namespace

Actions::Actions(const Api& api, const SamplerOptions& options)
    : api_(api),
      tracker_devices_(options.trackers),
      hands_{api.Path(kHandPaths[0]), api.Path(kHandPaths[1])} {
  // At the lowest priority, so that it can never take an input away from a game's own sets.
  const XrActionSetCreateInfo info{XR_TYPE_ACTION_SET_CREATE_INFO, nullptr, "sinew_avatar",
                                   "Sinew avatar", 0};
  if (XR_FAILED(api.Find<PFN_xrCreateActionSet>("xrCreateActionSet")(api.instance, &info, &set_))) {
    set_ = XR_NULL_HANDLE;
    return;
  }
  grip_ = NewAction("grip", XR_ACTION_TYPE_POSE_INPUT, true);
  aim_ = NewAction("aim", XR_ACTION_TYPE_POSE_INPUT, true);
  trigger_ = NewAction("trigger", XR_ACTION_TYPE_FLOAT_INPUT, true);
  squeeze_ = NewAction("squeeze", XR_ACTION_TYPE_FLOAT_INPUT, true);
  if (!api.extensions.contains(XR_HTCX_VIVE_TRACKER_INTERACTION_EXTENSION_NAME)) return;
  for (std::size_t role = 0; role < trackers_.size(); ++role) {
    if (!IsViveRole(tracker_devices_[role])) continue;
    trackers_[role] = NewAction(std::string(kTrackerRoles[role]), XR_ACTION_TYPE_POSE_INPUT, false);
  }
}

XrAction Actions::NewAction(const std::string& name, XrActionType type, bool per_hand) const {
  XrActionCreateInfo info{XR_TYPE_ACTION_CREATE_INFO};
  name.copy(info.actionName, sizeof(info.actionName) - 1);
  name.copy(info.localizedActionName, sizeof(info.localizedActionName) - 1);
  info.actionType = type;
  if (per_hand) {
    info.countSubactionPaths = hands_.size();
    info.subactionPaths = hands_.data();
  }
  XrAction action = XR_NULL_HANDLE;
  const XrResult result = api_.Find<PFN_xrCreateAction>("xrCreateAction")(set_, &info, &action);
  return XR_SUCCEEDED(result) ? action : XR_NULL_HANDLE;
}

std::vector<XrActionSuggestedBinding> Actions::BindingsFor(const std::string& profile) const {
  std::vector<XrActionSuggestedBinding> bindings;
  const auto bind = [&](XrAction action, const std::string& user, const char* input) {
    if (action == XR_NULL_HANDLE || input == nullptr) return;
    bindings.push_back({action, api_.Path(user + "/input/" + input)});
  };
  if (profile == kViveTrackerProfile) {
    for (std::size_t role = 0; role < trackers_.size(); ++role) {
      bind(trackers_[role], "/user/vive_tracker_htcx/role/" + tracker_devices_[role], "grip/pose");
    }
    return bindings;
  }
  const auto* known = std::ranges::find(kControllers, profile, &ControllerProfile::path);
  for (const char* user : kHandPaths) {
    bind(grip_, user, "grip/pose");
    bind(aim_, user, "aim/pose");
    if (known == kControllers.end()) continue;
    bind(trigger_, user, known->trigger);
    bind(squeeze_, user, known->squeeze);
  }
  return bindings;
}

bool Actions::Suggest(const std::string& profile) const {
  const std::vector<XrActionSuggestedBinding> bindings = BindingsFor(profile);
  if (bindings.empty()) return false;
  const XrInteractionProfileSuggestedBinding suggestion{
      XR_TYPE_INTERACTION_PROFILE_SUGGESTED_BINDING, nullptr, api_.Path(profile),
      static_cast<std::uint32_t>(bindings.size()), bindings.data()};
  return XR_SUCCEEDED(api_.suggest_bindings(api_.instance, &suggestion));
}

XrResult Actions::SuggestAndAttach(XrSession session) const {
  if (set_ == XR_NULL_HANDLE) return XR_ERROR_HANDLE_INVALID;
  for (const ControllerProfile& controller : kControllers) Suggest(std::string(controller.path));
  Suggest(kViveTrackerProfile);
  const XrSessionActionSetsAttachInfo info{XR_TYPE_SESSION_ACTION_SETS_ATTACH_INFO, nullptr, 1,
                                           &set_};
  return api_.attach_action_sets(session, &info);
}

XrResult Actions::Sync(XrSession session) const {
  const XrActiveActionSet active{set_, XR_NULL_PATH};
  const XrActionsSyncInfo info{XR_TYPE_ACTIONS_SYNC_INFO, nullptr, 1, &active};
  return api_.sync_actions(session, &info);
}

XrSpace Actions::NewSpace(XrSession session, XrAction action, XrPath subaction) const {
  if (action == XR_NULL_HANDLE) return XR_NULL_HANDLE;
  const XrActionSpaceCreateInfo info{XR_TYPE_ACTION_SPACE_CREATE_INFO, nullptr, action, subaction,
                                     kIdentityPose};
  XrSpace space = XR_NULL_HANDLE;
  const auto create = api_.Find<PFN_xrCreateActionSpace>("xrCreateActionSpace");
  return XR_SUCCEEDED(create(session, &info, &space)) ? space : XR_NULL_HANDLE;
}

}  // namespace sinew::xr
