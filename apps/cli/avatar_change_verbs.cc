#include <iostream>

#include "apps/cli/state_flags.h"
#include "apps/cli/verb.h"
#include "base/status_macros.h"
#include "client/daemon_flags/daemon_flags.h"
#include "formats/recording/json.h"

namespace sinew {
namespace {

class AvatarSetVerb : public DaemonCommand {
  void DeclareOwn(Flags& flags) override {
    flags.Add("NAME", &avatar_, "The avatar").Required();
    flags.Add("ASSIGNMENTS", &assignments_, "FIELD=VALUE, with a word or JSON; FIELD= clears it")
        .Required();
  }

  absl::Status RunWith(const Client& client) override {
    v1::Avatar state;
    ASSIGN_OR_RETURN(const std::vector<std::string> fields, Assign(assignments_, state));
    return client.UpdateAvatar(avatar_, std::move(state), fields).status();
  }

  std::string avatar_;
  std::vector<std::string> assignments_;
};

class AvatarCalibrateVerb : public DaemonCommand {
  void DeclareOwn(Flags& flags) override {
    flags.Add("NAME", &avatar_, "The avatar").Required();
    flags
        .Add("--countdown", &countdown_,
             "Take a T-pose after this long; 5 if no other flag is given")
        .Between(0, 60)
        .ValueName("SECONDS");
    flags.Add("--triggers", &triggers_, "Take a T-pose when both triggers are held");
    flags.Add("--eye-height", &eye_height_, "Above the floor, standing").ValueName("METRES");
    flags.Add("--wrist-span", &wrist_span_, "From wrist to wrist in a T-pose").ValueName("METRES");
    flags.Add("--floor-height", &floor_height_, "The floor's y in the tracking space")
        .ValueName("METRES");
  }

  absl::Status RunWith(const Client& client) override {
    v1::CalibrateAvatarRequest request;
    if (eye_height_) request.set_eye_height(static_cast<float>(*eye_height_));
    if (wrist_span_) request.set_wrist_span(static_cast<float>(*wrist_span_));
    if (floor_height_) request.set_floor_height(static_cast<float>(*floor_height_));
    if (countdown_ || triggers_ || !(eye_height_ || wrist_span_ || floor_height_)) {
      const double seconds = countdown_.value_or(triggers_ ? 0 : 5);
      request.mutable_t_pose()->set_countdown_seconds(static_cast<float>(seconds));
      request.mutable_t_pose()->set_await_triggers(triggers_);
      std::cerr << "Stand upright, look ahead, and hold your arms straight out to the sides";
      if (seconds > 0) std::cerr << " in " << seconds << " s";
      std::cerr << (triggers_ ? "; then hold both triggers.\n" : ".\n");
    }
    const absl::StatusOr<v1::Avatar> avatar = client.CalibrateAvatar(avatar_, request);
    if (avatar.ok()) std::cout << ToPrettyJson(avatar->calibration()) << '\n';
    return avatar.status();
  }

  std::string avatar_;
  std::optional<double> countdown_;
  bool triggers_ = false;
  std::optional<double> eye_height_;
  std::optional<double> wrist_span_;
  std::optional<double> floor_height_;
};

class AvatarPlayVerb : public DaemonCommand {
  void DeclareOwn(Flags& flags) override {
    flags.Add("NAME", &avatar_, "The avatar").Required();
    flags.Add("ACTION", &action_, "Such as walk; an unknown one gets the list").Required();
    flags.Add("--seconds", &seconds_, "Stop after this long").Between(0.001, 1e6).ValueName("S");
  }

  absl::Status RunWith(const Client& client) override {
    return client.PlayAction(avatar_, action_, static_cast<float>(seconds_.value_or(0)));
  }

  std::string avatar_;
  std::string action_;
  std::optional<double> seconds_;
};

class AvatarStopVerb : public DaemonCommand {
  void DeclareOwn(Flags& flags) override { flags.Add("NAME", &avatar_, "The avatar").Required(); }
  absl::Status RunWith(const Client& client) override { return client.PlayAction(avatar_, ""); }

  std::string avatar_;
};

const Registered<AvatarSetVerb> kAvatarSet(
    "avatar set", "Change fields of an avatar's state, while it streams",
    "sinew avatar set me settings.seated=true settings.left_hand.controller_pose=aim\n"
    "sinew avatar set me origin.position.x=2 'settings.smoothing={}' settings.scale=");
const Registered<AvatarCalibrateVerb> kAvatarCalibrate(
    "avatar calibrate", "Measure the wearer from a T-pose, or type the values",
    "sinew avatar calibrate me --triggers\n"
    "sinew avatar calibrate me --eye-height 1.68 --wrist-span 1.42");
const Registered<AvatarPlayVerb> kAvatarPlay("avatar play", "Play an action in place of tracking",
                                             "sinew avatar play me walk --seconds 10");
const Registered<AvatarStopVerb> kAvatarStop("avatar stop", "Stop the action that plays",
                                             "sinew avatar stop me");

}  // namespace
}  // namespace sinew
