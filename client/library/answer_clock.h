#ifndef SINEW_CLIENT_LIBRARY_ANSWER_CLOCK_H_
#define SINEW_CLIENT_LIBRARY_ANSWER_CLOCK_H_

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace sinew {

// A finished write does not mean that the daemon has read anything, so a publisher asks for an
// answer now and then, and holds its frames back while one is overdue.
class AnswerClock {
 public:
  using Clock = std::chrono::steady_clock;

  // Notes a batch, and returns whether it should ask.
  bool OnSent(Clock::time_point now) {
    ++batches_;
    if (awaited_batch_ != 0 || (batches_ > 1 && now - asked_at_ < kAskEvery)) return false;
    awaited_batch_ = batches_;
    asked_at_ = now;
    return true;
  }

  void OnAnswer(std::uint64_t batches_handled, Clock::time_point now) {
    if (awaited_batch_ == 0 || batches_handled < awaited_batch_) return;
    awaited_batch_ = 0;
    round_trip_ = std::min(round_trip_, now - asked_at_);
  }

  bool IsOverdue(Clock::time_point now) const {
    return awaited_batch_ != 0 && now - asked_at_ > kGrace + 2 * round_trip_;
  }

 private:
  static constexpr std::chrono::milliseconds kAskEvery{200};
  static constexpr std::chrono::milliseconds kGrace{200};

  std::uint64_t batches_ = 0;
  std::uint64_t awaited_batch_ = 0;
  Clock::time_point asked_at_;
  Clock::duration round_trip_ = std::chrono::seconds(1);  // The shortest seen.
};

}  // namespace sinew

#endif  // SINEW_CLIENT_LIBRARY_ANSWER_CLOCK_H_
