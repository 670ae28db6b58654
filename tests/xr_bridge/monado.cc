#include "tests/xr_bridge/monado.h"

#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "tests/support/wait.h"

namespace sinew::test {
namespace {

// The remote driver's port exists only inside the namespace, so a shell in there passes its input
// on to it. When the input ends, so does the service.
constexpr const char* kServiceScript = R"(
  export XDG_RUNTIME_DIR=$1
  setpriv --pdeathsig KILL monado-service </dev/null &
  until [[ -S $1/monado_comp_ipc ]] && monado-ctl >/dev/null 2>&1; do
    kill -0 $! || exit 1
    sleep 0.05
  done
  until exec 3<>/dev/tcp/127.0.0.1/4242; do sleep 0.05; done
  echo "service is ready"
  cat >&3
  kill -KILL $!
  wait
  rm -f "$1/monado_comp_ipc" "$1/monado.pid"
)";

// The layout of the remote driver's packet.
constexpr std::size_t kPacketBytes = 376;
constexpr std::size_t kHeadOffset = 104;
constexpr std::array<std::size_t, 2> kControllerOffsets = {136, 256};
constexpr std::size_t kJointsActiveOffset = 104;
constexpr std::size_t kControllerActiveOffset = 105;

std::string MonadoFolder() {
  if (const char* chosen = std::getenv("SINEW_MONADO_DIR")) return chosen;
  if (const char* cache = std::getenv("XDG_CACHE_HOME"))
    return std::string(cache) + "/sinew/monado";
  const char* home = std::getenv("HOME");
  return std::string(home ? home : "/tmp") + "/.cache/sinew/monado";
}

void Unpack(const std::string& folder) {
  std::filesystem::create_directories(folder);
  Process unpacking({"flock", folder + ".lock", "sh", "-c",
                     R"(test -x "$2/bin/monado-run" || "$1" "$2")", "sh",
                     SharedPath("tools/monado-env"), folder});
  if (!WaitUntil([&] { return !unpacking.IsRunning(); }, 3 * kPatience) || unpacking.Wait() != 0) {
    throw std::runtime_error("cannot unpack Monado: " + unpacking.err());
  }
}

void WriteRemotePose(const Transform& pose, char* destination) {
  const Quat& turn = pose.orientation;
  const std::array<float, 7> numbers = {turn.x,          turn.y,          turn.z,         turn.w,
                                        pose.position.x, pose.position.y, pose.position.z};
  std::memcpy(destination, numbers.data(), sizeof(numbers));
}

}  // namespace

Monado::Monado() : folder_(MonadoFolder()) {
  Unpack(folder_);
  Start();
}

void Monado::Start() {
  service_.emplace(Command{Tool("monado-isolate"), "bash", "-c", kServiceScript, "service",
                           runtime_folder_.path()});
  if (!service_->WaitForOutput("service is ready")) {
    throw std::runtime_error("Monado did not start: " + service_->err());
  }
}

void Monado::Stop() {
  if (!service_) return;
  service_->CloseInput();
  service_->Wait();
  service_.reset();
}

void Monado::Inject(const RemoteDevices& devices) {
  std::string packet = "mndrmt3";
  packet.resize(kPacketBytes);
  WriteRemotePose(devices.head, &packet[kHeadOffset]);
  for (int side = 0; side < 2; ++side) {
    char* controller = &packet[kControllerOffsets[side]];
    WriteRemotePose(devices.hands[side].pose, controller);
    controller[kJointsActiveOffset] = static_cast<char>(devices.hands[side].joints);
    controller[kControllerActiveOffset] = static_cast<char>(devices.hands[side].controller);
  }
  service_->WriteInput(packet);
}

Command Monado::AsClient(Command command) const {
  command.insert(command.begin(), Tool("monado-exec"));
  return command;
}

ProcessOptions Monado::environment(bool validate) const {
  // The OpenXR loader and Monado's own library each leak a little.
  ProcessOptions options{
      {"XDG_RUNTIME_DIR=" + runtime_folder_.path().string(), "ASAN_OPTIONS=detect_leaks=0"}};
  if (validate) {
    options.environment.emplace_back("XR_ENABLE_API_LAYERS=XR_APILAYER_LUNARG_core_validation");
    options.environment.emplace_back("XR_CORE_VALIDATION_EXPORT_TYPE=text");
  }
  return options;
}

}  // namespace sinew::test
