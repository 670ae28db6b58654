#include <algorithm>
#include <cstdio>

#include "apps/cli/verb.h"
#include "apps/viewer/routes.h"
#include "base/status_macros.h"
#include "base/stop_signal.h"
#include "client/daemon_flags/daemon_flags.h"

namespace sinew {
namespace {

constexpr int kUsualViewerPort = 7464;
constexpr std::chrono::nanoseconds kDragPeriod{1'000'000'000 / 90};

class View : public DaemonCommand {
 private:
  void DeclareOwn(Flags& flags) override {
    flags
        .Add("--port", &port_, "The loopback port; without it 7464, or a free one if that is taken")
        .Between(0, 65535);
  }

  absl::Status RunWith(const Client& client) override {
    std::vector<viewer::Route> routes = viewer::PageRoutes();
    if (routes.empty()) {
      return absl::FailedPreconditionError(
          "this build has no viewer: install npm, and build with -DSINEW_VIEWER_PAGE=ON");
    }
    if (const auto reached = client.ListAvatars(); !reached.ok()) return reached.status();

    CatchStopSignals();
    viewer::RoomScope scope(client);
    viewer::PoseBoard board(client);
    viewer::DraggedAvatars drags(client);
    for (viewer::Route& route : CallRoutes(client, scope, board, drags))
      routes.push_back(std::move(route));
    auto server =
        viewer::HttpServer::Start(static_cast<int>(port_.value_or(kUsualViewerPort)), routes);
    if (!server.ok() && !port_) server = viewer::HttpServer::Start(0, routes);
    RETURN_IF_FAILED(server);

    std::printf("Open %s in a browser. Ctrl-C stops it.\n", (*server)->url().c_str());
    std::fflush(stdout);
    for (auto due = std::chrono::steady_clock::now(); SleepUnlessStopped(due);) {
      drags.Tick();
      due = std::max(due + kDragPeriod, std::chrono::steady_clock::now());
    }
    return absl::OkStatus();
  }

  std::optional<std::int64_t> port_;
};

const Registered<View> kView("view", "Watch and try out a room's avatars in a browser",
                             "sinew view");

}  // namespace
}  // namespace sinew
