#ifndef SINEW_CLIENT_LIBRARY_SESSION_H_
#define SINEW_CLIENT_LIBRARY_SESSION_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/status_macros.h"
#include "client/library/channel.h"
#include "client/library/kept_state.h"

namespace sinew {

// What the copies of a Client and their streams share.
class Session {
 public:
  explicit Session(ClientOptions options);

  // gRPC is slow to retry a connection that nobody waits on, so one that failed is replaced.
  std::unique_ptr<Call> Start(std::string method, std::string room,
                              std::optional<std::chrono::milliseconds> timeout);

  // Adds to a failure to connect what a person can do about it.
  absl::Status Explain(const absl::Status& status) const;

  // The newest, from the token file if there is one.
  std::string token();
  void SetToken(std::string token);
  std::chrono::milliseconds timeout() const { return options_.timeout; }
  KeptState& kept() { return kept_; }

 private:
  mutable std::mutex mutex_;
  ClientOptions options_;
  std::shared_ptr<Channel> channel_;
  KeptState kept_;
};

// Blocking calls about one room. They give up when `stop` asks.
struct Caller {
  using Message = google::protobuf::MessageLite;
  enum class Patience : std::uint8_t { kShort = 1, kLong = 10 };  // Times the client's timeout.

  // For streams. `method` is such as "PublishTracking".
  std::unique_ptr<Call> Open(std::string_view method,
                             std::optional<Patience> patience = std::nullopt) const;
  // Receives to the call's end. `on_event` sees each message, and each time that all is sent.
  absl::Status Drive(Call& call, Message& response,
                     const std::function<void(Call::Event)>& on_event = nullptr) const;

  absl::Status Exchange(std::string_view method, const Message& request, Message& response,
                        Patience patience = Patience::kShort) const;
  template <typename Response>
  absl::StatusOr<Response> Ask(std::string_view method, const Message& request,
                               Patience patience = Patience::kShort) const {
    Response response;
    RETURN_IF_FAILED(Exchange(method, request, response, patience));
    return response;
  }

  absl::StatusOr<v1::Rig> Upload(const RigSource& source) const;
  absl::StatusOr<v1::DownloadRigResponse> Download(const std::string& rig_name) const;
  // Declares the avatar, after its kept rig if the daemon lacks that, and keeps the winner.
  absl::StatusOr<v1::Avatar> Declare(const v1::Avatar& avatar) const;
  // Declares those of these avatars that are kept. Fails only if the daemon cannot be reached: any
  // other refusal leaves it to the stream to find whether the avatar is there.
  absl::Status DeclareKept(const std::vector<std::string>& avatar_names) const;

  std::shared_ptr<Session> session;
  std::string room;
  std::stop_token stop;
};

// Each takes an id or a full name.
std::string FullAvatarName(std::string_view room, std::string_view avatar);
std::string FullRigName(std::string_view rig);
std::string FullItemName(std::string_view item);

}  // namespace sinew

#endif  // SINEW_CLIENT_LIBRARY_SESSION_H_
