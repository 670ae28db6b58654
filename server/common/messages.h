#ifndef SINEW_SERVER_COMMON_MESSAGES_H_
#define SINEW_SERVER_COMMON_MESSAGES_H_

#include <absl/status/status.h>
#include <google/protobuf/arena.h>
#include <google/protobuf/message.h>

#include <array>
#include <string_view>

namespace sinew::server {

// Refuses a request that is past the limits before any of it is built. Unknown fields are dropped,
// so that none is stored or passed on.
absl::Status Parse(std::string_view bytes, google::protobuf::Message& message);
// The same for the messages of every frame, where the search for unknown fields costs too much.
absl::Status ParseKeepingUnknown(std::string_view bytes, google::protobuf::Message& message);

inline bool IsSame(const google::protobuf::MessageLite& a, const google::protobuf::MessageLite& b) {
  return a.SerializeAsString() == b.SerializeAsString();
}

// A message on the stack: one of a frame's size costs no allocation for its many small parts.
template <typename Message>
class Scratch {
 public:
  Scratch()
      : arena_(block_.data(), block_.size()),
        message_(google::protobuf::Arena::CreateMessage<Message>(&arena_)) {}

  Message& operator*() { return *message_; }
  Message* operator->() { return message_; }

 private:
  alignas(16) std::array<char, 16 << 10> block_;
  google::protobuf::Arena arena_;
  Message* message_;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_COMMON_MESSAGES_H_
