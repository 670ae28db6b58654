#include "tests/xr_bridge/live_frames.h"

#include <optional>
#include <stdexcept>

#include "formats/recording/json.h"
#include "tests/support/files.h"
#include "tests/support/wait.h"
#include "tools/mannequin/mannequin.h"

namespace sinew::test {
namespace {

template <typename Message>
Transform PoseOf(const Message& pose) {
  const v1::Vector3& at = pose.position();
  const v1::Quaternion& turn = pose.orientation();
  return {{at.x(), at.y(), at.z()}, {turn.w(), turn.x(), turn.y(), turn.z()}};
}

// Parses the next finished line from `offset` on, and moves past it.
template <typename Message>
std::optional<Message> NextMessage(const std::string& text, std::size_t& offset) {
  const std::size_t end = text.find('\n', offset);
  if (end == std::string::npos) return std::nullopt;
  const std::string line = text.substr(offset, end - offset);
  offset = end + 1;
  Message message;
  const absl::Status parsed = FromJson(line, message);
  if (!parsed.ok()) throw std::runtime_error(parsed.ToString() + " in: " + line);
  return message;
}

template <typename Message>
void AwaitMessage(Process& process, std::size_t& offset,
                  const std::function<bool(const Message&)>& wanted) {
  bool found = false;
  std::string last;
  const bool settled = WaitUntil([&] {
    const bool running = process.IsRunning();
    const std::string text = process.out();
    while (const auto message = found ? std::nullopt : NextMessage<Message>(text, offset)) {
      found = wanted(*message);
      last = ToJson(*message);
    }
    return found || !running;
  });
  if (!settled || !found) {
    throw std::runtime_error("no such frame came. The last: " + last + "\n" + process.err());
  }
}

SeenPose PoseMannequin(const v1::Layout& layout, const v1::PoseFrame& frame) {
  std::vector<Node> nodes = MakeMannequin({.mesh = false}).nodes;
  const float* turn = frame.rotations().data();
  const float* shift = frame.translations().data();
  for (const v1::Joint& joint : layout.joints()) {
    nodes[joint.node()].rotation = Quat(turn[3], turn[0], turn[1], turn[2]);
    turn += 4;
    if (!joint.translates()) continue;
    nodes[joint.node()].translation = Vec3(shift[0], shift[1], shift[2]);
    shift += 3;
  }
  SeenPose seen{frame};
  std::vector<Transform> in_scene;
  for (const Node& node : nodes) {
    const Transform local{node.translation, node.rotation};
    in_scene.push_back(node.parent < 0 ? local : in_scene[node.parent] * local);
    seen.places.push_back(ToTransform(frame.root()) * (frame.scale() * in_scene.back().position));
  }
  return seen;
}

Command WatchOnceItExists(const Daemon& daemon, const std::string& avatar) {
  EXPECT_TRUE(WaitUntil([&] { return Contains(daemon.Sinew({"avatar", "list"}).out, avatar); }));
  return daemon.SinewCommand({"watch", avatar, "--output", "-"});
}

}  // namespace

bool Contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

Transform ToTransform(const v1::TrackedPose& pose) { return PoseOf(pose); }

Transform ToTransform(const v1::Transform& pose) { return PoseOf(pose); }

testing::AssertionResult IsAt(const Transform& actual, const Transform& expected, float tolerance) {
  const float distance = glm::distance(actual.position, expected.position);
  const float turn = std::min(glm::length(actual.orientation - expected.orientation),
                              glm::length(actual.orientation + expected.orientation));
  if (distance <= tolerance && turn <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << distance << " m off, and the quaternion by " << turn;
}

testing::AssertionResult IsAt(const v1::TrackedPose& actual, const Transform& expected) {
  return IsAt(ToTransform(actual), expected);
}

std::vector<v1::TrackingFrame> ParseTracking(const std::string& recording) {
  std::vector<v1::TrackingFrame> frames;
  std::size_t offset = 0;
  while (const auto frame = NextMessage<v1::TrackingFrame>(recording, offset)) {
    frames.push_back(*frame);
  }
  return frames;
}

v1::TrackingFrame AwaitTracking(Process& bridge,
                                const std::function<bool(const v1::TrackingFrame&)>& wanted) {
  std::size_t offset = bridge.out().rfind('\n') + 1;
  v1::TrackingFrame last;
  AwaitMessage<v1::TrackingFrame>(bridge, offset, [&](const v1::TrackingFrame& frame) {
    last = frame;
    return wanted(frame);
  });
  return last;
}

std::string WriteMannequin(const ScratchDir& folder) {
  return WriteFile(folder / "mannequin.glb", MakeMannequinGlb({.mesh = false}));
}

Vec3 SeenPose::eyes() const { return 0.5F * (Place(Bone::kEyeL) + Place(Bone::kEyeR)); }

Vec3 SeenPose::wrist(int side) const { return Place(side == 0 ? Bone::kHandL : Bone::kHandR); }

Watcher::Watcher(const Daemon& daemon, const std::string& avatar)
    : process_(WatchOnceItExists(daemon, avatar)) {}

SeenPose Watcher::Await(const std::function<bool(const SeenPose&)>& wanted) {
  SeenPose last;
  AwaitMessage<v1::PoseUpdate>(process_, read_, [&](const v1::PoseUpdate& update) {
    if (update.has_layout()) layout_ = update.layout();
    if (!update.has_frame()) return false;
    last = PoseMannequin(layout_, update.frame());
    return wanted(last);
  });
  return last;
}

}  // namespace sinew::test
