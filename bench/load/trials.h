#ifndef SINEW_BENCH_LOAD_TRIALS_H_
#define SINEW_BENCH_LOAD_TRIALS_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "bench/load/server_process.h"
#include "bench/load/traffic.h"
#include "sinew/client.h"

namespace sinew::load {

struct Plan {
  double seconds = 2;  // Of each round.
  int rounds = 3;
  std::string model;  // The bytes of the model whose registering is timed.
};

// A fresh daemon with one rig: the mannequin, with this many more nodes.
class Stage {
 public:
  static absl::StatusOr<Stage> Create(int loops = 1, int extra_nodes = 0);

  // With the default settings, and a sword in hand.
  absl::Status AddAvatars(const Traffic& traffic) const;
  Figures Drive(const Traffic& traffic, double seconds) const;
  // The mean time of one solve so far, as the daemon measured it.
  absl::StatusOr<double> SolveMicroseconds() const;

  pid_t pid() const { return daemon_->pid(); }
  const Client& client() const { return client_; }

 private:
  Stage(std::unique_ptr<ServerProcess> daemon, Client client, std::string rig)
      : daemon_(std::move(daemon)), client_(std::move(client)), rig_(std::move(rig)) {}

  std::unique_ptr<ServerProcess> daemon_;
  Client client_;
  std::string rig_;
};

// Each figure is the median over the rounds, in which daemon and relay take turns.
struct Trial {
  Figures daemon;
  Figures relay;
  double p50_ratio = 0;
  double solve_us = 0;
};

struct TrialOptions {
  bool with_relay = false;
  int loops = 1;
  int extra_nodes = 0;
};

absl::StatusOr<Trial> RunTrial(const Plan& plan, const Traffic& traffic, TrialOptions options = {});

}  // namespace sinew::load

#endif  // SINEW_BENCH_LOAD_TRIALS_H_
