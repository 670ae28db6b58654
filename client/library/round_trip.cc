#include "client/library/round_trip.h"

#include <google/protobuf/empty.pb.h>

#include <algorithm>

namespace sinew {

std::chrono::milliseconds RoundTripMeter::Poll(Clock::duration busy) {
  using std::chrono::milliseconds;
  constexpr std::size_t kSamples = 3;
  constexpr milliseconds kInterval(2000);
  constexpr milliseconds kWhileChecking(2);

  google::protobuf::Empty nothing;
  if (!check_) {
    const Clock::duration rest = started_ + kInterval - Clock::now();
    if (samples_.size() == kSamples && rest > Clock::duration(0)) {
      return std::chrono::ceil<milliseconds>(rest);
    }
    started_ = Clock::now();
    longest_busy_ = busy = {};
    check_ = caller_->session->Start("/grpc.health.v1.Health/Check", caller_->room, kInterval * 5);
    check_->Send(nothing);
    check_->CloseSend();
  }
  longest_busy_ = std::max(longest_busy_, busy);
  Call::Event event = Call::Event::kMessage;
  while (event != Call::Event::kTimeout && event != Call::Event::kEnded) {
    event = check_->Receive(nothing, milliseconds(0));
  }
  if (event == Call::Event::kEnded) {
    // The answer may have waited for the handler. A slow handler must not look like distance, as
    // more credits would only put it further behind. Any answer will do, a refusal too.
    check_.reset();
    if (samples_.size() == kSamples) samples_.pop_front();
    samples_.push_back(std::max(Clock::now() - started_ - 2 * longest_busy_, Clock::duration(0)));
  }
  return kWhileChecking;
}

RoundTripMeter::Clock::duration RoundTripMeter::round_trip() const {
  return samples_.empty() ? Clock::duration(0) : std::ranges::min(samples_);
}

}  // namespace sinew
