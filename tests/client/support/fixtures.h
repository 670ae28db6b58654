#ifndef SINEW_TESTS_CLIENT_SUPPORT_FIXTURES_H_
#define SINEW_TESTS_CLIENT_SUPPORT_FIXTURES_H_

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "sinew/client.h"
#include "tests/support/daemon.h"
#include "tests/support/files.h"
#include "tests/support/status.h"
#include "tests/support/wait.h"

namespace sinew::test {

// The mannequin's skeleton as a GLB file.
const std::string& SmallModel();

// Frame `index` of a wave at 90 Hz. Times start at one second.
v1::TrackingFrame WaveFrame(int index);
std::string WaveRecording(int frames);

std::vector<v1::PoseUpdate> ReadPoses(const std::string& path);

Outcome RunSinew(std::vector<std::string> arguments, const ProcessOptions& options = {});
testing::AssertionResult Succeeded(const Outcome& outcome);
testing::AssertionResult ExitedWith(const Outcome& outcome, int status, const std::string& cause);

// Keeps all that a subscription delivers.
class Inbox {
 public:
  PoseHandler handler();

  std::vector<v1::Layout> layouts() const;
  std::vector<std::string> departures() const;
  // Of the avatar with this id.
  std::vector<v1::PoseFrame> frames(const std::string& avatar) const;
  bool HasTime(const std::string& avatar, std::int64_t time_ns) const;

 private:
  mutable std::mutex mutex_;
  std::vector<v1::PoseUpdate> updates_;
};

// A daemon that has the small model's rig, and an avatar "me" that wears it.
class WithDaemon : public testing::Test {
 public:
  WithDaemon();

  // Sends later and later frames until the inbox has one of them.
  bool Reaches(Publisher& publisher, const Inbox& inbox, const std::string& avatar = "me");

  ScratchDir scratch;
  Daemon daemon{{"--tracking-timeout", "3600"}};  // A loaded machine is no loss of tracking.
  Client client;
  std::string rig;
  int next_frame = 0;
};

}  // namespace sinew::test

#endif  // SINEW_TESTS_CLIENT_SUPPORT_FIXTURES_H_
