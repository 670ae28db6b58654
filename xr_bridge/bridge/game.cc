#include "xr_bridge/bridge/game.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <map>

#include "base/status_macros.h"

namespace sinew::xr {
namespace {

namespace fs = std::filesystem;

using Environment = std::map<std::string, std::string>;

constexpr const char* kLayerName = "XR_APILAYER_SINEW_tracking";
constexpr const char* kManifestFolder = "openxr/1/api_layers/explicit.d";

fs::path DataFolder() {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() / "share";
}

// The folder of the layer's manifest, in the installation or build folder of this program.
absl::StatusOr<std::string> FindLayer() {
  const fs::path manifest = DataFolder() / kManifestFolder / "sinew_tracking.json";
  if (std::error_code ignored; fs::exists(manifest, ignored)) return manifest.parent_path();
  return absl::NotFoundError(absl::StrCat("the layer's manifest is missing: ", manifest.string()));
}

void Prepend(const std::string& item, std::string& list) {
  if (absl::StrContains(absl::StrCat(":", list, ":"), absl::StrCat(":", item, ":"))) return;
  list = list.empty() ? item : absl::StrCat(item, ":", list);
}

Environment GameEnvironment(const std::string& manifest_folder, const LayerOptions& options) {
  Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const std::size_t equals = text.find('=');
    variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  for (const auto& [name, value] : options.ToEnvironment()) variables[name] = value;

  // First in the list is nearest the game, so a validation layer also checks the layer's calls.
  Prepend(kLayerName, variables["XR_ENABLE_API_LAYERS"]);
  // XR_API_LAYER_PATH would hide the system's layers, so it is used only where it is set already.
  if (variables.contains("XR_API_LAYER_PATH")) {
    Prepend(manifest_folder, variables["XR_API_LAYER_PATH"]);
  } else {
    std::string& data_folders = variables["XDG_DATA_DIRS"];
    if (data_folders.empty()) data_folders = "/usr/local/share:/usr/share";
    Prepend(DataFolder(), data_folders);
  }

  // Steam's container takes these as leave to bring in the runtime, the layer and the socket.
  variables.emplace("PRESSURE_VESSEL_IMPORT_OPENXR_1_RUNTIMES", "1");
  variables.emplace("PRESSURE_VESSEL_IMPORT_OPENXR_1_LAYERS", "1");
  Prepend(fs::path(options.socket_path).parent_path(), variables["PRESSURE_VESSEL_FILESYSTEMS_RW"]);
  return variables;
}

std::vector<char*> PointersTo(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

}  // namespace

absl::StatusOr<Game> Game::Launch(std::vector<std::string> command, const LayerOptions& options) {
  ASSIGN_OR_RETURN(const std::string manifest_folder, FindLayer());
  std::vector<std::string> entries;
  for (const auto& [name, value] : GameEnvironment(manifest_folder, options)) {
    entries.push_back(absl::StrCat(name, "=", value));
  }

  // The game starts with the signal settings of a fresh process, whatever this one has changed.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, command[0].c_str(), nullptr, &attributes,
                                 PointersTo(command).data(), PointersTo(entries).data());
  posix_spawnattr_destroy(&attributes);
  if (error != 0) return absl::ErrnoToStatus(error, absl::StrCat("cannot start ", command[0]));
  return Game(command[0], pid);
}

bool Game::HasEnded() {
  int status = 0;
  if (!wait_status_ && waitpid(pid_, &status, WNOHANG) != 0) wait_status_ = status;
  return wait_status_.has_value();
}

absl::Status Game::result() const {
  const int status = wait_status_.value_or(0);
  if (status == 0) return absl::OkStatus();
  if (WIFSIGNALED(status)) {
    return absl::AbortedError(absl::StrCat(name_, " was ended by signal ", WTERMSIG(status)));
  }
  return absl::AbortedError(absl::StrCat(name_, " exited with status ", WEXITSTATUS(status)));
}

}  // namespace sinew::xr
