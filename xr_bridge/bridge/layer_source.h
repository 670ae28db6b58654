#ifndef SINEW_XR_BRIDGE_BRIDGE_LAYER_SOURCE_H_
#define SINEW_XR_BRIDGE_BRIDGE_LAYER_SOURCE_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <utility>

#include "base/files.h"
#include "xr_bridge/bridge/latest_sample.h"

namespace sinew::xr {

// Receives the samples of the layer in a game.
class LayerSource : public SampleSource {
 public:
  // Refuses a socket that another bridge holds.
  static absl::StatusOr<std::unique_ptr<LayerSource>> Listen(const std::string& socket_path);
  ~LayerSource() override;
  LayerSource(const LayerSource&) = delete;
  LayerSource& operator=(const LayerSource&) = delete;

  void Run(const std::stop_token& stop, LatestSample& latest) override;

 private:
  explicit LayerSource(std::string path) : path_(std::move(path)) {}
  absl::Status Bind();

  std::string path_;
  std::unique_ptr<SocketLock> lock_;
  int socket_ = -1;
  bool bound_ = false;
};

}  // namespace sinew::xr

#endif  // SINEW_XR_BRIDGE_BRIDGE_LAYER_SOURCE_H_
