// The scripted runtime's instance, session and frames.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <thread>
#include <utility>

#include "tests/xr_bridge/runtime/runtime.h"
#include "xr_bridge/layer/negotiation.h"

namespace sinew::test {
namespace {

constexpr XrDuration kSecond = 1'000'000'000;

std::unique_ptr<Runtime> runtime;

XrSession SessionHandle() { return reinterpret_cast<XrSession>(&runtime->state); }

XrResult EnumerateInstanceExtensionProperties(const char* /*layer*/, std::uint32_t capacity,
                                              std::uint32_t* count, XrExtensionProperties* list) {
  std::vector<std::string> names;
  if (TheScript().optional_extensions) {
    names = {XR_KHR_CONVERT_TIMESPEC_TIME_EXTENSION_NAME, XR_EXT_HAND_TRACKING_EXTENSION_NAME,
             XR_HTCX_VIVE_TRACKER_INTERACTION_EXTENSION_NAME, xr::kLocalFloorExtension};
  }
  if (TheScript().headless) names.emplace_back(XR_MND_HEADLESS_EXTENSION_NAME);
  return List(names, capacity, count, list,
              [](const std::string& name, XrExtensionProperties& out) {
                out = {out.type, out.next, "", 1};
                name.copy(out.extensionName, name.size());
              });
}

XrResult CreateInstance(const XrInstanceCreateInfo* /*info*/, XrInstance* instance) {
  if (!TheScript().available) return XR_ERROR_RUNTIME_FAILURE;
  runtime = std::make_unique<Runtime>();
  *instance = reinterpret_cast<XrInstance>(runtime.get());
  return XR_SUCCESS;
}

XrResult DestroyInstance(XrInstance /*instance*/) {
  runtime.reset();
  return XR_SUCCESS;
}

XrResult GetInstanceProperties(XrInstance /*instance*/, XrInstanceProperties* properties) {
  *properties = {properties->type, nullptr, XR_MAKE_VERSION(1, 2, 3), "Scripted runtime"};
  return XR_SUCCESS;
}

XrResult GetSystem(XrInstance /*instance*/, const XrSystemGetInfo* /*info*/, XrSystemId* system) {
  *system = 1;
  return XR_SUCCESS;
}

XrResult GetSystemProperties(XrInstance /*instance*/, XrSystemId system,
                             XrSystemProperties* properties) {
  *properties = {properties->type, nullptr, system, 0, "Scripted headset"};
  return XR_SUCCESS;
}

XrResult CreateSession(XrInstance /*instance*/, const XrSessionCreateInfo* /*info*/,
                       XrSession* session) {
  *session = SessionHandle();
  return XR_SUCCESS;
}

XrResult DestroySession(XrSession /*session*/) { return XR_SUCCESS; }

XrResult BeginSession(XrSession /*session*/, const XrSessionBeginInfo* /*info*/) {
  if (runtime->state != XR_SESSION_STATE_READY) return XR_ERROR_SESSION_NOT_READY;
  runtime->running = true;
  return XR_SUCCESS;
}

XrResult EndSession(XrSession /*session*/) {
  if (runtime->state != XR_SESSION_STATE_STOPPING) return XR_ERROR_SESSION_NOT_STOPPING;
  runtime->running = false;
  return XR_SUCCESS;
}

// One step from the session's state toward the script's.
XrSessionState NextState() {
  const XrSessionState wanted = TheScript().state;
  if (wanted == XR_SESSION_STATE_IDLE) return runtime->running ? XR_SESSION_STATE_STOPPING : wanted;
  return runtime->running ? wanted : XR_SESSION_STATE_READY;
}

template <typename Event>
XrResult Deliver(const Event& event, XrEventDataBuffer* buffer) {
  std::memcpy(buffer, &event, sizeof(event));
  return XR_SUCCESS;
}

XrResult PollEvent(XrInstance /*instance*/, XrEventDataBuffer* buffer) {
  if (!TheScript().available) return XR_ERROR_INSTANCE_LOST;
  const std::scoped_lock lock(runtime->mutex);
  if (const XrSessionState state = NextState(); state != runtime->state) {
    runtime->state = state;
    return Deliver(XrEventDataSessionStateChanged{XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED, nullptr,
                                                  SessionHandle(), state},
                   buffer);
  }
  if (const XrTime time = TheScript().recentre_at; time != runtime->announced_recentre) {
    runtime->announced_recentre = time;
    return Deliver(
        XrEventDataReferenceSpaceChangePending{XR_TYPE_EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING,
                                               nullptr, SessionHandle(), xr::kLocalFloorSpace,
                                               time},
        buffer);
  }
  return XR_EVENT_UNAVAILABLE;
}

XrResult WaitFrame(XrSession /*session*/, const XrFrameWaitInfo* /*info*/, XrFrameState* state) {
  if (!runtime->running) return XR_ERROR_SESSION_NOT_RUNNING;
  ++TheScript().frames_waited;
  if (!TheScript().predicts) return XR_SUCCESS;
  if (std::exchange(runtime->frame_open, true)) return XR_ERROR_CALL_ORDER_INVALID;

  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  const XrTime refresh = (now.count() / kDisplayPeriod + 1) * kDisplayPeriod;
  if (TheScript().paces) std::this_thread::sleep_for(std::chrono::nanoseconds(refresh) - now);
  runtime->last_display_time = std::max(refresh + 3 * kDisplayPeriod + kClockOffset,
                                        runtime->last_display_time + kDisplayPeriod);
  state->predictedDisplayTime = runtime->last_display_time;
  state->predictedDisplayPeriod = kDisplayPeriod;
  return XR_SUCCESS;
}

XrResult BeginFrame(XrSession /*session*/, const XrFrameBeginInfo* /*info*/) {
  return std::exchange(runtime->frame_open, false) ? XR_SUCCESS : XR_ERROR_CALL_ORDER_INVALID;
}

XrResult EndFrame(XrSession /*session*/, const XrFrameEndInfo* /*info*/) { return XR_SUCCESS; }

XrResult ConvertTimespecTimeToTimeKHR(XrInstance /*instance*/, const timespec* from, XrTime* to) {
  *to = from->tv_sec * kSecond + from->tv_nsec + kClockOffset;
  return XR_SUCCESS;
}

XrResult ConvertTimeToTimespecTimeKHR(XrInstance /*instance*/, XrTime from, timespec* to) {
  *to = {(from - kClockOffset) / kSecond, (from - kClockOffset) % kSecond};
  return XR_SUCCESS;
}

XrResult GetInstanceProcAddr(XrInstance /*instance*/, const char* name,
                             PFN_xrVoidFunction* function) {
  static const FunctionTable functions = [] {
    FunctionTable table = InputFunctions();
    table.insert({SINEW_XR_FUNCTION(GetInstanceProcAddr),
                  SINEW_XR_FUNCTION(EnumerateInstanceExtensionProperties),
                  SINEW_XR_FUNCTION(CreateInstance), SINEW_XR_FUNCTION(DestroyInstance),
                  SINEW_XR_FUNCTION(GetInstanceProperties), SINEW_XR_FUNCTION(GetSystem),
                  SINEW_XR_FUNCTION(GetSystemProperties), SINEW_XR_FUNCTION(CreateSession),
                  SINEW_XR_FUNCTION(DestroySession), SINEW_XR_FUNCTION(BeginSession),
                  SINEW_XR_FUNCTION(EndSession), SINEW_XR_FUNCTION(PollEvent),
                  SINEW_XR_FUNCTION(WaitFrame), SINEW_XR_FUNCTION(BeginFrame),
                  SINEW_XR_FUNCTION(EndFrame), SINEW_XR_FUNCTION(ConvertTimespecTimeToTimeKHR),
                  SINEW_XR_FUNCTION(ConvertTimeToTimespecTimeKHR)});
    return table;
  }();
  const auto found = functions.find(name);
  *function = found == functions.end() ? nullptr : found->second;
  return *function ? XR_SUCCESS : XR_ERROR_FUNCTION_UNSUPPORTED;
}

struct RuntimeOffer {
  xr::loader::Header header;
  std::uint32_t interface_version;
  XrVersion api_version;
  PFN_xrGetInstanceProcAddr get_proc_addr;
};

}  // namespace

// With no file named, it follows the default script.
Script& TheScript() {
  static Script* const script = [] {
    static Script standard;
    const char* path = std::getenv(kScriptVariable);
    if (!path) return &standard;
    const int file = open(path, O_RDWR | O_CLOEXEC);
    void* mapped = mmap(nullptr, sizeof(Script), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return static_cast<Script*>(mapped);
  }();
  return *script;
}

Runtime& TheRuntime() { return *runtime; }

extern "C" [[gnu::visibility("default")]] XrResult xrNegotiateLoaderRuntimeInterface(
    const xr::loader::Versions* /*versions*/, RuntimeOffer* offer) {
  offer->interface_version = xr::loader::kInterfaceVersion;
  offer->api_version = XR_CURRENT_API_VERSION;
  offer->get_proc_addr = GetInstanceProcAddr;
  return XR_SUCCESS;
}

}  // namespace sinew::test
