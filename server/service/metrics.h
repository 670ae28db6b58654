#ifndef SINEW_SERVER_SERVICE_METRICS_H_
#define SINEW_SERVER_SERVICE_METRICS_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "server/streams/rooms.h"

namespace sinew::server {

// Serves /metrics for Prometheus, from a thread of its own, for as long as it lives.
class MetricsServer {
 public:
  static absl::StatusOr<std::unique_ptr<MetricsServer>> Start(const std::string& address,
                                                              const Rooms& rooms);
  virtual ~MetricsServer() = default;
  virtual int port() const = 0;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_SERVICE_METRICS_H_
