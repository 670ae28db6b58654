#include <gtest/gtest.h>

#include "tests/solver/stages/input/person.h"
#include "tools/mannequin/mannequin.h"

namespace sinew::test {
namespace {

// Holds the head at a height, and returns the largest change of scale in one frame.
float HoldHead(Wearer& wearer, float height, float seconds) {
  wearer.frame.head = At({0, height, 0});
  wearer.Step();
  float before = wearer.pose.body_scale;
  float largest = 0;
  wearer.Play(seconds, {}, [&] {
    largest = std::max(largest, std::abs(wearer.pose.body_scale - before));
    before = wearer.pose.body_scale;
  });
  return largest;
}

TEST(Size, ComesFromTheFirstPlausibleEyeHeight) {
  Wearer wearer;
  HoldHead(wearer, 1.32F, 0);
  EXPECT_NEAR(wearer.pose.body_scale, 0.8F, 0.001F);
}

TEST(Size, StartingSeatedOrOnTheFloorDoesNotShrinkTheAvatarForGood) {
  for (const float first : {1.2F, 0.3F}) {
    Wearer wearer(ConfigWithPrior(false));
    HoldHead(wearer, first, 2);
    EXPECT_LT(HoldHead(wearer, 1.8F, 6), 0.003F);
    EXPECT_NEAR(wearer.pose.body_scale, 1.8F / kEyeHeight, 0.01F);
  }
}

TEST(Size, HoldsThroughSittingAndJumping) {
  Wearer wearer(ConfigWithPrior(false));
  wearer.rate_hz = 30;
  HoldHead(wearer, kEyeHeight, 1);
  wearer.Play(3, [&](float t) {
    wearer.frame.head = At({0, kEyeHeight + 0.35F * std::abs(std::sin(5 * t)), 0});
  });
  HoldHead(wearer, 1.2F, 90);
  EXPECT_NEAR(wearer.pose.body_scale, 1, 0.01F);
}

TEST(Size, RecoversFromAFewSecondsTooHigh) {
  for (const float eyes : {1.15F, 1.5F, 1.65F, 1.85F}) {
    for (const float raised : {0.07F, 0.2F, 0.45F, 0.9F}) {
      for (const bool trackers : {false, true}) {
        Wearer wearer = QuickWearer();
        const Person person{
            .eye_height = eyes, .hands = Person::kHanging, .has_trackers = trackers};
        Person high = person;
        high.place.position.y = raised;
        person.Stay(wearer, 4);
        high.Stay(wearer, 3);
        person.Stay(wearer, 5);
        EXPECT_NEAR(ShownEyeHeight(wearer), eyes, 0.01F) << raised << " " << trackers;
        EXPECT_NEAR(wearer.Where(Bone::kToeL).y, 0.02F, 0.02F) << eyes << " " << raised;
      }
    }
  }
}

TEST(Size, AHeadsetHeldUpAtFirstIsForgotten) {
  for (const auto& [height, seconds] :
       {std::pair(1.95F, 0.1F), {2.15F, 2}, {2.1F, 3}, {1.85F, 1}, {2.4F, 2}}) {
    Wearer wearer = QuickWearer();
    HoldHead(wearer, height, seconds);
    HoldHead(wearer, kEyeHeight, 5);
    EXPECT_NEAR(wearer.pose.body_scale, 1, 0.01F) << height;
  }
}

TEST(Size, IsRefittedWhenTheHeadsetIsHandedOver) {
  for (const auto& [first, second] :
       {std::pair(1.65F, 1.15F), {1.85F, 1}, {1.8F, 1.55F}, {1.15F, 1.7F}, {1.5F, 1.9F}}) {
    Wearer wearer = QuickWearer();
    Person{.eye_height = first, .hands = Person::kHanging}.Stay(wearer, 40);
    Person{.eye_height = second, .hands = Person::kHanging}.Walk(wearer, 15);
    EXPECT_NEAR(ShownEyeHeight(wearer), second, 0.02F * second) << first;
  }
}

TEST(Size, AnAdultWhoSitsOrSneaksAboutIsNotTakenForAChild) {
  for (const Vec3& hands : {Person::kHanging, Person::kBeforeTheBelly, Person::kReaching}) {
    Wearer wearer = QuickWearer();
    Person().Stay(wearer, 2);
    Person{.hands = hands, .crouch = 0.45F}.Stay(wearer, 60);
    Person{.hands = hands, .crouch = 0.45F}.Walk(wearer, 15);
    EXPECT_NEAR(wearer.pose.body_scale, 1, 0.001F);
    Person{.hands = hands, .crouch = 0.45F}.Stay(wearer, 2);
    EXPECT_NEAR(wearer.Where(Bone::kToeL).y, 0.02F, 0.02F);
  }
}

TEST(Size, AHeadsetThatIsCarriedOrPutDownDoesNotShrinkTheAvatar) {
  Wearer wearer = QuickWearer();
  Person().Stay(wearer, 5);
  wearer.frame.hands = {};
  wearer.Play(40, [&](float t) {
    wearer.frame.head = At({std::sin(t), 1, std::cos(t)}, AboutY(t) * AboutX(-0.3F));
  });
  HoldHead(wearer, 0.9F, 60);
  EXPECT_NEAR(wearer.pose.body_scale, 1, 0.001F);
}

TEST(Size, TheArmsOfSomeoneWhoStartsSeatedStillReachTheirControllers) {
  Wearer wearer = QuickWearer();
  Person{.crouch = 0.45F}.Stay(wearer, 2);
  Person{.hands = Person::kReaching, .crouch = 0.45F}.Stay(wearer, 3);
  EXPECT_NEAR(wearer.pose.body_scale, 1, 0.03F);
  EXPECT_LT(wearer.pose.hands[kRight].miss, 0.01F);
  Person{.crouch = 0.45F}.Stay(wearer, 20);
  EXPECT_NEAR(wearer.pose.body_scale, 1, 0.03F);
}

TEST(Size, AChildWhoReachesOutIsNotTakenForASeatedAdult) {
  Wearer wearer = QuickWearer();
  Person{.eye_height = 1.15F, .hands = Person::kReaching}.Stay(wearer, 5);
  EXPECT_NEAR(ShownEyeHeight(wearer), 1.15F, 0.001F);
}

TEST(Size, IsNotLearntFromAnInferredHead) {
  Wearer wearer = QuickWearer();
  Person().Stay(wearer, 1);
  wearer.frame.head = TrackedPose{.pose = {{0, 1.8F, 0}}, .inferred = true};
  wearer.Play(20);
  EXPECT_NEAR(wearer.pose.body_scale, 1, 0.001F);
}

TEST(Size, PassesToTheNextAvatarOfSomeoneWhoIsCrouching) {
  Wearer before = QuickWearer();
  const Person crouching{.eye_height = 1.75F, .crouch = 0.6F};
  Person{.eye_height = 1.75F}.Stay(before, 2);
  crouching.Stay(before, 1);

  Model larger = MakeMannequin({.mesh = false});
  for (Node& node : larger.nodes) node.translation *= 1.2F;
  Wearer after({}, RigOf(larger));
  after.solver.TakeWearerFrom(before.solver);
  crouching.Track(after.frame);
  after.Step();
  EXPECT_NEAR(ShownEyeHeight(after), 1.75F, 0.001F);
}

TEST(Size, WithTheSeatedSettingStandingUpForAMomentLeavesNoMark) {
  Wearer wearer =
      QuickWearer({.settings = {.seated = true}, .calibration = {.eye_height = kEyeHeight}});
  HoldHead(wearer, 1.2F, 3);
  HoldHead(wearer, kEyeHeight, 3);
  HoldHead(wearer, 1.2F, 5);
  EXPECT_NEAR(wearer.Eyes().y, kEyeHeight, 0.005F);
}

TEST(Size, IgnoresABoneAboveTheHead) {
  Model model = MakeMannequin();
  model.nodes.push_back({.name = "antenna",
                         .parent = static_cast<int>(Bone::kHead),
                         .translation = {0, 0.7F, 0},
                         .is_joint = true});
  Wearer wearer({}, RigOf(model));
  wearer.Step();
  EXPECT_NEAR(wearer.pose.body_scale, 1, 0.001F);
}

TEST(Size, TheSeatedSettingShowsAStandingAvatar) {
  Wearer wearer({.settings = {.seated = true}, .calibration = {.eye_height = kEyeHeight}});
  wearer.frame.hands[kRight].wrist = At({0.2F, 0.8F, -0.3F});
  HoldHead(wearer, 1.2F, 1);
  EXPECT_NEAR(wearer.Eyes().y, kEyeHeight, 0.001F);
  EXPECT_NEAR(wearer.Where(Bone::kHandR).y, 1.25F, 0.001F);
  EXPECT_GT(wearer.Where(Bone::kHips).y, 0.93F);
}

TEST(Size, TurningThePlaySpaceKeepsTheFloorFix) {
  Wearer wearer({.calibration = {.floor_height = 1}});
  wearer.frame.hands = {};
  HoldHead(wearer, 1 + kEyeHeight, 0.5F);
  const float toe = wearer.Where(Bone::kToeL).y;
  EXPECT_LT(toe, 0.05F);
  wearer.frame.game.origin = Transform{Vec3(0), AboutY(Degrees(30))};
  wearer.Play(0.5F);
  EXPECT_NEAR(wearer.Eyes().y, kEyeHeight, 0.001F);
  EXPECT_NEAR(wearer.Where(Bone::kToeL).y, toe, 0.001F);
}

}  // namespace
}  // namespace sinew::test
