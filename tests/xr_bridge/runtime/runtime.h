#ifndef SINEW_TESTS_XR_BRIDGE_RUNTIME_RUNTIME_H_
#define SINEW_TESTS_XR_BRIDGE_RUNTIME_RUNTIME_H_

// An OpenXR runtime that does what a Script says. It keeps the rules that the bridge could break:
// actions work only when bound, attached, synced and focused, and frames come in order.

#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tests/xr_bridge/runtime/script.h"

namespace sinew::test {

using FunctionTable = std::map<std::string, PFN_xrVoidFunction>;

#define SINEW_XR_FUNCTION(name) \
  { "xr" #name, reinterpret_cast<PFN_xrVoidFunction>(static_cast<PFN_xr##name>(name)) }

struct ActionSet {
  bool attached = false;
  bool active = false;
};

struct Action {
  ActionSet* set;
};

struct Space {
  XrReferenceSpaceType type{};
  float height = 0;
  Action* action = nullptr;
  XrPath subaction = XR_NULL_PATH;
};

struct Runtime {
  std::mutex mutex;
  std::vector<std::string> paths = {""};
  std::deque<ActionSet> sets;
  std::deque<Action> actions;
  std::deque<Space> spaces;
  std::map<std::string, std::vector<XrActionSuggestedBinding>> bindings;  // By profile.
  bool attached = false;
  bool running = false;
  bool frame_open = false;
  XrSessionState state = XR_SESSION_STATE_UNKNOWN;
  XrTime announced_recentre = 0;
  XrTime last_display_time = 0;
};

Script& TheScript();
Runtime& TheRuntime();

FunctionTable InputFunctions();

// OpenXR's two-call idiom, from the runtime's side.
template <typename Items, typename Output, typename Write>
XrResult List(const Items& items, std::uint32_t capacity, std::uint32_t* count, Output* output,
              Write write) {
  *count = items.size();
  if (capacity == 0) return XR_SUCCESS;
  if (capacity < items.size()) return XR_ERROR_SIZE_INSUFFICIENT;
  for (const auto& item : items) write(item, *output++);
  return XR_SUCCESS;
}

}  // namespace sinew::test

#endif  // SINEW_TESTS_XR_BRIDGE_RUNTIME_RUNTIME_H_
