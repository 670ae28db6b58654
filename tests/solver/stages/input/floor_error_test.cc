#include <gtest/gtest.h>

#include "tests/solver/stages/input/person.h"

namespace sinew::test {
namespace {

// The avatar has its wearer's size, stands on their floor, and has its hands on theirs.
void ExpectStandingOn(float floor, const Wearer& wearer) {
  EXPECT_NEAR(ShownEyeHeight(wearer), kEyeHeight, 0.04F) << floor;
  EXPECT_NEAR(wearer.Where(Bone::kToeL).y, floor + 0.02F, 0.05F);
  EXPECT_GT(wearer.Where(Bone::kHips).y, floor + 0.88F);
  EXPECT_LT(Length(wearer.Eyes() - wearer.frame.head->pose.position), 0.001F) << floor;
  EXPECT_LT(Length(wearer.Where(Bone::kHandR) - wearer.frame.hands[kRight].wrist->pose.position),
            0.015F)
      << floor;
}

TEST(FloorError, FootTrackersShowTheFloor) {
  for (const float floor : {-1.65F, -0.2F, 0.3F, 1.0F}) {
    Wearer wearer = QuickWearer();
    Person{.place = {kUp * floor}, .has_trackers = true}.Stay(wearer, 4);
    ExpectStandingOn(floor, wearer);
  }
}

TEST(FloorError, AHeadThatNoWearerHasShowsTheFloor) {
  for (const float floor : {-1.65F, -1.3F, 0.8F}) {
    Wearer wearer = QuickWearer();
    Person{.place = {kUp * floor}}.Stay(wearer, 6);
    ExpectStandingOn(floor, wearer);
  }
}

TEST(FloorError, ATypedEyeHeightShowsAFloorThatIsTooLow) {
  Wearer wearer = QuickWearer({.calibration = {.eye_height = kEyeHeight}});
  Person{.place = {kUp * 0.25F}}.Stay(wearer, 6);
  ExpectStandingOn(0.25F, wearer);
  Person{.crouch = 0.4F, .place = {kUp * 0.25F}}.Stay(wearer, 4);
  EXPECT_NEAR(wearer.Where(Bone::kToeL).y, 0.27F, 0.02F) << "a crouch is still a crouch";
}

TEST(FloorError, StrollingWithLongArmsShowsAFloorThatIsTooHigh) {
  Wearer wearer = QuickWearer();
  const Person person{.hands = Person::kHanging, .place = {kUp * -0.45F}};
  person.Walk(wearer, 12);
  Person{.place = person.place}.Stay(wearer, 2);
  ExpectStandingOn(-0.45F, wearer);
}

TEST(FloorError, IsFollowedWhenTheRuntimeChangesItsFloor) {
  for (const bool trackers : {false, true}) {
    Wearer wearer = QuickWearer();
    Person{.has_trackers = trackers}.Stay(wearer, 30);
    Person{.place = {kUp * -1.65F}, .has_trackers = trackers}.Stay(wearer, 5);
    ExpectStandingOn(-1.65F, wearer);
    Person{.has_trackers = trackers}.Stay(wearer, 4);
    ExpectStandingOn(0, wearer);
  }
}

TEST(FloorError, FeetOnAStoolsRungDoNotRaiseIt) {
  Wearer wearer = QuickWearer();
  Person{.has_trackers = true}.Stay(wearer, 2);
  Person{.crouch = 0.45F, .place = {kUp * 0.3F}, .has_trackers = true}.Stay(wearer, 10);
  wearer.frame.tracker(Tracker::kLeftFoot).reset();
  wearer.Play(3);
  EXPECT_LT(wearer.Where(Bone::kToeL).y, 0.1F);
}

TEST(FloorError, TheGamesGroundOverrulesIt) {
  Wearer wearer = QuickWearer();
  wearer.frame.game.ground = {Ground{-1.5F}, Ground{-1.5F}};
  Person{.place = {kUp * -1.65F}}.Stay(wearer, 6);
  EXPECT_NEAR(wearer.Where(Bone::kToeL).y, -1.48F, 0.02F);
}

}  // namespace
}  // namespace sinew::test
