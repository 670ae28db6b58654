#ifndef SINEW_TESTS_XR_BRIDGE_SCRIPTED_H_
#define SINEW_TESTS_XR_BRIDGE_SCRIPTED_H_

#include <gtest/gtest.h>

#include <optional>

#include "tests/xr_bridge/live_frames.h"
#include "tests/xr_bridge/runtime/script.h"

namespace sinew::test {

Transform ToTransform(const ScriptedPose& scripted);

bool AnyFrame(const v1::TrackingFrame& frame);
bool HasBothGrips(const v1::TrackingFrame& frame);

// A fixture whose programs find the scripted runtime, through the real OpenXR loader.
class Scripted : public testing::Test {
 protected:
  Scripted();
  ~Scripted() override;

  ProcessOptions environment() const;
  // These start `sinew-xr FLAGS`.
  Process& StartBridge(Command flags);
  Outcome RunBridge(Command flags) const;

  // Waits until the runtime has been asked for this many more frames.
  void AwaitFrames(int count) const;

  ScratchDir scratch_;
  Script& script_;
  std::optional<Process> bridge_;
};

}  // namespace sinew::test

#endif  // SINEW_TESTS_XR_BRIDGE_SCRIPTED_H_
