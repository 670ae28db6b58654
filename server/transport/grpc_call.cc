#include "server/transport/grpc_call.h"

#include <string>
#include <utility>

namespace sinew::server {

void GrpcCall::Serve(GrpcLoop& loop, const Request& request, const Acceptor& accept) {
  const auto call = std::make_shared<GrpcCall>(loop);
  call->self_ = call;
  call->started_ = [self = call.get(), request, &accept](bool ok) {
    if (ok) {
      Serve(self->loop_, request, accept);
      self->OnStarted(accept);
    } else {
      self->operations_ = 1;  // A call that never starts is never closed.
    }
    self->EndOperation();
  };
  call->wire_->context.AsyncNotifyWhenDone(&call->closed_);
  request(&call->wire_->context, &call->wire_->stream, &call->started_);
}

void GrpcCall::Write(std::string_view message) {
  const grpc::Slice slice(message.data(), message.size());
  const std::scoped_lock lock(mutex_);
  if (is_closed_ || status_ || is_writing_) return;
  is_writing_ = true;
  ++operations_;
  wire_->stream.Write(grpc::ByteBuffer(&slice, 1), &written_);
}

void GrpcCall::Finish(const absl::Status& status) {
  const std::scoped_lock lock(mutex_);
  if (is_closed_ || status_) return;
  status_ = status;
  if (!is_writing_) StartFinish();
}

void GrpcCall::OnStarted(const Acceptor& accept) {
  if (!IsOpen()) return;
  const auto& headers = wire_->context.client_metadata();
  const auto found = headers.find("authorization");
  handler_ = accept(
      self_, found == headers.end() ? "" : std::string(found->second.data(), found->second.size()));
  StartRead();
}

void GrpcCall::OnRead(bool ok) {
  if (IsOpen()) {
    if (ok) {
      grpc::Slice slice;
      if (!wire_->incoming.TrySingleSlice(&slice).ok()) wire_->incoming.DumpToSingleSlice(&slice);
      wire_->incoming.Clear();
      handler_->OnMessage({reinterpret_cast<const char*>(slice.begin()), slice.size()});
      StartRead();
    } else {
      handler_->OnEndOfMessages();
    }
  }
  EndOperation();
}

void GrpcCall::OnWritten(bool ok) {
  {
    const std::scoped_lock lock(mutex_);
    is_writing_ = false;
    if (status_ && !is_closed_) StartFinish();
  }
  if (ok && IsOpen()) handler_->OnWritten();
  EndOperation();
}

void GrpcCall::OnClosed() {
  {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
  }
  if (handler_) std::exchange(handler_, nullptr)->OnClosed();
  EndOperation();
}

void GrpcCall::StartRead() {
  const std::scoped_lock lock(mutex_);
  if (is_closed_ || status_) return;
  ++operations_;
  wire_->stream.Read(&wire_->incoming, &read_);
}

void GrpcCall::StartFinish() {
  // A message travels as a header, and clients refuse headers past 8 KiB.
  constexpr std::size_t kMaxStatusBytes = 2000;
  ++operations_;
  wire_->stream.Finish({static_cast<grpc::StatusCode>(status_->code()),
                        std::string(status_->message().substr(0, kMaxStatusBytes))},
                       &finished_);
}

bool GrpcCall::IsOpen() {
  const std::scoped_lock lock(mutex_);
  return !is_closed_ && !status_;
}

void GrpcCall::EndOperation() {
  std::shared_ptr<GrpcCall> last_owner;  // Outlives the lock.
  const std::scoped_lock lock(mutex_);
  if (--operations_ > 0) return;
  wire_.reset();
  loop_.CountCalls(-1);
  last_owner = std::move(self_);
}

}  // namespace sinew::server
