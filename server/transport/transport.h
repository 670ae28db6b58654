#ifndef SINEW_SERVER_TRANSPORT_TRANSPORT_H_
#define SINEW_SERVER_TRANSPORT_TRANSPORT_H_

#include <absl/status/statusor.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/transport/call.h"
#include "server/transport/tls_keys.h"

namespace sinew::server {

// Returns the call's handler, or finishes the call and returns null. `authorization` is the value
// of that header.
using Acceptor = std::function<std::shared_ptr<CallHandler>(const std::shared_ptr<Call>& call,
                                                            const std::string& authorization)>;

struct Method {
  std::string service;  // Such as "sinew.v1.Sinew".
  std::string name;
  Acceptor accept;
};

struct TransportOptions {
  std::vector<std::string> addresses;
  std::optional<TlsKeys> tls;
  int unix_mode = 0600;
  int loops = 1;
  int max_connections = 1;
  int max_calls = 1;  // On one connection; a client queues the rest.
  std::chrono::milliseconds keepalive = std::chrono::seconds(10);
};

// A gRPC server with one completion queue for each loop, and with reflection.
class Transport {
 public:
  static std::unique_ptr<Transport> Create(TransportOptions options);
  virtual ~Transport() = default;

  virtual std::vector<Loop*> loops() = 0;

  // Listens and serves. Returns the addresses, with the ports that were chosen for port 0.
  virtual absl::StatusOr<std::vector<std::string>> Start(std::vector<Method> methods) = 0;

  // Takes no more calls, cancels those still open after `grace`, and stops the loops.
  virtual void Stop(std::chrono::milliseconds grace) = 0;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_TRANSPORT_TRANSPORT_H_
