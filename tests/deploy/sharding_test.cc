#include <chrono>
#include <iostream>
#include <list>
#include <set>

#include "tests/deploy/live_room.h"
#include "tests/support/status.h"
#include "tests/support/wait.h"

namespace sinew::test {
namespace {

// The shard that is to fail is the first room's. Returns it, and sorts the rooms by it.
int OpenRooms(const Cluster& cluster, std::list<LiveRoom>& doomed, std::list<LiveRoom>& others) {
  std::set<int> homes;
  int doomed_shard = -1;
  for (int index = 0; index < 9; ++index) {
    LiveRoom& room = others.emplace_back(cluster, "room " + std::to_string(index));
    EXPECT_TRUE(room.IsStreaming());
    const int home = room.Home();
    homes.insert(home);
    if (index == 0) doomed_shard = home;
    if (home == doomed_shard) {
      doomed.splice(doomed.end(), others, std::prev(others.end()));
    } else {
      room.KeepInStep();
    }
  }
  EXPECT_EQ(homes, std::set({0, 1, 2}));
  return doomed_shard;
}

void ExpectRoomLeavesDrainingDaemon(Cluster& cluster, const LiveRoom& room) {
  int first_home = -1;
  ASSERT_TRUE(WaitUntil([&] { return (first_home = room.Home()) >= 0; }));
  cluster.shard(first_home).process().Signal(SIGTERM);
  ASSERT_TRUE(WaitUntil([&] {
    const int home = room.Home();
    return home >= 0 && home != first_home;
  }));
  EXPECT_TRUE(room.IsStreaming());
  room.ExpectStateIntact();
  EXPECT_TRUE(cluster.shard(first_home).process().IsRunning());
}

TEST(Sharding, AKilledDaemonsRoomsMoveWithTheirStateAndTheOthersLoseNoFrame) {
  Cluster cluster({});
  std::list<LiveRoom> doomed;
  std::list<LiveRoom> others;
  const int shard = OpenRooms(cluster, doomed, others);

  const auto killed_at = std::chrono::steady_clock::now();
  cluster.shard(shard).Stop(SIGKILL);
  for (const LiveRoom& room : doomed) ASSERT_TRUE(room.IsStreaming());
  const std::chrono::duration<double> outage = std::chrono::steady_clock::now() - killed_at;
  std::cout << doomed.size() << " rooms were streaming again after " << outage.count() << " s\n";

  for (const LiveRoom& room : doomed) room.ExpectStateIntact();
  for (const LiveRoom& room : others) {
    EXPECT_TRUE(room.IsStreaming());
    EXPECT_EQ(room.layouts(), 1);
  }
}

TEST(Sharding, ARoomStaysInOnePieceWhenItsOldDaemonReturns) {
  Cluster cluster({});
  const LiveRoom room(cluster, "hall");
  ASSERT_TRUE(room.IsStreaming());
  const int first_home = room.Home();
  cluster.shard(first_home).Stop(SIGKILL);
  ASSERT_TRUE(room.IsStreaming());
  cluster.shard(first_home).Restart();
  ASSERT_TRUE(cluster.proxy().WaitForOutput("is UP"));

  EXPECT_EQ(cluster.ThroughProxy("hall").GetStatus().value().publishers(), 1);
  EXPECT_NE(room.Home(), first_home);
}

TEST(Sharding, OverTlsADrainingDaemonHandsItsRoomOnBeforeItStops) {
  Cluster cluster({.tls = true, .drain_seconds = "600"});
  const LiveRoom room(cluster, "hall");
  ASSERT_TRUE(room.IsStreaming());
  ExpectRoomLeavesDrainingDaemon(cluster, room);
}

TEST(Sharding, AStreamFromBeforeAReloadStillMovesOffADrainingDaemon) {
  Cluster cluster({.drain_seconds = "600"});
  const LiveRoom room(cluster, "hall");
  ASSERT_TRUE(room.IsStreaming());
  cluster.proxy().Signal(SIGUSR2);
  ASSERT_TRUE(cluster.proxy().WaitForOutput("Proxy shards stopped"));
  ExpectRoomLeavesDrainingDaemon(cluster, room);
}

TEST(Sharding, ACertificateForAnotherNameIsNoDaemons) {
  // Without the variable, the name is that of the address, which the certificate lacks too.
  for (const char* name : {"SINEW_SHARD_NAME=another", "SINEW_SHARD_NAME"}) {
    const Cluster cluster({.tls = true, .environment = {name}});
    EXPECT_TRUE(absl::IsUnavailable(cluster.ThroughProxy("hall").GetStatus().status())) << name;
  }
}

TEST(Sharding, ANameThatDoesNotResolveLeavesTheOtherDaemonsServing) {
  // A label this long is refused without a question to any name server.
  const Cluster cluster({.environment = {"SINEW_SHARD_1=" + std::string(64, 'x') + ".invalid:1"}});
  for (const char* room : {"a", "b", "c", "d", "e", "f"}) {
    EXPECT_TRUE(IsOk(cluster.ThroughProxy(room).GetStatus()));
  }
}

TEST(Sharding, StreamsEndThroughTheProxyAsTheyDoWithoutIt) {
  const Cluster cluster({});
  {
    const LiveRoom left(cluster, "lobby");
    ASSERT_TRUE(left.IsStreaming());
  }
  EXPECT_TRUE(WaitUntil([&] {
    const v1::DaemonStatus status = cluster.ThroughProxy("lobby").GetStatus().value();
    return status.publishers() == 0 && status.subscribers() == 0;
  }));

  const LiveRoom ousted(cluster, "yard");
  ASSERT_TRUE(ousted.IsStreaming());
  const std::unique_ptr<Publisher> successor = cluster.ThroughProxy("yard").Publish();
  v1::TrackingFrame frame;
  frame.mutable_head()->mutable_orientation()->set_w(1);
  successor->Send("me", frame);
  ASSERT_TRUE(WaitUntil([&] { return ousted.publisher().state().ended; }));
  EXPECT_TRUE(absl::IsAborted(ousted.publisher().state().error));

  const LiveRoom room(cluster, "hall");
  ASSERT_TRUE(room.IsStreaming());
  ASSERT_TRUE(IsOk(cluster.ThroughProxy("hall").DeleteAvatar("me")));
  EXPECT_TRUE(WaitUntil([&] { return room.publisher().state().ended; }));
  EXPECT_TRUE(WaitUntil([&] { return room.subscription().state().ended; }));
  EXPECT_TRUE(IsOk(room.subscription().state().error));
  EXPECT_TRUE(absl::IsNotFound(cluster.ThroughProxy("hall").GetAvatar("me").status()));
}

}  // namespace
}  // namespace sinew::test
