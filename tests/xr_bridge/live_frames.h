#ifndef SINEW_TESTS_XR_BRIDGE_LIVE_FRAMES_H_
#define SINEW_TESTS_XR_BRIDGE_LIVE_FRAMES_H_

// Reads the recordings that running programs write to their standard output.

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "sinew/bone.h"
#include "sinew/geometry.h"
#include "sinew/v1/pose.pb.h"
#include "tests/support/daemon.h"
#include "tests/support/process.h"

namespace sinew::test {

bool Contains(const std::string& text, const std::string& part);

Transform ToTransform(const v1::TrackedPose& pose);
Transform ToTransform(const v1::Transform& pose);
testing::AssertionResult IsAt(const Transform& actual, const Transform& expected,
                              float tolerance = 1e-5F);
testing::AssertionResult IsAt(const v1::TrackedPose& actual, const Transform& expected);

std::vector<v1::TrackingFrame> ParseTracking(const std::string& recording);

// The first frame that `wanted` accepts among those that `bridge` records from now on. If none
// comes, it throws with the bridge's messages.
v1::TrackingFrame AwaitTracking(Process& bridge,
                                const std::function<bool(const v1::TrackingFrame&)>& wanted);

// Writes the mannequin's model into `folder`, and returns its path.
std::string WriteMannequin(const ScratchDir& folder);

// A posed mannequin, worked out as a renderer would: from the model's nodes and the joints sent.
struct SeenPose {
  Vec3 Place(Bone bone) const { return places[static_cast<std::size_t>(bone)]; }
  Vec3 eyes() const;
  Vec3 wrist(int side) const;

  v1::PoseFrame frame;
  std::vector<Vec3> places;  // In the world, by node.
};

// `sinew watch` on an avatar that wears the mannequin. It waits for the avatar to exist.
class Watcher {
 public:
  Watcher(const Daemon& daemon, const std::string& avatar);

  // As AwaitTracking.
  SeenPose Await(const std::function<bool(const SeenPose&)>& wanted);

 private:
  Process process_;
  std::size_t read_ = 0;
  v1::Layout layout_;
};

}  // namespace sinew::test

#endif  // SINEW_TESTS_XR_BRIDGE_LIVE_FRAMES_H_
