#include "server/transport/grpc_loop.h"

#include <pthread.h>

#include <utility>

#include "base/clock.h"

namespace sinew::server {
namespace {

thread_local const GrpcLoop* current_loop = nullptr;

}  // namespace

GrpcLoop::GrpcLoop(std::unique_ptr<grpc::ServerCompletionQueue> queue)
    : queue_(std::move(queue)),
      woken_([this](bool /*ok*/) {
        const std::scoped_lock lock(mutex_);
        waking_ = false;
      }),
      thread_([this] { Run(); }) {}

void GrpcLoop::At(std::int64_t monotonic_ns, std::function<void()> task) {
  const std::scoped_lock lock(mutex_);
  if (stopped_) return;
  const auto timer = timers_.emplace(monotonic_ns, std::move(task));
  if (timer == timers_.begin() && current_loop != this) Wake();
}

void GrpcLoop::Wake() {
  if (std::exchange(waking_, true)) return;
  alarm_.Set(queue_.get(), gpr_inf_past(GPR_CLOCK_MONOTONIC), &woken_);
}

void GrpcLoop::Stop() {
  {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(stopped_, true)) return;
    Wake();
  }
  thread_.join();
  timers_.clear();
}

void GrpcLoop::Run() {
  pthread_setname_np(pthread_self(), "sinew-loop");
  current_loop = this;
  for (;;) {
    void* tag = nullptr;
    bool ok = false;
    const auto outcome = queue_->AsyncNext(&tag, &ok, RunDueTimers());
    if (outcome == grpc::CompletionQueue::SHUTDOWN) return;
    if (outcome == grpc::CompletionQueue::GOT_EVENT) (*static_cast<Completion*>(tag))(ok);
  }
}

gpr_timespec GrpcLoop::RunDueTimers() {
  std::unique_lock lock(mutex_);
  if (stopped_ && calls_ == 0 && !std::exchange(is_queue_shut_, true)) queue_->Shutdown();
  if (stopped_ || timers_.empty()) return gpr_inf_future(GPR_CLOCK_MONOTONIC);
  // The time is read once, so that timers which set timers cannot starve the calls.
  const std::int64_t now_ns = MonotonicNs();
  while (!timers_.empty() && timers_.begin()->first <= now_ns) {
    const std::function<void()> task = std::move(timers_.extract(timers_.begin()).mapped());
    lock.unlock();
    task();
    lock.lock();
  }
  if (timers_.empty()) return gpr_inf_future(GPR_CLOCK_MONOTONIC);
  return gpr_time_from_nanos(timers_.begin()->first - MonotonicNs(), GPR_TIMESPAN);
}

}  // namespace sinew::server
