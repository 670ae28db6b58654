#ifndef SINEW_SERVER_MAIN_OPTIONS_H_
#define SINEW_SERVER_MAIN_OPTIONS_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <vector>

#include "base/command_line/command_line.h"
#include "server/access/gate.h"
#include "server/common/limits.h"
#include "server/transport/transport.h"

namespace sinew::server {

// What sinewd's flags say.
struct Options {
  void Declare(Flags& flags);
  // Fills in the defaults that depend on the machine, and refuses what is unsafe or senseless.
  absl::Status Complete();
  absl::StatusOr<TransportOptions> ForTransport() const;

  std::vector<std::string> listen;
  std::string state_dir;
  std::string socket_mode = "600";
  std::string metrics;
  std::int64_t loops = 0;
  double tracking_timeout_s = 1;
  double keepalive_s = 10;
  double drain_s = 0;
  bool quiet = false;

  std::string tls_certificate;
  std::string tls_key;
  std::string tls_client_authority;
  AccessOptions access;
  bool allow_insecure = false;
  Limits limits;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_MAIN_OPTIONS_H_
