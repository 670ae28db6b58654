#include "bench/load/wire.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <atomic>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "sinew/names.h"

namespace sinew::load {
namespace {

using Step = std::function<void(bool ok)>;

class GrpcStream final : public Stream {
 public:
  GrpcStream(const std::string& address, const std::string& method, Wire::Events events,
             grpc::CompletionQueue& queue)
      : events_(std::move(events)) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
    context_.set_wait_for_ready(true);
    call_ = grpc::GenericStub(
                grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments))
                .PrepareCall(&context_, std::string("/") + kServiceName + "/" + method, &queue);
    call_->StartCall(&started_);
  }

  bool TryWrite(std::string_view message) override {
    if (is_busy_.exchange(true)) return false;
    const grpc::Slice slice(message.data(), message.size());
    call_->Write(grpc::ByteBuffer(&slice, 1), &written_);
    return true;
  }

  void Cancel() { context_.TryCancel(); }

 private:
  void OnWritable(bool ok) {
    if (!ok) return;
    is_busy_ = false;
    if (events_.on_writable) events_.on_writable(*this);
  }

  void OnRead(bool ok) {
    if (!ok) return;
    grpc::Slice slice;
    if (!incoming_.TrySingleSlice(&slice).ok()) incoming_.DumpToSingleSlice(&slice);
    if (events_.on_message) {
      events_.on_message(*this, {reinterpret_cast<const char*>(slice.begin()), slice.size()});
    }
    call_->Read(&incoming_, &read_);
  }

  Wire::Events events_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> call_;
  grpc::ByteBuffer incoming_;
  std::atomic<bool> is_busy_ = true;
  Step read_ = [this](bool ok) { OnRead(ok); };
  Step written_ = [this](bool ok) { OnWritable(ok); };
  Step started_ = [this](bool ok) {
    if (ok) call_->Read(&incoming_, &read_);
    OnWritable(ok);
  };
};

class GrpcWire final : public Wire {
 public:
  explicit GrpcWire(std::string address) : address_(std::move(address)) {}
  ~GrpcWire() override {
    {
      const std::scoped_lock lock(mutex_);
      is_stopping_ = true;
    }
    for (GrpcStream& stream : streams_) stream.Cancel();
    queue_.Shutdown();
    thread_.join();
  }

  Stream& Open(const std::string& method, Events events) override {
    return streams_.emplace_back(address_, method, std::move(events), queue_);
  }

 private:
  void Run() {
    void* tag = nullptr;
    for (bool ok = false; queue_.Next(&tag, &ok);) {
      const std::scoped_lock lock(mutex_);
      if (!is_stopping_) (*static_cast<Step*>(tag))(ok);
    }
  }

  std::string address_;
  grpc::CompletionQueue queue_;
  std::deque<GrpcStream> streams_;
  std::mutex mutex_;
  bool is_stopping_ = false;
  std::thread thread_{[this] { Run(); }};
};

}  // namespace

std::unique_ptr<Wire> Wire::Create(std::string address) {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  return std::make_unique<GrpcWire>(std::move(address));
}

}  // namespace sinew::load
