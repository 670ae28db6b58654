#ifndef SINEW_APPS_CLI_PROGRESS_BAR_H_
#define SINEW_APPS_CLI_PROGRESS_BAR_H_

#include <chrono>
#include <string>
#include <string_view>

namespace sinew {

// A bar on standard error. It shows only on a terminal, and only once the work has taken a while.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ~ProgressBar() { Erase(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  // `done` runs from 0 to 1. Cheap enough to call for every frame.
  void Update(double done);
  // Makes room for other output; the next update draws it again.
  void Erase();

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_;
};

// Such as "Solving [######------------------]  25%, 9 s left".
std::string DescribeProgress(std::string_view label, double done, double elapsed_seconds);

}  // namespace sinew

#endif  // SINEW_APPS_CLI_PROGRESS_BAR_H_
