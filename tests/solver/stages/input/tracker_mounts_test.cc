#include <gtest/gtest.h>

#include "tests/solver/stages/input/person.h"

namespace sinew::test {
namespace {

struct Straps {
  Transform hips;  // Joint from tracker.
  Transform feet;
};

void Strap(const Person& person, const Straps& straps, TrackingFrame& frame) {
  person.Track(frame);
  for (const Tracker role : {Tracker::kHips, Tracker::kLeftFoot, Tracker::kRightFoot}) {
    Transform& pose = frame.tracker(role).value().pose;
    pose = pose * (role == Tracker::kHips ? straps.hips : straps.feet);
  }
}

float WorstBoneAngle(const Wearer& a, const Wearer& b) {
  float worst = 0;
  for (const Bone bone : kBones) {
    if (bone <= Bone::kToeR) worst = std::max(worst, AngleBetween(a.Turn(bone), b.Turn(bone)));
  }
  return worst;
}

std::vector<Straps> UsualStraps() {
  const Transform instep{{0, 0.01F, -0.09F}, AboutX(Degrees(-55))};
  return {{{{0, 0.04F, -0.13F}, AboutY(kPi)}, instep},
          {{{0.17F, 0.04F, 0}, AboutY(kPi / 2)}, {instep.position, AboutY(kPi) * AboutX(-1)}},
          {{{0, 0.05F, 0.12F}, AboutZ(kPi)}, {{0, 0.06F, -0.05F}, AboutX(-kPi / 2)}},
          {{{0, 0, -0.18F}, kNoRotation}, {instep.position, AboutX(Degrees(-30))}},
          {{Vec3(0), AboutY(Degrees(35))}, {Vec3(0), AboutY(kPi / 2)}}};
}

TEST(TrackerMounts, AreLearntFromStandingAndThenHoldInAnyPose) {
  for (const Straps& straps : UsualStraps()) {
    Wearer wearer = QuickWearer();
    Wearer exact = QuickWearer();
    Person person{.place = {{1, 0, 2}, AboutY(2)}, .has_trackers = true};
    Strap(person, straps, wearer.frame);
    wearer.Play(10);
    person.Stay(exact, 10);
    EXPECT_LT(WorstBoneAngle(wearer, exact), Degrees(15));

    for (Wearer* one : {&wearer, &exact}) {
      one->Play(2, [&](float t) {
        person.crouch = 0.3F * Ramp(t, 0, 1);
        person.place.orientation = AboutY(2 + Ramp(t, 0, 1));
        Strap(person, one == &exact ? Straps() : straps, one->frame);
      });
    }
    EXPECT_LT(WorstBoneAngle(wearer, exact), Degrees(15));
  }
}

TEST(TrackerMounts, AreLearntAgainWhenATrackerIsMoved) {
  Wearer wearer = QuickWearer();
  Wearer exact = QuickWearer();
  const Person person{.has_trackers = true};
  person.Stay(exact, 10);
  for (const Straps& straps : {UsualStraps()[0], UsualStraps()[1], Straps()}) {
    Strap(person, straps, wearer.frame);
    wearer.Play(10);
    EXPECT_LT(WorstBoneAngle(wearer, exact), Degrees(15));
  }
  EXPECT_LT(AngleBetween(wearer.Turn(Bone::kHips), kNoRotation), 1e-3F);
}

TEST(TrackerMounts, OneThatIsOnBackwardsIsFoundOnSomeoneWhoSits) {
  Wearer wearer = QuickWearer({.calibration = {.eye_height = kEyeHeight}});
  Strap({.crouch = 0.45F, .has_trackers = true}, UsualStraps()[1], wearer.frame);
  wearer.Play(5);
  EXPECT_LT(AngleBetween(wearer.Turn(Bone::kHips), kNoRotation), Degrees(15));
}

TEST(TrackerMounts, FeetThatAreKneltOnAreNotTakenToBeStrappedAskew) {
  Wearer wearer = QuickWearer();
  const Quat toes_down = AboutX(Degrees(-85));
  Strap({.crouch = 0.65F, .has_trackers = true}, {.feet = {{0, 0.08F, 0.1F}, toes_down}},
        wearer.frame);
  wearer.Play(10);
  EXPECT_LT(AngleBetween(wearer.Turn(Bone::kFootL), toes_down), 1e-3F);
}

TEST(TrackerMounts, ChestAndKneeTrackersAreLearntToo) {
  Wearer wearer = QuickWearer();
  Person{.has_trackers = true}.Track(wearer.frame);
  wearer.frame.tracker(Tracker::kChest) = At({0, 1.3F, -0.06F}, AboutY(kPi) * AboutZ(1));
  wearer.frame.tracker(Tracker::kRightKnee) = At({0.17F, 0.55F, 0.06F}, AboutY(-kPi / 2));
  wearer.Play(10);
  EXPECT_LT(AngleBetween(wearer.Turn(Bone::kUpperChest), kNoRotation), Degrees(15));
  EXPECT_LT(AngleBetween(wearer.Turn(Bone::kUpperLegR), kNoRotation), Degrees(15));
}

TEST(TrackerMounts, TrackersOnTheirJointsStayExactWhileTheHeadLooksAway) {
  Wearer wearer = QuickWearer();
  Person{.has_trackers = true}.Track(wearer.frame);
  wearer.frame.tracker(Tracker::kLeftFoot)->pose.orientation = AboutY(Degrees(25));
  wearer.Play(
      40,
      [&](float t) { wearer.frame.head->pose.orientation = AboutY(Degrees(70) * Ramp(t, 20, 21)); },
      [&] {
        ASSERT_LT(AngleBetween(wearer.Turn(Bone::kHips), kNoRotation), 1e-3F);
        ASSERT_LT(AngleBetween(wearer.Turn(Bone::kFootL), AboutY(Degrees(25))), 1e-3F);
      });
}

}  // namespace
}  // namespace sinew::test
