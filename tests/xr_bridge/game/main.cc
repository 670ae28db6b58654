// The frame loop of an OpenXR game that knows nothing of Sinew, for the scripted runtime.
//
//   small_game [input|never-sync|no-input] [FRAMES]
//
// Without FRAMES it plays until its standard input closes. Then it prints on how many frames its
// own action worked, and what its OpenXR calls took each frame.

#include <openxr/openxr.h>
#include <poll.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <source_location>
#include <string>
#include <thread>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;

void Check(XrResult result, std::source_location call = std::source_location::current()) {
  if (XR_SUCCEEDED(result)) return;
  std::cerr << "small_game: result " << result << " on line " << call.line() << '\n';
  std::exit(1);
}

class SmallGame {
 public:
  explicit SmallGame(const std::string& mode) : syncs_(mode == "input") {
    XrInstanceCreateInfo instance_info{XR_TYPE_INSTANCE_CREATE_INFO};
    instance_info.applicationInfo = {"small game", 1, "", 0, XR_CURRENT_API_VERSION};
    Check(xrCreateInstance(&instance_info, &instance_));
    const XrSessionCreateInfo session_info{XR_TYPE_SESSION_CREATE_INFO, nullptr, 0, 1};
    Check(xrCreateSession(instance_, &session_info, &session_));
    if (mode != "no-input") BindTrigger();
  }
  ~SmallGame() {
    Check(xrDestroySession(session_));
    Check(xrDestroyInstance(instance_));
  }
  SmallGame(const SmallGame&) = delete;
  SmallGame& operator=(const SmallGame&) = delete;

  // Returns whether the game's own action worked.
  bool PlayFrame() {
    PollEvents();
    XrFrameState frame{XR_TYPE_FRAME_STATE};
    Check(xrWaitFrame(session_, nullptr, &frame));
    Check(xrBeginFrame(session_, nullptr));
    if (!syncs_) return false;
    const XrActiveActionSet active{set_, XR_NULL_PATH};
    const XrActionsSyncInfo sync{XR_TYPE_ACTIONS_SYNC_INFO, nullptr, 1, &active};
    Check(xrSyncActions(session_, &sync));
    const XrActionStateGetInfo query{XR_TYPE_ACTION_STATE_GET_INFO, nullptr, fire_};
    XrActionStateFloat trigger{XR_TYPE_ACTION_STATE_FLOAT};
    Check(xrGetActionStateFloat(session_, &query, &trigger));
    return trigger.isActive == XR_TRUE;
  }

 private:
  XrPath Path(const char* text) const {
    XrPath path = XR_NULL_PATH;
    Check(xrStringToPath(instance_, text, &path));
    return path;
  }

  void BindTrigger() {
    const XrActionSetCreateInfo set_info{XR_TYPE_ACTION_SET_CREATE_INFO, nullptr, "play", "Play"};
    Check(xrCreateActionSet(instance_, &set_info, &set_));
    const XrActionCreateInfo action_info{XR_TYPE_ACTION_CREATE_INFO,
                                         nullptr,
                                         "fire",
                                         XR_ACTION_TYPE_FLOAT_INPUT,
                                         0,
                                         nullptr,
                                         "Fire"};
    Check(xrCreateAction(set_, &action_info, &fire_));
    const XrActionSuggestedBinding binding{fire_, Path("/user/hand/right/input/trigger/value")};
    const XrInteractionProfileSuggestedBinding suggestion{
        XR_TYPE_INTERACTION_PROFILE_SUGGESTED_BINDING, nullptr,
        Path("/interaction_profiles/oculus/touch_controller"), 1, &binding};
    Check(xrSuggestInteractionProfileBindings(instance_, &suggestion));
    const XrSessionActionSetsAttachInfo sets{XR_TYPE_SESSION_ACTION_SETS_ATTACH_INFO, nullptr, 1,
                                             &set_};
    Check(xrAttachSessionActionSets(session_, &sets));
  }

  void PollEvents() const {
    XrEventDataBuffer event;
    while (true) {
      event.type = XR_TYPE_EVENT_DATA_BUFFER;
      event.next = nullptr;
      if (xrPollEvent(instance_, &event) != XR_SUCCESS) return;
      const auto* change = reinterpret_cast<XrEventDataSessionStateChanged*>(&event);
      if (event.type == XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED &&
          change->state == XR_SESSION_STATE_READY) {
        const XrSessionBeginInfo begin{XR_TYPE_SESSION_BEGIN_INFO};
        Check(xrBeginSession(session_, &begin));
      }
    }
  }

  bool syncs_;
  XrInstance instance_ = XR_NULL_HANDLE;
  XrSession session_ = XR_NULL_HANDLE;
  XrActionSet set_ = XR_NULL_HANDLE;
  XrAction fire_ = XR_NULL_HANDLE;
};

bool InputHasClosed() {
  pollfd input{0, POLLIN};
  return poll(&input, 1, 0) > 0;
}

}  // namespace

int main(int argc, char** argv) {
  SmallGame game(argc > 1 ? argv[1] : "input");
  const std::size_t frame_limit = argc > 2 ? std::stoul(argv[2]) : 0;
  std::vector<std::chrono::duration<double, std::micro>> costs;
  std::size_t frames_with_input = 0;
  do {
    std::this_thread::sleep_for(std::chrono::milliseconds(11));  // Drawing.
    const Clock::time_point start = Clock::now();
    if (game.PlayFrame()) ++frames_with_input;
    costs.emplace_back(Clock::now() - start);
  } while (frame_limit > 0 ? costs.size() < frame_limit : !InputHasClosed());

  std::ranges::sort(costs);
  std::cout << "frames without input: " << costs.size() - frames_with_input << '\n'
            << "microseconds a frame: median " << costs[costs.size() / 2].count() << ", p99 "
            << costs[costs.size() * 99 / 100].count() << '\n';
}
