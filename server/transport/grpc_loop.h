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

  // Only on the loop. It runs until its last call has gone, as gRPC aborts on an operation whose
  // queue is shut, and a server's shutdown does not wait for calls whose connection is lost.
  void CountCalls(int change) { calls_ += change; }

  // Only once the server has shut down. No more timers run.
  void Stop();

 private:
  void Run();
  void Wake();  // With the lock held.
  // Returns how long the queue may be waited on.
  gpr_timespec RunDueTimers();

  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::mutex mutex_;
  std::multimap<std::int64_t, std::function<void()>> timers_;
  grpc::Alarm alarm_;
  Completion woken_;
  bool waking_ = false;
  bool stopped_ = false;
  int calls_ = 0;
  bool is_queue_shut_ = false;
  std::thread thread_;
};

}  // namespace sinew::server

#endif  // SINEW_SERVER_TRANSPORT_GRPC_LOOP_H_
