#include "xr_bridge/bridge/game.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <unistd.h>

#include <filesystem>
#include <map>

#include "base/files.h"
#include "base/status_macros.h"

namespace sinew::xr {
namespace {

namespace fs = std::filesystem;

using Environment = std::map<std::string, std::string>;

constexpr const char* kLayerName = "XR_APILAYER_SINEW_tracking";
constexpr const char* kManifestFolder = "openxr/1/api_layers/explicit.d";

fs::path DataFolder() { return OwnProgram().parent_path().parent_path() / "share"; }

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

}  // namespace

absl::StatusOr<std::unique_ptr<ChildProgram>> LaunchGame(std::vector<std::string> command,
                                                         const LayerOptions& options) {
  ASSIGN_OR_RETURN(const std::string manifest_folder, FindLayer());
  std::vector<std::string> entries;
  for (const auto& [name, value] : GameEnvironment(manifest_folder, options)) {
    entries.push_back(absl::StrCat(name, "=", value));
  }
  return ChildProgram::Spawn(std::move(command), {.environment = entries, .stop_signal = 0});
}

}  // namespace sinew::xr
