#ifndef SINEW_TESTS_DEPLOY_CLUSTER_H_
#define SINEW_TESTS_DEPLOY_CLUSTER_H_

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "sinew/client.h"
#include "tests/support/daemon.h"

namespace sinew::test {

// Three daemons behind HAProxy with the configuration that Sinew ships, all on Unix sockets.
class Cluster {
 public:
  static constexpr int kShardCount = 3;

  struct Options {
    bool tls = false;  // On both sides of the proxy.
    std::string drain_seconds = "0";
    std::vector<std::string> environment;  // The proxy's, over what the cluster sets.
  };
  explicit Cluster(const Options& options);
  ~Cluster();
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  Daemon& shard(int index) { return *shards_[index]; }
  Process& proxy() { return *proxy_; }

  Client ThroughProxy(const std::string& room) const;
  Client Directly(int shard, const std::string& room) const;

 private:
  Client Connect(const std::string& address, const std::string& room) const;
  void MakeCertificate() const;

  ScratchDir scratch_;
  bool tls_;
  std::array<std::unique_ptr<Daemon>, kShardCount> shards_;
  std::unique_ptr<Process> proxy_;
};

}  // namespace sinew::test

#endif  // SINEW_TESTS_DEPLOY_CLUSTER_H_
