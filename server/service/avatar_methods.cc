#include <utility>

#include "server/service/methods.h"
#include "server/streams/stream_calls.h"

namespace sinew::server {
namespace {

void AddStreamMethods(Daemon& daemon, Methods& methods) {
  const Abandon abandon = [&daemon](const std::string& name) {
    daemon.workers.Post([&daemon, name] { daemon.avatars.Abandon(name); });
  };
  methods.AddStream(
      "PublishTracking", {{Scope::kPublish}, true}, [&daemon, abandon](VisitPtr visit) {
        return HandlePublishTracking(std::move(visit), daemon.rooms, daemon.limits, abandon);
      });
  methods.AddStream("SubscribePoses", {{Scope::kSubscribe}, true}, [&daemon](VisitPtr visit) {
    return HandleSubscribePoses(std::move(visit), daemon.rooms);
  });
  methods.AddStream("WatchPoses", {{Scope::kSubscribe}, true}, [&daemon](VisitPtr visit) {
    return HandleWatchPoses(std::move(visit), daemon.rooms);
  });
}

}  // namespace

void AddAvatarMethods(Daemon& daemon, Methods& methods) {
  AvatarRegistry& avatars = daemon.avatars;
  methods.AddUnary<v1::CreateAvatarRequest>(
      "CreateAvatar", {Scope::kPublish},
      std::bind_front(&AvatarRegistry::Create, std::ref(avatars)));
  methods.AddUnary<v1::DeclareAvatarRequest>("DeclareAvatar", {Scope::kPublish},
                                             [&avatars](const Caller& caller, const auto& request) {
                                               return avatars.Declare(caller, request.avatar());
                                             });
  methods.AddUnary<v1::UpdateAvatarRequest>(
      "UpdateAvatar", {Scope::kPublish},
      std::bind_front(&AvatarRegistry::Update, std::ref(avatars)));
  methods.AddUnary<v1::GetAvatarRequest>("GetAvatar", Readers(),
                                         [&avatars](const Caller& caller, const auto& request) {
                                           return avatars.Get(caller, request.name());
                                         });
  methods.AddUnary<v1::ListAvatarsRequest>(
      "ListAvatars", Readers(), std::bind_front(&AvatarRegistry::List, std::ref(avatars)));
  methods.AddUnary<v1::DeleteAvatarRequest>("DeleteAvatar", {Scope::kPublish},
                                            [&avatars](const Caller& caller, const auto& request) {
                                              return avatars.Delete(caller, request.name());
                                            });
  AddStreamMethods(daemon, methods);
}

}  // namespace sinew::server
