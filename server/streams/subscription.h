#ifndef SINEW_SERVER_STREAMS_SUBSCRIPTION_H_
#define SINEW_SERVER_STREAMS_SUBSCRIPTION_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "server/access/caller.h"
#include "server/streams/live_avatar.h"
#include "server/transport/call.h"

namespace sinew::v1 {
class Selection;
}  // namespace sinew::v1

namespace sinew::server {

// A selection that has been checked, with every default spelt out.
struct CheckedSelection {
  struct Delivery {
    v1::PoseFormat format;
    std::int64_t interval_ns = 0;
  };

  static absl::StatusOr<CheckedSelection> From(const v1::Selection& selection);
  const Delivery* For(const std::string& avatar) const;

  std::string room;  // Empty if nothing is selected.
  std::map<std::string, Delivery> named;
  std::optional<Delivery> others;
};

// What one subscriber is owed, under its room's lock. It holds no poses, only which avatars have
// a newer one, so a subscriber that stops reading costs nothing more.
class Subscription {
 public:
  Subscription(Call& call, const Caller& caller, Counters& counters);
  ~Subscription();
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;

  // Reconsider then applies them, avatar by avatar.
  void Select(CheckedSelection checked) { selection_ = std::move(checked); }
  void Reconsider(LiveAvatar& avatar);
  void OnDeleted(const LiveAvatar& avatar);

  void AddCredits(std::int64_t credits);
  void OnLastCredits();
  void OnWritten() { is_writing_ = false; }

  // Releases poses that a rate held back and no newer one followed. Returns whether any still wait.
  bool Tick(std::int64_t now_ns);

  bool IsReadyToSend() const;
  void Send();

 private:
  class Feed;

  void Drop(const LiveAvatar& avatar);
  void AppendDepartures(std::string& batch);

  Call& call_;
  const Caller& caller_;
  Counters& counters_;
  CheckedSelection selection_;
  std::map<const LiveAvatar*, std::unique_ptr<Feed>> feeds_;
  std::vector<Feed*> due_;
  std::vector<std::string> departures_;
  std::int64_t credits_ = 0;
  int held_back_ = 0;
  bool is_writing_ = false;
  bool owes_first_batch_ = true;
  bool expects_credits_ = true;
  bool is_ending_ = false;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_STREAMS_SUBSCRIPTION_H_
