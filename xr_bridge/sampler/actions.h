#ifndef SINEW_XR_BRIDGE_SAMPLER_ACTIONS_H_
#define SINEW_XR_BRIDGE_SAMPLER_ACTIONS_H_

#include <array>
#include <string>
#include <vector>

#include "xr_bridge/sampler/api.h"
#include "xr_bridge/sampler/options.h"

namespace sinew::xr {

inline constexpr std::array<const char*, 2> kHandPaths = {"/user/hand/left", "/user/hand/right"};
inline constexpr const char* kViveTrackerProfile = "/interaction_profiles/htc/vive_tracker_htcx";

// The sampler's one action set. Any handle that the runtime refused is null, and the rest work.
// The handles go with the instance.
class Actions {
 public:
  Actions(const Api& api, const SamplerOptions& options);

  // For a profile that is not among the known ones: grip and aim, which all controllers have.
  std::vector<XrActionSuggestedBinding> BindingsFor(const std::string& profile) const;
  // False if the runtime rejects the profile.
  bool Suggest(const std::string& profile) const;

  // For a host that has the session to itself: suggests every known profile and attaches the set.
  XrResult SuggestAndAttach(XrSession session) const;
  XrResult Sync(XrSession session) const;

  XrActionSet set() const { return set_; }
  XrPath hand(int side) const { return hands_[side]; }
  XrAction grip() const { return grip_; }
  XrAction aim() const { return aim_; }
  XrAction trigger() const { return trigger_; }
  XrAction squeeze() const { return squeeze_; }
  XrAction tracker(std::size_t role) const { return trackers_[role]; }

  // Null if there is no such action.
  XrSpace NewSpace(XrSession session, XrAction action, XrPath subaction) const;

 private:
  XrAction NewAction(const std::string& name, XrActionType type, bool per_hand) const;

  const Api& api_;
  PerTracker<std::string> tracker_devices_;
  std::array<XrPath, 2> hands_;
  XrActionSet set_ = XR_NULL_HANDLE;
  XrAction grip_ = XR_NULL_HANDLE;
  XrAction aim_ = XR_NULL_HANDLE;
  XrAction trigger_ = XR_NULL_HANDLE;
  XrAction squeeze_ = XR_NULL_HANDLE;
  PerTracker<XrAction> trackers_{};
};

}  // namespace sinew::xr

#endif  // SINEW_XR_BRIDGE_SAMPLER_ACTIONS_H_
