#include <absl/strings/str_split.h>

#include <map>
#include <span>

#include "base/status_macros.h"
#include "client/c/common/boundary.h"
#include "client/c/common/pose_view.h"
#include "formats/recording/json.h"
#include "sinew/c/client.h"
#include "sinew/client.h"
#include "sinew/pose_buffer.h"

namespace v1 = sinew::v1;
using sinew::c::Guarded;
using sinew::c::ReadJsonArgument;
using sinew::c::TextOrEmpty;

struct sinew_client {
  absl::Status Publish(const char* avatar, const sinew_tracking& tracking) {
    RETURN_IF_FAILED(sinew::c::ReadTracking(tracking, axes, frame));
    if (!publisher) publisher = client.Publish();
    if (const sinew::PublisherState state = publisher->state(); state.ended) {
      publisher.reset();
      return state.error;
    }
    publisher->Send(avatar, frame);
    return absl::OkStatus();
  }

  absl::Status Subscribe(std::span<const char* const> avatars) {
    v1::Selection selection;
    for (const char* avatar : avatars)
      selection.MergeFrom(sinew::SelectAvatar(TextOrEmpty(avatar), format));
    if (subscription && !avatars.empty() && !subscription->state().ended) {
      subscription->Select(std::move(selection));
      return absl::OkStatus();
    }
    subscription.reset();
    poses = sinew::PoseBuffer();
    if (!avatars.empty()) subscription = client.Subscribe(std::move(selection), poses.handler());
    return absl::OkStatus();
  }

  absl::Status Sample(const std::string& avatar, sinew_pose& pose) {
    if (!subscription) return absl::FailedPreconditionError("no avatar is subscribed to");
    const sinew::SubscriptionState state = subscription->state();
    const bool found = poses.Sample(avatar, sampled);
    if (!state.error.ok() && (state.ended || !found)) return state.error;
    if (!found) return absl::NotFoundError("there is no pose of " + avatar);
    if (!views.contains(avatar)) {
      const std::vector<std::string> present = poses.avatars();
      std::erase_if(views, [&](const auto& view) {
        return !std::ranges::binary_search(present, view.first.substr(view.first.rfind('/') + 1));
      });
    }
    return views[avatar].Show(sampled.layout, sampled.frame, axes, pose);
  }

  sinew::Client client;
  sinew_axes axes;
  v1::PoseFormat format;

  v1::TrackingFrame frame;
  std::unique_ptr<sinew::Publisher> publisher;
  sinew::PoseBuffer poses = sinew::PoseBuffer();
  std::unique_ptr<sinew::Subscription> subscription;
  sinew::SampledPose sampled;
  std::map<std::string, sinew::c::PoseView> views;
  std::vector<std::string> listed;
  std::vector<const char*> listed_names;
};

namespace {

sinew::ClientOptions ClientOptionsOf(const sinew_client_options& given) {
  sinew::ClientOptions options{.address = TextOrEmpty(given.address),
                               .token = TextOrEmpty(given.token)};
  if (given.room != nullptr) options.room = given.room;
  if (given.tls != 0 || given.tls_authorities || given.tls_certificate || given.tls_private_key) {
    options.tls = {TextOrEmpty(given.tls_authorities), TextOrEmpty(given.tls_certificate),
                   TextOrEmpty(given.tls_private_key)};
  }
  return options;
}

}  // namespace

int32_t sinew_client_create(const sinew_client_options* options, sinew_client** client,
                            sinew_error* error) {
  return Guarded({static_cast<const void*>(client)}, error, [&] {
    *client = nullptr;
    ASSIGN_OR_RETURN(const sinew_client_options given, sinew::c::ReadSized(options));
    RETURN_IF_FAILED(sinew::c::CheckAxes(given.axes));
    ASSIGN_OR_RETURN(sinew::Client made, sinew::Client::Create(ClientOptionsOf(given)));
    v1::PoseFormat format;
    if (given.normalised != 0) format.set_space(v1::POSE_SPACE_NORMALISED);
    if (given.compact != 0) format.set_encoding(v1::POSE_ENCODING_COMPACT);
    *client = new sinew_client{std::move(made), given.axes, format};
    return absl::OkStatus();
  });
}

void sinew_client_destroy(sinew_client* client) { delete client; }

int32_t sinew_client_set_token(sinew_client* client, const char* token, sinew_error* error) {
  return Guarded({client}, error, [&] {
    client->client.SetToken(TextOrEmpty(token));
    return absl::OkStatus();
  });
}

int32_t sinew_client_register_rig(sinew_client* client, const sinew_rig_source* source, char** rig,
                                  sinew_error* error) {
  return Guarded({client, source, static_cast<const void*>(rig)}, error, [&] {
    *rig = nullptr;
    ASSIGN_OR_RETURN(const sinew::c::RigArgument given, sinew::c::ReadRigSource(*source));
    const absl::StatusOr<v1::Rig> registered =
        given.skeleton ? client->client.RegisterSkeleton(*given.skeleton, "", given.overrides)
                       : client->client.RegisterRig(std::string(given.model), "", given.overrides);
    return registered.ok() ? sinew::c::GiveText(registered->name(), rig) : registered.status();
  });
}

int32_t sinew_client_create_avatar(sinew_client* client, const char* avatar, const char* rig,
                                   const char* state_json, sinew_error* error) {
  return Guarded({client, avatar, rig}, error, [&] {
    v1::Avatar state;
    const absl::Status read = ReadJsonArgument("state_json", state_json, state);
    return read.ok() ? client->client.CreateAvatar(avatar, rig, state).status() : read;
  });
}

int32_t sinew_client_update_avatar(sinew_client* client, const char* avatar, const char* state_json,
                                   const char* fields, sinew_error* error) {
  return Guarded({client, avatar}, error, [&] {
    v1::Avatar state;
    const absl::Status read = ReadJsonArgument("state_json", state_json, state);
    const std::vector<std::string> paths =
        absl::StrSplit(TextOrEmpty(fields), absl::ByAnyChar(", "), absl::SkipEmpty());
    return read.ok() ? client->client.UpdateAvatar(avatar, state, paths).status() : read;
  });
}

int32_t sinew_client_get_avatar(sinew_client* client, const char* avatar, char** state_json,
                                sinew_error* error) {
  return Guarded({client, avatar, static_cast<const void*>(state_json)}, error, [&] {
    *state_json = nullptr;
    const absl::StatusOr<v1::Avatar> state = client->client.GetAvatar(avatar);
    return state.ok() ? sinew::c::GiveText(sinew::ToJson(*state), state_json) : state.status();
  });
}

int32_t sinew_client_delete_avatar(sinew_client* client, const char* avatar, sinew_error* error) {
  return Guarded({client, avatar}, error, [&] { return client->client.DeleteAvatar(avatar); });
}

int32_t sinew_client_calibrate(sinew_client* client, const char* avatar, const char* request_json,
                               sinew_error* error) {
  return Guarded({client, avatar, request_json}, error, [&] {
    v1::CalibrateAvatarRequest request;
    const absl::Status read = ReadJsonArgument("request_json", request_json, request);
    return read.ok() ? client->client.CalibrateAvatar(avatar, request).status() : read;
  });
}

int32_t sinew_client_equip(sinew_client* client, const char* avatar, const char* slot,
                           const char* item, const char* grip, sinew_error* error) {
  return Guarded({client, avatar, slot}, error, [&] {
    if (item == nullptr) return client->client.Unequip(avatar, slot).status();
    return client->client.Equip(avatar, slot, item, TextOrEmpty(grip)).status();
  });
}

int32_t sinew_client_publish(sinew_client* client, const char* avatar,
                             const sinew_tracking* tracking, sinew_error* error) {
  return Guarded({client, avatar, tracking}, error,
                 [&] { return client->Publish(avatar, *tracking); });
}

int32_t sinew_client_subscribe(sinew_client* client, const char* const* avatars, uint32_t count,
                               sinew_error* error) {
  const void* list = count > 0 ? static_cast<const void*>(avatars) : client;
  return Guarded({client, list}, error, [&] { return client->Subscribe({avatars, count}); });
}

int32_t sinew_client_avatars(sinew_client* client, const char* const** avatars, uint32_t* count,
                             sinew_error* error) {
  return Guarded({client, static_cast<const void*>(avatars), count}, error, [&] {
    client->listed = client->poses.avatars();
    client->listed_names.clear();
    for (const std::string& name : client->listed) client->listed_names.push_back(name.c_str());
    *avatars = client->listed_names.data();
    *count = client->listed_names.size();
    return absl::OkStatus();
  });
}

int32_t sinew_client_sample(sinew_client* client, const char* avatar, sinew_pose* pose,
                            sinew_error* error) {
  return Guarded({client, avatar, pose}, error, [&] { return client->Sample(avatar, *pose); });
}
