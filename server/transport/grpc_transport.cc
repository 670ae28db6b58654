#include <absl/synchronization/mutex.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <utility>

#include "base/status_macros.h"
#include "server/common/limits.h"
#include "server/common/log.h"
#include "server/transport/grpc_call.h"
#include "server/transport/listener.h"
#include "server/transport/listening_socket.h"
#include "server/transport/transport.h"

namespace sinew::server {
namespace {

constexpr int kHandshakeMs = 20'000;  // For TLS and HTTP/2, over the slowest link that is of use.

// What a generated service with only raw methods would be. Unlike a generic service, reflection
// lists it.
class RawService final : public grpc::Service {
 public:
  void Add(Method method) {
    const Entry& entry =
        entries_.emplace_back("/" + method.service + "/" + method.name, std::move(method.accept));
    AddMethod(new grpc::internal::RpcServiceMethod(
        entry.first.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING, nullptr));
    MarkMethodRaw(static_cast<int>(entries_.size()) - 1);
  }

  void Serve(GrpcLoop& loop, Connections& connections) {
    grpc::ServerCompletionQueue* queue = loop.queue();
    for (int i = 0; std::cmp_less(i, entries_.size()); ++i) {
      const auto request = [this, i, queue](grpc::ServerContext* context, GrpcCall::Stream* stream,
                                            Completion* started) {
        RequestAsyncBidiStreaming(i, context, stream, queue, queue, started);
      };
      GrpcCall::Serve(loop, connections, request, entries_[i].second);
    }
  }

 private:
  using Entry = std::pair<std::string, Acceptor>;
  std::deque<Entry> entries_;  // gRPC keeps pointers to the paths.
};

std::shared_ptr<grpc::ServerCredentials> ServerCredentialsFor(const std::optional<TlsKeys>& tls) {
  if (!tls) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options(
      tls->client_authority.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                    : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = tls->client_authority;
  options.pem_key_cert_pairs.push_back({tls->private_key, tls->certificate});
  return grpc::SslServerCredentials(options);
}

class GrpcTransport final : public Transport {
 public:
  explicit GrpcTransport(TransportOptions options)
      : options_(std::move(options)), connections_(options_.max_connections) {
    const int keepalive_ms = static_cast<int>(options_.keepalive.count());
    builder_.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, keepalive_ms);
    builder_.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 2 * keepalive_ms);
    builder_.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
    builder_.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    builder_.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 500);
    builder_.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
    builder_.SetMaxReceiveMessageSize(kMaxMessageBytes);
    builder_.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, kHandshakeMs);
    builder_.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, options_.max_calls);
    builder_.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMaxReflectionThreads));
    // gRPC checks a message's size only before it inflates it.
    builder_.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
    builder_.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
    for (int i = 0; i < options_.loops; ++i) {
      loops_.push_back(std::make_unique<GrpcLoop>(builder_.AddCompletionQueue()));
    }
  }
  ~GrpcTransport() override { Stop({}); }

  std::vector<Loop*> loops() override {
    std::vector<Loop*> loops;
    loops.reserve(loops_.size());
    for (const auto& loop : loops_) loops.push_back(loop.get());
    return loops;
  }

  absl::StatusOr<std::vector<std::string>> Start(std::vector<Method> methods) override {
    if (options_.tls) RETURN_IF_FAILED(options_.tls->Check());
    for (const std::string& address : options_.addresses) {
      ASSIGN_OR_RETURN(auto sockets, ListeningSockets::Open(address, options_.unix_mode));
      sockets_.push_back(std::move(sockets));
    }
    for (Method& method : methods) {
      RawService& service = services_[method.service];
      service.Add(std::move(method));
    }
    for (auto& [name, service] : services_) builder_.RegisterService(&service);
    acceptor_ = builder_.experimental().AddExternalConnectionAcceptor(
        grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
        ServerCredentialsFor(options_.tls));
    server_ = builder_.BuildAndStart();
    if (!server_) return absl::InternalError("gRPC did not start");
    for (const auto& loop : loops_) {
      loop->At(0, [this, &loop] {
        for (auto& [name, service] : services_) service.Serve(*loop, connections_);
      });
    }
    std::vector<std::string> addresses;
    std::vector<int> listening;
    for (const auto& sockets : sockets_) {
      addresses.push_back(sockets->address());
      std::ranges::copy(sockets->descriptors(), std::back_inserter(listening));
    }
    listener_.emplace(listening, connections_, 2 * options_.keepalive, [this](int socket) {
      grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters connection;
      connection.fd = socket;
      acceptor_->HandleNewConnection(&connection);
    });
    return addresses;
  }

  void Stop(std::chrono::milliseconds grace) override {
    listener_.reset();
    sockets_.clear();
    if (server_) server_->Shutdown(std::chrono::system_clock::now() + grace);
    for (const auto& loop : loops_) loop->Stop();
    server_.reset();
  }

 private:
  TransportOptions options_;
  std::vector<std::unique_ptr<ListeningSockets>> sockets_;
  Connections connections_;
  grpc::ServerBuilder builder_;
  std::map<std::string, RawService> services_;
  std::vector<std::unique_ptr<GrpcLoop>> loops_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor_;
  std::optional<Listener> listener_;
};

}  // namespace

std::unique_ptr<Transport> Transport::Create(TransportOptions options) {
  // Debian's Abseil checks every lock for cycles, under one global lock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  gpr_set_log_function([](gpr_log_func_args* entry) {
    LogRefusal(std::string("gRPC: ") + entry->message, LogLevel::kWarning);
  });
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  return std::make_unique<GrpcTransport>(std::move(options));
}

}  // namespace sinew::server
