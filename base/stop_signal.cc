#include "base/stop_signal.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>

namespace sinew {
namespace {

std::atomic<bool> stop_requested = false;

void RequestStop(int /*signal*/) { stop_requested = true; }

}  // namespace

void CatchStopSignals() {
  struct sigaction action = {};
  action.sa_handler = RequestStop;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);

  // A closing terminal may hang up twice. Under nohup the signal stays ignored.
  struct sigaction inherited = {};
  sigaction(SIGHUP, nullptr, &inherited);
  action.sa_flags = SA_RESTART;
  if (inherited.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
}

bool StopRequested() { return stop_requested; }

bool SleepUnlessStopped(std::chrono::steady_clock::time_point until) {
  using Clock = std::chrono::steady_clock;
  // The signal may be delivered to any thread, so this one looks for itself.
  constexpr std::chrono::milliseconds kLookEvery(50);
  while (!StopRequested() && Clock::now() < until) {
    std::this_thread::sleep_until(std::min(until, Clock::now() + kLookEvery));
  }
  return !StopRequested();
}

}  // namespace sinew
