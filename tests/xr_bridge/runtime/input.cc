// The scripted runtime's actions, spaces and hands.

#include <algorithm>
#include <chrono>
#include <span>
#include <thread>
#include <utility>

#include "tests/xr_bridge/runtime/runtime.h"

namespace sinew::test {
namespace {

constexpr const char* kTrackerProfile = "/interaction_profiles/htc/vive_tracker_htcx";
constexpr auto kCopy = [](auto item, auto& out) { out = item; };

template <typename Object, typename Handle>
XrResult Add(std::deque<Object>& objects, const Object& object, Handle* handle) {
  const std::scoped_lock lock(TheRuntime().mutex);
  *handle = reinterpret_cast<Handle>(&objects.emplace_back(object));
  return XR_SUCCESS;
}

XrResult StringToPath(XrInstance /*instance*/, const char* text, XrPath* path) {
  const std::scoped_lock lock(TheRuntime().mutex);
  std::vector<std::string>& paths = TheRuntime().paths;
  *path = std::ranges::find(paths, text) - paths.begin();
  if (*path == paths.size()) paths.emplace_back(text);
  return XR_SUCCESS;
}

XrResult PathToString(XrInstance /*instance*/, XrPath path, std::uint32_t capacity,
                      std::uint32_t* count, char* text) {
  return List(TheRuntime().paths[path] + '\0', capacity, count, text, kCopy);
}

XrResult CreateActionSet(XrInstance /*instance*/, const XrActionSetCreateInfo* /*info*/,
                         XrActionSet* set) {
  return TheScript().refuses_action_sets ? XR_ERROR_LIMIT_REACHED : Add(TheRuntime().sets, {}, set);
}

XrResult CreateAction(XrActionSet set, const XrActionCreateInfo* /*info*/, XrAction* action) {
  return Add(TheRuntime().actions, {reinterpret_cast<ActionSet*>(set)}, action);
}

XrResult SuggestInteractionProfileBindings(XrInstance /*instance*/,
                                           const XrInteractionProfileSuggestedBinding* info) {
  if (TheRuntime().attached) return XR_ERROR_ACTIONSETS_ALREADY_ATTACHED;
  const std::string& profile = TheRuntime().paths[info->interactionProfile];
  if (TheScript().only_vive_controllers && !profile.ends_with("vive_controller")) {
    return XR_ERROR_PATH_UNSUPPORTED;
  }
  if (profile != kTrackerProfile) ++TheScript().controller_profiles_suggested;
  TheRuntime().bindings[profile].assign(info->suggestedBindings,
                                        info->suggestedBindings + info->countSuggestedBindings);
  return XR_SUCCESS;
}

XrResult AttachSessionActionSets(XrSession /*session*/, const XrSessionActionSetsAttachInfo* info) {
  const std::scoped_lock lock(TheRuntime().mutex);
  if (std::exchange(TheRuntime().attached, true)) return XR_ERROR_ACTIONSETS_ALREADY_ATTACHED;
  for (XrActionSet set : std::span(info->actionSets, info->countActionSets)) {
    reinterpret_cast<ActionSet*>(set)->attached = true;
  }
  return XR_SUCCESS;
}

XrResult SyncActions(XrSession /*session*/, const XrActionsSyncInfo* info) {
  const std::scoped_lock lock(TheRuntime().mutex);
  for (ActionSet& set : TheRuntime().sets) set.active = false;
  if (TheRuntime().state != XR_SESSION_STATE_FOCUSED) return XR_SESSION_NOT_FOCUSED;
  for (const auto& active : std::span(info->activeActionSets, info->countActiveActionSets)) {
    auto* set = reinterpret_cast<ActionSet*>(active.actionSet);
    if (!set->attached) return XR_ERROR_ACTIONSET_NOT_ATTACHED;
    set->active = true;
  }
  return XR_SUCCESS;
}

// The last controller profile in the alphabet that was suggested: the Index's, if it was.
std::string ActiveProfile() {
  std::string active;
  for (const auto& [profile, bindings] : TheRuntime().bindings) {
    if (profile != kTrackerProfile) active = profile;
  }
  return active;
}

XrResult GetCurrentInteractionProfile(XrSession /*session*/, XrPath /*user*/,
                                      XrInteractionProfileState* state) {
  return StringToPath(XR_NULL_HANDLE, ActiveProfile().c_str(), &state->interactionProfile);
}

// The input that feeds an action now; empty if none does.
std::string BoundInput(const Action* action, XrPath subaction) {
  const std::scoped_lock lock(TheRuntime().mutex);
  if (!action->set->active) return "";
  for (const auto& [profile, bindings] : TheRuntime().bindings) {
    if (profile != kTrackerProfile && profile != ActiveProfile()) continue;
    for (const XrActionSuggestedBinding& binding : bindings) {
      const std::string& input = TheRuntime().paths[binding.binding];
      const bool is_bound = reinterpret_cast<Action*>(binding.action) == action;
      if (is_bound && input.starts_with(TheRuntime().paths[subaction])) return input;
    }
  }
  return "";
}

XrResult GetActionStateFloat(XrSession /*session*/, const XrActionStateGetInfo* info,
                             XrActionStateFloat* state) {
  const std::string input =
      BoundInput(reinterpret_cast<Action*>(info->action), info->subactionPath);
  state->isActive = input.empty() ? XR_FALSE : XR_TRUE;
  const bool is_squeeze = input.find("squeeze") != std::string::npos;
  state->currentState = is_squeeze ? TheScript().squeeze : TheScript().trigger;
  return XR_SUCCESS;
}

XrResult EnumerateReferenceSpaces(XrSession /*session*/, std::uint32_t capacity,
                                  std::uint32_t* count, XrReferenceSpaceType* list) {
  std::vector types = {XR_REFERENCE_SPACE_TYPE_VIEW, XR_REFERENCE_SPACE_TYPE_LOCAL};
  if (TheScript().has_local_floor) types.push_back(xr::kLocalFloorSpace);
  if (TheScript().has_stage) types.push_back(XR_REFERENCE_SPACE_TYPE_STAGE);
  return List(types, capacity, count, list, kCopy);
}

XrResult CreateReferenceSpace(XrSession /*session*/, const XrReferenceSpaceCreateInfo* info,
                              XrSpace* space) {
  return Add(TheRuntime().spaces, {info->referenceSpaceType, info->poseInReferenceSpace.position.y},
             space);
}

XrResult CreateActionSpace(XrSession /*session*/, const XrActionSpaceCreateInfo* info,
                           XrSpace* space) {
  return Add(TheRuntime().spaces,
             {.action = reinterpret_cast<Action*>(info->action), .subaction = info->subactionPath},
             space);
}

const ScriptedPose* DeviceOf(const Space& space) {
  if (!space.action) return &TheScript().head;
  const std::string input = BoundInput(space.action, space.subaction);
  if (input == "/user/vive_tracker_htcx/role/waist/input/grip/pose") return &TheScript().waist;
  if (!input.starts_with("/user/hand/")) return nullptr;
  const ScriptedHand& hand = TheScript().hands[input.starts_with("/user/hand/left") ? 0 : 1];
  return input.ends_with("aim/pose") ? &hand.aim : &hand.grip;
}

// The pose is written even where the flags forbid reading it.
XrSpaceLocationFlags Place(const ScriptedPose& device, XrSpace base_handle, XrTime time,
                           XrPosef& pose) {
  const Space& base = *reinterpret_cast<Space*>(base_handle);
  pose = device.pose;
  pose.position.y -= base.height;
  if (base.type == XR_REFERENCE_SPACE_TYPE_STAGE) {
    return TheScript().stage_is_set_up ? device.flags.load() : 0;
  }
  const XrTime recentre_at = TheScript().recentre_at;
  pose.position.x -= kLocalOrigin.x + (recentre_at != 0 && time >= recentre_at ? 1.0F : 0.0F);
  if (base.type == XR_REFERENCE_SPACE_TYPE_LOCAL) pose.position.y -= kLocalOrigin.y;
  return device.flags;
}

XrResult LocateSpace(XrSpace space, XrSpace base, XrTime time, XrSpaceLocation* location) {
  if (time <= 0) return XR_ERROR_TIME_INVALID;
  const ScriptedPose* device = DeviceOf(*reinterpret_cast<Space*>(space));
  location->locationFlags = device ? Place(*device, base, time, location->pose) : 0;
  if (device != &TheScript().head) return XR_SUCCESS;

  ++TheScript().heads_located;
  while (TheScript().locating_hangs) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  if (auto* velocity = static_cast<XrSpaceVelocity*>(location->next)) {
    velocity->velocityFlags = XR_SPACE_VELOCITY_LINEAR_VALID_BIT;
    velocity->linearVelocity = {TimeStamp(time - kClockOffset), 0, 0};
  }
  return XR_SUCCESS;
}

XrResult CreateHandTrackerEXT(XrSession /*session*/, const XrHandTrackerCreateInfoEXT* info,
                              XrHandTrackerEXT* tracker) {
  ScriptedHand& hand = TheScript().hands[info->hand == XR_HAND_LEFT_EXT ? 0 : 1];
  *tracker = reinterpret_cast<XrHandTrackerEXT>(&hand);
  return XR_SUCCESS;
}

// Every joint but the wrist lies at the palm.
XrResult LocateHandJointsEXT(XrHandTrackerEXT tracker, const XrHandJointsLocateInfoEXT* info,
                             XrHandJointLocationsEXT* hand_joints) {
  const auto& hand = *reinterpret_cast<ScriptedHand*>(tracker);
  hand_joints->isActive = (hand.wrist.flags | hand.palm.flags) != 0 ? XR_TRUE : XR_FALSE;
  for (std::uint32_t index = 0; index < hand_joints->jointCount; ++index) {
    XrHandJointLocationEXT& joint = hand_joints->jointLocations[index];
    joint.locationFlags = Place(index == XR_HAND_JOINT_WRIST_EXT ? hand.wrist : hand.palm,
                                info->baseSpace, info->time, joint.pose);
  }
  return XR_SUCCESS;
}

}  // namespace

FunctionTable InputFunctions() {
  return {SINEW_XR_FUNCTION(StringToPath),
          SINEW_XR_FUNCTION(PathToString),
          SINEW_XR_FUNCTION(CreateActionSet),
          SINEW_XR_FUNCTION(CreateAction),
          SINEW_XR_FUNCTION(SuggestInteractionProfileBindings),
          SINEW_XR_FUNCTION(AttachSessionActionSets),
          SINEW_XR_FUNCTION(SyncActions),
          SINEW_XR_FUNCTION(GetCurrentInteractionProfile),
          SINEW_XR_FUNCTION(GetActionStateFloat),
          SINEW_XR_FUNCTION(EnumerateReferenceSpaces),
          SINEW_XR_FUNCTION(CreateReferenceSpace),
          SINEW_XR_FUNCTION(CreateActionSpace),
          SINEW_XR_FUNCTION(LocateSpace),
          SINEW_XR_FUNCTION(CreateHandTrackerEXT),
          SINEW_XR_FUNCTION(LocateHandJointsEXT)};
}

}  // namespace sinew::test
