#ifndef SINEW_SERVER_TRANSPORT_GRPC_LOOP_H_
#define SINEW_SERVER_TRANSPORT_GRPC_LOOP_H_

#include <grpcpp/alarm.h>
#include <grpcpp/completion_queue.h>

#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "server/transport/call.h"

namespace sinew::server {

// Every tag on a loop's queue points to one of these.
using Completion = std::function<void(bool ok)>;

class GrpcLoop final : public Loop {
 public:
  explicit GrpcLoop(std::unique_ptr<grpc::ServerCompletionQueue> queue);
  ~GrpcLoop() override { Stop(); }

  void At(std::int64_t monotonic_ns, std::function<void()> task) override;
  grpc::ServerCompletionQueue* queue() { return queue_.get(); }

  // Only once the server has shut down. Timers that are not yet due never run.
  void Stop();

 private:
  void Run();
  // Returns how long the queue may be waited on.
  gpr_timespec RunDueTimers();

  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::mutex mutex_;
  std::multimap<std::int64_t, std::function<void()>> timers_;
  grpc::Alarm alarm_;
  Completion woken_;
  bool waking_ = false;
  bool stopped_ = false;
  std::thread thread_;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_TRANSPORT_GRPC_LOOP_H_
