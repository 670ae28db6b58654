// Poses as VMC and VRChat messages, and what receivers make of them.

#include <gtest/gtest.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>

#include "apps/vmc/encoders.h"
#include "sinew/avatar_driver.h"
#include "sinew/convert_geometry.h"
#include "sinew/convert_rig.h"
#include "sinew/import.h"
#include "sinew/v1/avatar.pb.h"
#include "tests/formats/support/readers.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/status.h"
#include "tests/support/wait.h"
#include "tools/mannequin/mannequin.h"

namespace sinew::test {
namespace {

using vmc::OscMessage;

// One avatar solved in this process, and sent as `sinew vmc` would.
class Performer {
 public:
  explicit Performer(const std::string& bytes) : Performer(ImportModel(bytes).value()) {}
  explicit Performer(const Model& model) : driver(Rig::Create(model).value()) {
    ToProto(*Rig::Create(model).value(), rig);
    rig.set_format(model.format);
    format.set_space(vmc::PoseSpaceFor(rig));
    driver.WriteLayout(format, layout);
  }

  // The left hand forward, with turns about every axis elsewhere.
  void Reach() {
    v1::Avatar avatar;
    avatar.mutable_settings()->set_scale(1);
    EXPECT_TRUE(IsOk(driver.Configure(avatar)));
    v1::TrackingFrame tracking;
    const auto place = [](v1::TrackedPose& device, const Vec3& at, const Vec3& radians) {
      ToProto(at, *device.mutable_position());
      ToProto(Quat(radians), *device.mutable_orientation());
    };
    place(*tracking.mutable_head(), {0.3F, 1.5F, -0.2F}, {-0.3F, 0.2F, 0.15F});
    place(*tracking.mutable_left_hand()->mutable_wrist(), kLeftWrist, {0.2F, 0, 1.2F});
    place(*tracking.mutable_right_hand()->mutable_wrist(), {0.7F, 1.1F, -0.2F}, {-0.8F, -0.5F, -1});
    EXPECT_EQ(driver.Solve(tracking), FrameFault::kNone);
    driver.WriteFrame(format, frame);
  }

  // Every joint as the file has it, facing -Z.
  void Rest() {
    frame.set_scale(1);
    ToProto(Quat(Vec3(0, rig.format() == "vrm1" ? glm::pi<float>() : 0, 0)),
            *frame.mutable_root()->mutable_orientation());
    for (const v1::Joint& joint : layout.joints()) {
      const auto [at, turn] = FromProto(joint.rest());
      for (const float part : {turn.x, turn.y, turn.z, turn.w}) frame.add_rotations(part);
      for (int axis = 0; joint.translates() && axis < 3; ++axis) frame.add_translations(at[axis]);
    }
  }

  vmc::HumanoidView View() const { return vmc::HumanoidView::Create(rig, layout).value(); }
  Key Pose() const { return KeyFromFrame(layout, frame).value(); }
  std::vector<OscMessage> Messages(bool normalised = false) const {
    return vmc::VmcEncoder(normalised).Encode(View(), Pose(), frame, 0);
  }

  static constexpr Vec3 kLeftWrist{0.1F, 1.3F, -0.6F};
  AvatarDriver driver;
  v1::Rig rig;
  v1::PoseFormat format;
  v1::Layout layout;
  v1::PoseFrame frame;
};

const OscMessage* FindMessage(const std::vector<OscMessage>& messages, const std::string& address,
                              const std::string& name = "") {
  const auto found = std::ranges::find_if(messages, [&](const OscMessage& message) {
    return message.address == address && (name.empty() || message.Text(0) == name);
  });
  return found == messages.end() ? nullptr : &*found;
}

Vec3 ThreeFloats(const OscMessage* message, std::size_t first) {
  if (message == nullptr) throw std::runtime_error("a message is missing");
  return {message->Float(first), message->Float(first + 1), message->Float(first + 2)};
}

// oscdump decodes the datagrams, and three-vrm applies them. A Unix socket keeps it off the
// network.
Places InReceiver(const std::string& vrm, const std::vector<OscMessage>& messages,
                  bool normalised) {
  const ScratchDir scratch;
  const std::string path = scratch / "osc";
  Process dump({"oscdump", "-L", "osc.unix://" + path});
  EXPECT_TRUE(WaitUntil([&] { return std::filesystem::exists(path); }));
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof(address.sun_path) - 1);
  const int sender = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  for (const std::string& bundle : vmc::EncodeBundles(messages)) {
    sendto(sender, bundle.data(), bundle.size(), 0, reinterpret_cast<sockaddr*>(&address),
           sizeof(address));
  }
  close(sender);
  EXPECT_TRUE(dump.WaitForOutput("/VMC/Ext/T f"));
  return ReadBack({"vmc", WriteFile(scratch / "me.vrm", vrm),
                   WriteFile(scratch / "dump", dump.out()), normalised ? "normalised" : "raw"})
      .at(0);
}

class VmcReceiver : public testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_OUTSIDE_READERS();
    if (!IsInstalled("oscdump")) GTEST_SKIP() << "needs liblo-tools";
  }
};

TEST_F(VmcReceiver, RestPoseWithPositionsAppliedMatchesTheModel) {
  Places modelled;
  const Model mannequin = MakeMannequin({.mesh = false});
  for (const Node& node : mannequin.nodes) {
    modelled[node.name] = node.translation +
                          (node.parent < 0 ? Vec3(0) : modelled[mannequin.nodes[node.parent].name]);
  }
  for (const int version : {0, 1}) {
    const std::string vrm = MannequinVrm(version);
    Performer performer(vrm);
    performer.Rest();
    const std::vector<OscMessage> messages = performer.Messages();
    EXPECT_EQ(std::ranges::count(messages, "/VMC/Ext/Bone/Pos", &OscMessage::address), kBoneCount);
    EXPECT_TRUE(BonesAgree(InReceiver(vrm, messages, false), modelled)) << "VRM " << version;
  }
}

TEST_F(VmcReceiver, BothVrmVersionsShowTheSameWorldPose) {
  const std::string vrm0 = MannequinVrm(0);
  const std::string vrm1 = MannequinVrm(1);
  Performer old_version(vrm0);
  Performer new_version(vrm1);
  Performer no_vrm(MakeMannequin({.arm_droop = 0.7F}));
  for (Performer* performer : {&old_version, &new_version, &no_vrm}) performer->Reach();
  const Places shown = InReceiver(vrm0, old_version.Messages(), false);
  EXPECT_LT(glm::distance(shown.at("hand_l"), Performer::kLeftWrist), 0.001F);
  EXPECT_TRUE(BonesAgree(InReceiver(vrm1, new_version.Messages(), false), shown));
  EXPECT_TRUE(BonesAgree(InReceiver(vrm1, new_version.Messages(true), true), shown));
  EXPECT_TRUE(BonesAgree(InReceiver(vrm0, no_vrm.Messages(), false), shown));
}

TEST(VmcEncoding, LeftElbowBentForwardTurnsAboutUnitysPlusY) {
  Performer performer(MannequinVrm(0));
  performer.Rest();
  const auto elbow = std::ranges::find(performer.layout.joints(), "forearm_l", &v1::Joint::bone);
  const auto first = 4 * static_cast<int>(elbow - performer.layout.joints().begin());
  performer.frame.set_rotations(first + 1, -0.7071F);
  performer.frame.set_rotations(first + 3, 0.7071F);
  const std::vector<OscMessage> messages = performer.Messages();
  const OscMessage* sent = FindMessage(messages, "/VMC/Ext/Bone/Pos", "LeftLowerArm");
  EXPECT_LT(glm::distance(ThreeFloats(sent, 1), Vec3(-0.29F, 0, 0)), 0.001F);
  EXPECT_LT(glm::distance(ThreeFloats(sent, 5) * sent->Float(7), Vec3(0.5F, 0, 0.5F)), 0.001F);
}

TEST(VmcEncoding, SkipsBonesThatTheVrmsTableLacks) {
  Performer performer(MannequinVrm(0, 22));
  performer.Rest();
  EXPECT_EQ(std::ranges::count(performer.Messages(), "/VMC/Ext/Bone/Pos", &OscMessage::address),
            22);
}

TEST(VmcEncoding, KeepsToPeriodsAndZeroesAnExpressionThatHasGone) {
  Performer performer(MakeMannequin({.mesh = false}));
  performer.Reach();
  vmc::VmcEncoder encoder(false);
  encoder.set_periods({1, 1, 2, 1, 1, 1});
  Key pose = performer.Pose();
  pose.expressions["blinkLeft"] = 1;
  EXPECT_TRUE(
      FindMessage(encoder.Encode(performer.View(), pose, performer.frame, 0), "/VMC/Ext/Bone/Pos"));
  const auto next = encoder.Encode(performer.View(), performer.Pose(), performer.frame, 0);
  EXPECT_FALSE(FindMessage(next, "/VMC/Ext/Bone/Pos"));
  EXPECT_EQ(std::ranges::count(next, OscMessage{"/VMC/Ext/Blend/Val", {"Blink_L", 0.0F}}), 1);
}

TEST(VrchatEncoding, TrackersAreInRealMetresWithUnitysEulerOrder) {
  Performer performer(MannequinVrm(1));
  performer.Rest();
  // In Unity: 10 degrees about Z, then 20 about X, then 30 about Y.
  const auto about = [](float degrees, const Vec3& axis) {
    return glm::angleAxis(glm::radians(degrees), axis);
  };
  const Transform place{{1, 0, -2},
                        about(-30, {0, 1, 0}) * about(-20, {1, 0, 0}) * about(10, {0, 0, 1})};
  Key pose = performer.Pose();
  pose.root = place * pose.root;
  pose.scale = 2;
  const auto messages = vmc::EncodeVrchatTrackers(
      performer.View(), pose, performer.frame, std::array{vmc::Role::kHips, vmc::Role::kRightFoot});
  const Vec3 hips = place * (2.0F * MakeMannequin({.mesh = false}).nodes[0].translation);
  EXPECT_LT(glm::distance(ThreeFloats(FindMessage(messages, "/tracking/trackers/1/position"), 0),
                          hips * Vec3(1, 1, -1)),
            0.001F);
  EXPECT_LT(glm::distance(ThreeFloats(FindMessage(messages, "/tracking/trackers/4/rotation"), 0),
                          Vec3(20, 30, 10)),
            0.01F);
}

}  // namespace
}  // namespace sinew::test
