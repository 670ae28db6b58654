#include <absl/strings/str_join.h>

#include <chrono>
#include <filesystem>
#include <iostream>

#include "apps/cli/verb.h"
#include "apps/rig_flags/rig_flags.h"
#include "apps/vmc/vmc_flags.h"
#include "base/child_program.h"
#include "base/status_macros.h"
#include "base/stop_signal.h"
#include "client/daemon_flags/daemon_flags.h"
#include "sinew/client.h"
#include "sinew/import.h"

namespace sinew {
namespace {

class VtuberVerb : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("MODEL", &model_, "The avatar's model file").Required();
    flags.Add("--avatar", &avatar_, "The name under which it keeps its calibration")
        .ValueName("NAME");
    flags.Add("--no-headset", &no_headset_,
              "Start no sinew-xr, as when tracking comes by --listen");
    vmc_.Declare(flags);
    rig_flags_.Declare(flags);
    server_.Declare(flags);
    flags.Add("--state-dir", &state_dir_, "For the daemon that is started if none answers")
        .ValueName("DIR");
  }

  absl::Status Run() override {
    absl::Status status = Serve();
    bridge_.reset();
    daemon_.reset();
    return absl::IsCancelled(status) ? absl::OkStatus() : status;
  }

 private:
  absl::Status Serve() {
    RETURN_IF_FAILED(vmc_.Open());
    ASSIGN_OR_RETURN(std::string model, ReadModelFile(model_));
    CatchStopSignals();
    ASSIGN_OR_RETURN(const Client client, server_.Connect());
    RETURN_IF_FAILED(EnsureDaemon());
    RETURN_IF_FAILED(Dress(client, std::move(model)));
    std::vector<std::string> arguments = server_.Arguments();
    std::cout << "To calibrate: sinew avatar calibrate " << avatar_ << ' '
              << absl::StrJoin(arguments, " ") << '\n'
              << std::flush;
    if (!no_headset_) {
      arguments.push_back("--avatar=" + avatar_);
      ASSIGN_OR_RETURN(bridge_, ChildProgram::Start("sinew-xr", std::move(arguments)));
    }
    return vmc_.Run(client, avatar_, [this] { return CheckChildren(); });
  }

  // A new connection each time, since one that has failed waits before it tries again.
  bool DaemonAnswers() const {
    const absl::StatusOr<Client> client = server_.Connect();
    return client.ok() && !absl::IsUnavailable(client->GetStatus().status());
  }

  absl::Status EnsureDaemon() {
    constexpr std::chrono::milliseconds kAskEvery(50);
    // One that was started here would have no certificate.
    if (server_.uses_tls() || DaemonAnswers()) return absl::OkStatus();
    std::vector<std::string> arguments = {"--listen=" + server_.address(), "--quiet"};
    if (!state_dir_.empty()) arguments.push_back("--state-dir=" + state_dir_);
    ASSIGN_OR_RETURN(daemon_, ChildProgram::Start("sinewd", std::move(arguments)));
    while (!DaemonAnswers()) {
      RETURN_IF_FAILED(daemon_->CheckRunning());
      if (!SleepUnlessStopped(std::chrono::steady_clock::now() + kAskEvery)) {
        return absl::CancelledError("stopped");
      }
    }
    return absl::OkStatus();
  }

  absl::Status Dress(const Client& client, std::string model) const {
    ASSIGN_OR_RETURN(const v1::RigOverrides overrides, rig_flags_.Overrides());
    const absl::StatusOr<v1::Rig> rig = client.RegisterRig(
        std::move(model), std::filesystem::path(model_).filename().string(), overrides);
    if (!rig.ok())
      return {rig.status().code(), model_ + ": " + std::string(rig.status().message())};
    for (const std::string& warning : rig->warnings()) Warn(warning);
    absl::Status created = client.CreateAvatar(avatar_, rig->name()).status();
    if (!absl::IsAlreadyExists(created)) return created;
    v1::Avatar change;
    change.set_rig(rig->name());
    return client.UpdateAvatar(avatar_, change, {"rig"}).status();
  }

  absl::Status CheckChildren() const {
    absl::Status status;
    if (daemon_) status.Update(daemon_->CheckRunning());
    if (bridge_) status.Update(bridge_->CheckRunning());
    return status;
  }

  std::string model_;
  std::string avatar_ = "me";
  bool no_headset_ = false;
  DaemonFlags server_;
  std::string state_dir_;
  vmc::VmcFlags vmc_;
  RigFlags rig_flags_;
  std::unique_ptr<ChildProgram> daemon_;
  std::unique_ptr<ChildProgram> bridge_;
};

const Registered<VtuberVerb> kVtuber("vtuber",
                                     "Start daemon, headset bridge and VMC output for a model",
                                     "sinew vtuber me.vrm --listen 39540");

}  // namespace
}  // namespace sinew
