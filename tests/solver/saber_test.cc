// Ten minutes of a real sword game: fast, noisy, unevenly timed, and with a floor that is wrong.

#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>
#include <sstream>

#include "sinew/import.h"
#include "solver/stages/input/device_trust.h"
#include "tests/solver/support/wearer.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace sinew::test {
namespace {

constexpr float kPop = 0.04F;

// From Unity's left-handed axes.
TrackedPose ReadUnityPose(std::istream& cells) {
  Vec3 at{0};
  Quat turn = kNoRotation;
  cells >> at.x >> at.y >> at.z >> turn.x >> turn.y >> turn.z >> turn.w;
  return At({at.x, at.y, -at.z}, {turn.w, -turn.x, -turn.y, turn.z});
}

std::vector<TrackingFrame> ReadGame(const std::string& name) {
  std::string text = RunToEnd({"xz", "-dc", SharedPath("xr-traces/" + name + ".csv.xz")}).out;
  std::ranges::replace(text, ',', ' ');
  std::istringstream cells(text.substr(text.find('\n')));
  std::vector<TrackingFrame> frames;
  for (double seconds = 0; cells >> seconds;) {
    TrackingFrame& frame = frames.emplace_back();
    frame.time_ns = std::llround(seconds * 1e9);
    frame.head = ReadUnityPose(cells);
    for (HandTracking& hand : frame.hands) hand.aim = ReadUnityPose(cells);
  }
  return frames;
}

// How far a joint lands from where its last velocity would have taken it.
struct Surprise {
  float Next(const Vec3& place, float seconds) {
    const float surprise = Length(place - last - velocity * seconds);
    velocity = (place - last) * (1 / seconds);
    last = place;
    return surprise;
  }

  Vec3 last{0};
  Vec3 velocity{0};
};

// Frames in which an elbow or a knee jumps 4 cm more than the tracked points that move it. The
// recordings have hands that leap by up to 0.6 m; an elbow must then leap too, but nothing else
// may.
int CountPops(const std::vector<TrackingFrame>& frames, const std::shared_ptr<const Rig>& rig) {
  Wearer wearer({}, rig);
  PerBone<Surprise> joints{};
  int pops = 0;
  int steps = 0;
  for (const TrackingFrame& frame : frames) {
    const float seconds = 1e-9F * static_cast<float>(frame.time_ns - wearer.frame.time_ns);
    if (seconds < 1e-3F) continue;
    wearer.rate_hz = 1 / seconds;
    wearer.Track(frame);
    wearer.Step();
    wearer.frame.time_ns = frame.time_ns;
    const auto surprise = [&](Bone bone) { return joints[bone].Next(wearer.Where(bone), seconds); };
    const float head = surprise(Bone::kHead);
    float worst = 0;
    for (const Side side : kSides) {
      const float hand = surprise(OnSide(Bone::kHandL, side));
      const float elbow = surprise(OnSide(Bone::kForearmL, side)) - hand - head;
      const float knee = surprise(OnSide(Bone::kLowerLegL, side)) - head;
      worst = std::max({worst, hand > kPop ? 0 : elbow, knee});
    }
    // A dropped frame allows a joint that much longer to speed up.
    if (++steps > 90 && worst > kPop * std::max(1.0F, Square(seconds * 60))) ++pops;
  }
  return pops;
}

TEST(SaberGames, PopAtMostTwiceAMinuteOnThreeUnlikeRigs) {
  SKIP_WITHOUT_SHARED();
  for (const char* game : {"beat_saber_1", "beat_saber_2"}) {
    const std::vector<TrackingFrame> frames = ReadGame(game);
    ASSERT_GT(frames.size(), 20000);
    const double minutes = static_cast<double>(frames.back().time_ns) / 60e9;
    for (const char* rig :
         {"unreal_quaternius_mannequin.glb", "vrm0_godette.vrm", "quaternius_knight.glb"}) {
      const int pops = CountPops(frames, RigOf(ImportModelFile(SharedPath("rigs") / rig).value()));
      std::cout << game << " on " << rig << ": " << pops / minutes << " pops a minute\n";
      EXPECT_LE(pops / minutes, 2) << game << " on " << rig;
    }
  }
}

TEST(SaberGames, NoHandIsEverDoubted) {
  SKIP_WITHOUT_SHARED();
  for (const char* game : {"beat_saber_1", "beat_saber_2"}) {
    DeviceTrust trust;
    for (const TrackingFrame& frame : ReadGame(game)) {
      Sources sources = ChooseSources(frame, {});
      trust.Screen({kEyeHeight, 1.0F / 90, false}, sources);
      ASSERT_FALSE(sources.hands_doubted[kLeft] || sources.hands_doubted[kRight])
          << game << " at " << frame.time_ns;
    }
  }
}

}  // namespace
}  // namespace sinew::test
