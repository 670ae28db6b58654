#include "solver/stages/input/device_trust.h"

#include <utility>

#include "solver/math/rotation.h"
#include "solver/stages/input/average_adult.h"

namespace sinew {
namespace {

// In eye heights: about a fifth more than any captured person reaches, with room for a strap.
struct Tether {
  float from_neck;
  float from_hips;
};
constexpr float kHandFromNeck = 0.8F;  // Wider still, for a controller that a game offsets.
constexpr float kUntied = 10;
constexpr std::array<Tether, kTrackerCount> kTethers = {{{0.52F, kUntied},
                                                         {0.36F, kUntied},
                                                         {1.1F, 0.7F},
                                                         {1.1F, 0.7F},
                                                         {0.86F, 0.46F},
                                                         {0.86F, 0.46F},
                                                         {0.45F, kUntied},
                                                         {0.45F, kUntied}}};

bool IsBeyond(const Vec3& place, const std::optional<Vec3>& anchor, float metres) {
  return anchor && glm::dot(place - *anchor, place - *anchor) > Square(metres);
}

// No spine folds so far that the pelvis is at the neck, or past the crown.
bool HipsAreAtTheHead(const Vec3& hips, const Transform& head, const Vec3& neck) {
  constexpr float kShortestTrunk = 0.25F;  // Metres, of a child who curls up.
  constexpr float kCrownCosine = 0.6F;
  const float trunk = Length(hips - neck);
  return trunk < kShortestTrunk ||
         glm::dot(hips - neck, AxisY(head.orientation)) > kCrownCosine * trunk;
}

// Someone who stands on one leg cannot have the other foot in their trunk.
bool FootIsInTheTrunk(const Vec3& foot, const std::optional<Transform>& other_foot,
                      const Vec3& hips, const Vec3& neck) {
  constexpr float kTrunkRadius = 0.15F;  // Metres.
  constexpr float kLeastStandingLeg = 0.5F;
  if (!other_foot || other_foot->position.y > hips.y - kLeastStandingLeg) return false;
  const Vec3 spine = neck - hips;
  const float along = Clamp(glm::dot(foot - hips, spine) / glm::dot(spine, spine), 0, 1);
  return Length(foot - hips - spine * along) < kTrunkRadius;
}

// `hips` is set if their tracker is believed.
bool IsImpossible(Tracker role, const Sources& sources, const std::optional<Vec3>& neck,
                  const std::optional<Vec3>& hips, float size) {
  const Vec3& place = sources.tracker(role)->position;
  const Tether& tether = kTethers[static_cast<int>(role)];
  if (IsBeyond(place, neck, tether.from_neck * size) ||
      IsBeyond(place, hips, tether.from_hips * size)) {
    return true;
  }
  if (!neck) return false;
  if (role == Tracker::kHips) return HipsAreAtTheHead(place, *sources.head, *neck);
  if (!hips || (role != Tracker::kLeftFoot && role != Tracker::kRightFoot)) return false;
  const Side other = role == Tracker::kLeftFoot ? kRight : kLeft;
  return FootIsInTheTrunk(place, sources.tracker(Tracker::kLeftFoot, other), *hips, *neck);
}

// Returns whether the device is doubted now. `left` counts down from its last fault.
bool Doubt(bool at_fault, float probation_seconds, float seconds, float& left) {
  left = at_fault ? probation_seconds : std::max(0.0F, left - seconds);
  return left > 0;
}

}  // namespace

// A limb gathers speed over several frames, however fast it goes in the end.
bool DeviceTrust::TrackerRecord::Leapt(const Transform& pose, const Vec3& carried, float seconds) {
  constexpr float kShortestFrame = 1.0F / 90;   // Times that are closer may be badly stamped.
  constexpr float kLongestFrame = 0.1F;         // After a gap, it may be anywhere.
  constexpr float kJitter = 0.02F;              // Metres.
  constexpr float kGreatestAcceleration = 270;  // Metres a second squared, from rest.
  constexpr float kSpeedGain = 2;               // A limb in motion may also double its speed.
  constexpr float kSpeedMemorySeconds = 0.1F;
  constexpr float kUnknownSpeed = 3;  // Metres a second, of a tracker that has just appeared.
  constexpr float kFastestSpin = 70;  // Radians a second.
  const std::optional<Transform> before = std::exchange(last, pose);
  if (!before || seconds > kLongestFrame) {
    speed = kUnknownSpeed;
    return false;
  }
  const float frame = std::max(seconds, kShortestFrame);
  const Vec3 move = pose.position - before->position;
  const float step = Length(move);
  const float gain = kGreatestAcceleration * frame;
  const float most = kJitter + frame * (gain + kSpeedGain * speed);
  const bool leapt = step > most && Length(move - carried) > most;
  speed = std::max(speed * (1 - Approach(seconds / kSpeedMemorySeconds)),
                   std::min(step / frame, speed + gain));
  const float half_sine2 = 1 - Square(glm::dot(pose.orientation, before->orientation));
  return leapt || half_sine2 > Square(kFastestSpin * frame / 2);
}

// A runtime that cannot see a controller guesses well for a while. Then it repeats the last place,
// or lets the guess drift away.
bool DeviceTrust::HandRecord::IsBadGuess(const Vec3& place, bool inferred, const Vec3& neck,
                                         float seconds) {
  constexpr float kFurthestGuess = 0.25F;  // Metres.
  constexpr float kLongestFreeze = 0.5F;   // Seconds.
  const bool frozen = std::exchange(last, place) == place;
  frozen_seconds = inferred && frozen ? frozen_seconds + seconds : 0;
  if (!inferred) tracked_from_neck = place - neck;
  return frozen_seconds > kLongestFreeze ||
         IsBeyond(place - neck, tracked_from_neck, kFurthestGuess);
}

void DeviceTrust::ScreenHands(const std::optional<Vec3>& neck, float size, float seconds,
                              Sources& sources) {
  constexpr float kProbationSeconds = 0.1F;
  for (const Side side : kSides) {
    if (!sources.wrists[side] || !neck) continue;
    const Vec3 place = sources.wrists[side]->position;
    HandRecord& record = hands_[side];
    const bool at_fault = record.IsBadGuess(place, sources.hands_inferred[side], *neck, seconds) ||
                          IsBeyond(place, neck, kHandFromNeck * size);
    if (!Doubt(at_fault, kProbationSeconds, seconds, record.doubt_seconds)) continue;
    sources.wrists[side].reset();
    sources.hand_sources[side] = HandSource::kNone;
    sources.hands_doubted[side] = true;
  }
}

void DeviceTrust::Screen(const Frame& frame, Sources& sources) {
  constexpr float kProbationSeconds = 0.25F;
  std::optional<Vec3> neck;
  if (sources.head) neck = *sources.head * kNeckFromEyes;
  const Vec3 carried = neck && last_neck_ ? *neck - *last_neck_ : Vec3(0);
  last_neck_ = neck;
  // Someone who has yet to stand up is larger than they seem.
  const float size = std::max({frame.eye_height, kAssumedEyeHeight, neck ? neck->y : 0});
  ScreenHands(neck, size, frame.seconds, sources);

  std::optional<Vec3> hips;  // They come first.
  for (int i = 0; i < kTrackerCount; ++i) {
    std::optional<Transform>& pose = sources.trackers[i];
    TrackerRecord& record = trackers_[i];
    if (!pose || frame.recentred) record.last.reset();
    if (!pose) continue;
    const auto role = static_cast<Tracker>(i);
    const bool at_fault = record.Leapt(*pose, carried, frame.seconds) ||
                          IsImpossible(role, sources, neck, hips, size);
    if (Doubt(at_fault, kProbationSeconds, frame.seconds, record.doubt_seconds)) {
      pose.reset();
      sources.trackers_doubted[i] = true;
    } else if (role == Tracker::kHips) {
      hips = pose->position;
    }
  }
}

}  // namespace sinew
