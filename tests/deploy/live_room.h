#ifndef SINEW_TESTS_DEPLOY_LIVE_ROOM_H_
#define SINEW_TESTS_DEPLOY_LIVE_ROOM_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <thread>

#include "tests/deploy/cluster.h"

namespace sinew::test {

// A room with one calibrated, equipped avatar. One client publishes it at 90 Hz, and another, which
// knows nothing of its state, subscribes.
class LiveRoom {
 public:
  LiveRoom(const Cluster& cluster, const std::string& name);

  // Waits until a frame that is sent from now on arrives.
  [[nodiscard]] bool IsStreaming() const;
  // The daemon on which the avatar is being published; -1 if there is none.
  int Home() const;
  // As a newcomer to the room finds it.
  void ExpectStateIntact() const;

  // From now on a frame waits for the one before it, so that a busy machine never makes the daemon
  // skip one. A frame that is lost then stops the stream for good.
  void KeepInStep() { in_step_ = true; }
  int layouts() const { return layouts_; }  // More than one means that it subscribed again.

  const Publisher& publisher() const { return *publisher_; }
  const Subscription& subscription() const { return *subscription_; }

 private:
  void Play(const std::stop_token& stop);
  void Receive(const v1::PoseBatch& batch);

  const Cluster& cluster_;
  Client player_;
  std::atomic<bool> in_step_ = false;
  std::atomic<std::int64_t> sent_ = 0;
  std::atomic<std::int64_t> received_ = 0;
  std::atomic<int> layouts_ = 0;
  std::atomic<int> items_ = 0;
  std::unique_ptr<Subscription> subscription_;
  std::unique_ptr<Publisher> publisher_;
  std::jthread playing_;
};

}  // namespace sinew::test

#endif  // SINEW_TESTS_DEPLOY_LIVE_ROOM_H_
