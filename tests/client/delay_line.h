#ifndef SINEW_TESTS_CLIENT_DELAY_LINE_H_
#define SINEW_TESTS_CLIENT_DELAY_LINE_H_

#include <chrono>
#include <string>
#include <thread>

#include "tests/support/paths.h"

namespace sinew::test {

// A distant daemon: a Unix socket that passes one connection on to another, late in each direction.
class DelayLine {
 public:
  DelayLine(const std::string& target_path, std::chrono::milliseconds one_way);

  std::string address() const { return "unix:" + (scratch_ / "far.sock"); }

 private:
  ScratchDir scratch_;
  std::jthread thread_;
};

}  // namespace sinew::test

#endif  // SINEW_TESTS_CLIENT_DELAY_LINE_H_
