#ifndef SINEW_XR_BRIDGE_BRIDGE_GAME_H_
#define SINEW_XR_BRIDGE_BRIDGE_GAME_H_

#include <absl/status/statusor.h>
#include <sys/types.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "xr_bridge/sampler/layer_protocol.h"

namespace sinew::xr {

// A game that runs with the layer. The bridge never ends it: it goes on when the bridge stops.
class Game {
 public:
  static absl::StatusOr<Game> Launch(std::vector<std::string> command, const LayerOptions& options);

  bool HasEnded();
  // An error if it has ended badly.
  absl::Status result() const;

 private:
  Game(std::string name, pid_t pid) : name_(std::move(name)), pid_(pid) {}

  std::string name_;
  pid_t pid_;
  std::optional<int> wait_status_;
};

}  // namespace sinew::xr

#endif  // SINEW_XR_BRIDGE_BRIDGE_GAME_H_
