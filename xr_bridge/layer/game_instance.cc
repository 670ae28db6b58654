#include "xr_bridge/layer/game_instance.h"

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>
#include <vector>

namespace sinew::xr {

GameInstance::Session::Session(GameInstance& owner, XrSession session)
    : actions(owner.actions_),
      handle(session),
      sampler(owner.api_, session, owner.actions_, owner.options_.sampler),
      thread(owner.options_.socket_path, [this](XrTime time) { return SampleAt(time); }) {}

void GameInstance::Session::MarkAttached() {
  attached = true;
  sampler.OnActionsAttached();
}

Sample GameInstance::Session::SampleAt(XrTime time) {
  if (attached && !game_syncs) actions.Sync(handle);
  Sample sample = sampler.SampleAt(time);
  sample.at_display_time = true;
  return sample;
}

GameInstance::GameInstance(XrInstance instance, PFN_xrGetInstanceProcAddr next, Extensions enabled)
    : api_(instance, next, std::move(enabled)) {}

GameInstance::Session* GameInstance::Find(XrSession session) const {
  return session != XR_NULL_HANDLE && session == sampled_ ? session_.get() : nullptr;
}

XrResult GameInstance::CreateSession(XrInstance instance, const XrSessionCreateInfo* info,
                                     XrSession* session) {
  const XrResult result =
      api_.Find<PFN_xrCreateSession>("xrCreateSession")(instance, info, session);
  const std::scoped_lock lock(session_mutex_);
  if (XR_FAILED(result) || session_) return result;
  try {
    session_ = std::make_unique<Session>(*this, *session);
  } catch (const std::system_error&) {
    return result;  // No thread to be had: the game runs without the layer.
  }
  sampled_ = *session;
  if (options_.attach_actions && XR_SUCCEEDED(actions_.SuggestAndAttach(*session))) {
    session_->MarkAttached();
  }
  return result;
}

XrResult GameInstance::DestroySession(XrSession session) {
  if (Find(session)) {
    const std::scoped_lock lock(session_mutex_);
    sampled_ = XR_NULL_HANDLE;
    session_.reset();
  }
  return api_.Find<PFN_xrDestroySession>("xrDestroySession")(session);
}

XrResult GameInstance::PollEvent(XrInstance instance, XrEventDataBuffer* event) {
  const XrResult result = poll_event_(instance, event);
  if (result == XR_SUCCESS) {
    const std::scoped_lock lock(session_mutex_);
    if (session_) session_->sampler.OnEvent(*event);
  }
  return result;
}

// Only the game's own profiles are added to. Another might win, and leave the game with no input.
XrResult GameInstance::SuggestInteractionProfileBindings(
    XrInstance instance, const XrInteractionProfileSuggestedBinding* info) {
  if (!info || !info->suggestedBindings || info->countSuggestedBindings == 0) {
    return api_.suggest_bindings(instance, info);
  }
  const std::string profile = api_.PathText(info->interactionProfile);
  if (profile == kViveTrackerProfile) game_binds_trackers_ = true;
  std::vector<XrActionSuggestedBinding> bindings = actions_.BindingsFor(profile);
  bindings.insert(bindings.begin(), info->suggestedBindings,
                  info->suggestedBindings + info->countSuggestedBindings);
  XrInteractionProfileSuggestedBinding both = *info;
  both.countSuggestedBindings = bindings.size();
  both.suggestedBindings = bindings.data();
  const XrResult result = api_.suggest_bindings(instance, &both);
  return XR_SUCCEEDED(result) ? result : api_.suggest_bindings(instance, info);
}

XrResult GameInstance::AttachSessionActionSets(XrSession session,
                                               const XrSessionActionSetsAttachInfo* info) {
  Session* sampled = Find(session);
  if (!sampled || !info || !info->actionSets || actions_.set() == XR_NULL_HANDLE) {
    return api_.attach_action_sets(session, info);
  }
  if (!game_binds_trackers_) actions_.Suggest(kViveTrackerProfile);
  std::vector<XrActionSet> sets(info->actionSets, info->actionSets + info->countActionSets);
  sets.push_back(actions_.set());
  XrSessionActionSetsAttachInfo both = *info;
  both.countActionSets = sets.size();
  both.actionSets = sets.data();
  const XrResult result = api_.attach_action_sets(session, &both);
  if (XR_FAILED(result)) return api_.attach_action_sets(session, info);
  sampled->MarkAttached();
  return result;
}

XrResult GameInstance::SyncActions(XrSession session, const XrActionsSyncInfo* info) {
  std::array<XrActiveActionSet, 64> sets;
  Session* sampled = Find(session);
  if (sampled) sampled->game_syncs = true;
  if (!sampled || !sampled->attached || !info || info->countActiveActionSets >= sets.size() ||
      (info->countActiveActionSets > 0 && !info->activeActionSets)) {
    return api_.sync_actions(session, info);
  }
  std::copy_n(info->activeActionSets, info->countActiveActionSets, sets.begin());
  XrActionsSyncInfo both = *info;
  sets[both.countActiveActionSets++] = {actions_.set(), XR_NULL_PATH};
  both.activeActionSets = sets.data();
  const XrResult result = api_.sync_actions(session, &both);
  return XR_SUCCEEDED(result) ? result : api_.sync_actions(session, info);
}

XrResult GameInstance::WaitFrame(XrSession session, const XrFrameWaitInfo* info,
                                 XrFrameState* state) {
  const XrResult result = wait_frame_(session, info, state);
  Session* sampled = Find(session);
  if (sampled && XR_SUCCEEDED(result)) sampled->thread.Post(state->predictedDisplayTime);
  return result;
}

}  // namespace sinew::xr
