#include "apps/cli/verb.h"
#include "apps/vmc/vmc_flags.h"
#include "client/daemon_flags/daemon_flags.h"

namespace sinew {
namespace {

class VmcVerb : public DaemonCommand {
  void DeclareOwn(Flags& flags) override {
    flags.Add("NAME", &avatar_, "The avatar").Required();
    vmc_.Declare(flags);
  }

  absl::Status RunWith(const Client& client) override {
    const absl::Status opened = vmc_.Open();
    return opened.ok() ? vmc_.Run(client, avatar_) : opened;
  }

  std::string avatar_;
  vmc::VmcFlags vmc_;
};

const Registered<VmcVerb> kVmc("vmc",
                               "Send an avatar to VMC receivers or VRChat, and take VMC input",
                               "sinew vmc me --send 127.0.0.1:39539 --listen 39540");

}  // namespace
}  // namespace sinew
