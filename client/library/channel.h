#ifndef SINEW_CLIENT_LIBRARY_CHANNEL_H_
#define SINEW_CLIENT_LIBRARY_CHANNEL_H_

// All that the library uses of gRPC, whose headers are slow to compile.

#include <absl/status/status.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "sinew/client_options.h"

namespace google::protobuf {
class MessageLite;
}

namespace sinew {

// One call of any kind. One thread receives, which also moves the sending on; any thread may use
// the rest. Destroying it cancels it.
class Call {
 public:
  enum class Event : std::uint8_t { kMessage, kAllSent, kTimeout, kEnded };

  virtual ~Call() = default;

  // These queue, and never block.
  virtual void Send(const google::protobuf::MessageLite& message) = 0;
  virtual void CloseSend() = 0;
  virtual bool IsSending() const = 0;
  virtual void Cancel() = 0;

  virtual Event Receive(google::protobuf::MessageLite& message,
                        std::chrono::milliseconds timeout) = 0;
  // After kEnded.
  virtual absl::Status status() const = 0;
};

struct CallOptions {
  std::string method;  // Such as "/sinew.v1.Sinew/GetRig".
  std::string room;
  std::string token;
  std::optional<std::chrono::milliseconds> timeout;
};

// One connection. It does not share its socket or its memory of failures with another.
class Channel {
 public:
  static std::shared_ptr<Channel> Open(const std::string& address,
                                       const std::optional<TlsOptions>& tls);
  virtual ~Channel() = default;

  virtual std::unique_ptr<Call> Start(const CallOptions& options) = 0;
  // Whether it is unused or connected, and so worth another call.
  virtual bool IsUsable() = 0;
};

}  // namespace sinew

#endif  // SINEW_CLIENT_LIBRARY_CHANNEL_H_
