#include "tests/deploy/cluster.h"

#include <iostream>
#include <stdexcept>

#include "tests/support/files.h"
#include "tests/support/wait.h"

namespace sinew::test {

Cluster::Cluster(const Options& options) : tls_(options.tls) {
  Command flags = {"--tracking-timeout", "3600", "--drain", options.drain_seconds};
  std::vector<std::string> environment = {"SINEW_PROXY=unix@" + scratch_ / "proxy.sock",
                                          "SINEW_PEER_SOCKET=" + scratch_ / "peer.sock"};
  if (tls_) {
    MakeCertificate();
    flags.insert(flags.end(), {"--tls-cert", scratch_ / "cert", "--tls-key", scratch_ / "key"});
    environment.push_back("SINEW_PROXY_CERT=" + scratch_ / "both");
    environment.push_back("SINEW_SHARD_CA=" + scratch_ / "cert");
    environment.emplace_back("SINEW_SHARD_NAME=localhost");
  }
  for (int index = 0; index < kShardCount; ++index) {
    shards_[index] = std::make_unique<Daemon>(flags);
    environment.push_back("SINEW_SHARD_" + std::to_string(index + 1) + "=unix@" +
                          shards_[index]->socket_path());
  }
  environment.insert(environment.end(), options.environment.begin(), options.environment.end());
  proxy_ = std::make_unique<Process>(
      Command{"/usr/sbin/haproxy", "-W", "-db", "-f", SourcePath("deploy/haproxy.cfg")},
      ProcessOptions{environment});
  const bool settled =
      WaitUntil([&] { return IsListening(scratch_ / "proxy.sock") || !proxy_->IsRunning(); });
  if (!settled || !proxy_->IsRunning()) {
    throw std::runtime_error("HAProxy did not start: " + proxy_->err());
  }
}

Cluster::~Cluster() {
  if (testing::Test::HasFailure()) std::cerr << "HAProxy's log:\n" << proxy_->err();
  proxy_->Stop();
  for (const auto& shard : shards_) shard->Stop(SIGKILL);
}

void Cluster::MakeCertificate() const {
  const Outcome made = RunToEnd({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                                 "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=localhost",
                                 "-keyout", scratch_ / "key", "-out", scratch_ / "cert"});
  if (made.status != 0) throw std::runtime_error("cannot make a certificate: " + made.err);
  WriteFile(scratch_ / "both", ReadFile(scratch_ / "cert") + ReadFile(scratch_ / "key"));
}

Client Cluster::Connect(const std::string& address, const std::string& room) const {
  ClientOptions options{.address = address, .room = room};
  if (tls_) options.tls = {.authorities = ReadFile(scratch_ / "cert"), .server_name = "localhost"};
  return Client::Create(options).value();
}

Client Cluster::ThroughProxy(const std::string& room) const {
  return Connect("unix:" + scratch_ / "proxy.sock", room);
}

Client Cluster::Directly(int shard, const std::string& room) const {
  return Connect(shards_[shard]->address(), room);
}

}  // namespace sinew::test
