#include <absl/strings/numbers.h>

#include <algorithm>

#include "apps/viewer/routes.h"
#include "base/status_macros.h"
#include "formats/recording/json_writer.h"
#include "sinew/action.h"
#include "sinew/bone.h"

namespace sinew::viewer {
namespace {

using Answer = absl::StatusOr<std::string>;

Answer AnswerWith(const absl::Status& status) { return status.ok() ? Answer("{}") : status; }

template <typename Message>
Answer AnswerWith(const absl::StatusOr<Message>& message) {
  return message.ok() ? Answer(ToJson(*message)) : message.status();
}

// A call whose body is a `Message`.
template <typename Message, typename Handler>
Route Post(const char* path, Handler handler) {
  return {Method::kPost, path, [handler](const Request& request) {
            Message message;
            const absl::Status parsed = FromJson(request.body, message);
            return parsed.ok() ? AnswerWith(handler(message)) : Answer(parsed);
          }};
}

template <typename Values, typename NameOf>
Route NameList(const char* path, const Values& values, NameOf name_of) {
  const std::string json = WriteJson([&](JsonWriter& writer) {
    writer.StartArray();
    for (const auto& value : values) WriteString(name_of(value), writer);
    writer.EndArray();
  });
  return {Method::kGet, path, [json](const Request& /*request*/) { return Answer(json); }};
}

Answer IsPublished(const Client& client, const Request& request) {
  ASSIGN_OR_RETURN(const v1::DaemonStatus status, client.GetStatus());
  const auto found =
      std::ranges::find(status.avatars(), request.Parameter("name"), &v1::AvatarStatus::name);
  return found != status.avatars().end() && found->publishing() ? "true" : "false";
}

Answer ItemList(const Client& client, const Request& /*request*/) {
  ASSIGN_OR_RETURN(const std::vector<v1::Item> items, client.ListItems());
  v1::ListItemsResponse list;
  list.mutable_items()->Add(items.begin(), items.end());
  return ToJson(list);
}

Answer ModelBytes(const Client& client, const Request& request) {
  absl::StatusOr<v1::DownloadRigResponse> content = client.DownloadRig(request.Parameter("rig"));
  return content.ok() ? Answer(std::move(*content->mutable_chunk())) : content.status();
}

Answer PoseChanges(PoseBoard& board, const Request& request) {
  std::uint64_t seen = 0;
  if (absl::SimpleAtoi(request.Parameter("seen"), &seen)) return board.ChangesSince(seen);
  return absl::InvalidArgumentError("`seen` must be a version");
}

}  // namespace

std::vector<Route> CallRoutes(const Client& client, PoseBoard& board, DraggedAvatars& drags) {
  return {
      {Method::kGet, "/api/poses", std::bind_front(PoseChanges, std::ref(board))},
      NameList("/api/actions", Actions(), std::mem_fn(&Action::name)),
      NameList("/api/bones", kBones, BoneName),
      {Method::kGet, "/api/is-published", std::bind_front(IsPublished, client)},
      {Method::kGet, "/api/items", std::bind_front(ItemList, client)},
      {Method::kGet, "/api/model", std::bind_front(ModelBytes, client), "application/octet-stream"},
      {Method::kGet, "/api/rig",
       [&](const Request& request) {
         return AnswerWith(client.GetRig(request.Parameter("name")));
       }},
      {Method::kGet, "/api/avatar",
       [&](const Request& request) {
         return AnswerWith(client.GetAvatar(request.Parameter("name")));
       }},
      {Method::kPost, "/api/register-rig",
       [&](const Request& request) {
         return AnswerWith(client.RegisterRig(request.body, request.Parameter("display_name")));
       }},
      Post<v1::CreateAvatarRequest>("/api/create-avatar",
                                    [&](const auto& call) {
                                      return client.CreateAvatar(
                                          call.avatar_id(), call.avatar().rig(), call.avatar());
                                    }),
      Post<v1::DeleteAvatarRequest>(
          "/api/delete-avatar", [&](const auto& call) { return client.DeleteAvatar(call.name()); }),
      Post<v1::PlayActionRequest>("/api/play-action",
                                  [&](const auto& call) {
                                    return client.PlayAction(call.name(), call.action(),
                                                             call.duration_seconds());
                                  }),
      Post<v1::EquipRequest>("/api/equip", [&](const auto& call) { return client.Equip(call); }),
      Post<v1::UnequipRequest>(
          "/api/unequip",
          [&](const auto& call) { return client.Unequip(call.avatar(), call.slot()); }),
      Post<v1::AvatarFrame>("/api/drag", [&](const auto& call) { return drags.Drag(call); }),
      Post<v1::AvatarFrame>("/api/release",
                            [&](const auto& call) {
                              drags.Release(call.avatar());
                              return absl::OkStatus();
                            }),
  };
}

}  // namespace sinew::viewer
