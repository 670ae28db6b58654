#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>
#include <random>

#include "sinew/action.h"
#include "solver/frame/proposal.h"
#include "solver/math/segments.h"
#include "solver/rig/equipment/equipped_rig.h"
#include "solver/rig/measured_rig.h"
#include "solver/rig/shape/shape.h"
#include "tests/solver/support/figure.h"

namespace sinew::test {
namespace {

constexpr float kMargin = Avoidance().margin;

using AvoidanceOn = OnEachBuild;
INSTANTIATE_TEST_SUITE_P(Builds, AvoidanceOn, testing::ValuesIn(Builds()), NameOfBuild);

AvatarConfig WithoutAvoidance(AvatarConfig config = {}) {
  config.settings.avoidance.disabled = true;
  return config;
}

// The whole search, which hands get that are not tracked.
AvatarConfig Searching(AvatarConfig config = {}) {
  config.settings.avoidance.move_tracked_hands = true;
  return config;
}

Vec3 MiddleOf(const Capsule& capsule) { return Lerp(capsule.start, capsule.end, 0.5F); }

// A wrist that a shoulder and an elbow reach within a person's ranges, whatever is in the way.
TrackedPose ReachableGoal(const Dummy& dummy, Side side, std::mt19937& random) {
  const auto between = [&](float low, float high) {
    return Degrees(
        Lerp(low, high, static_cast<float>(random()) / static_cast<float>(std::mt19937::max())));
  };
  const float out = Outward(side);
  const float plane = between(-45, 130);  // From sideways toward the front, and across.
  const float behind_limit = plane < 0 ? 70 : 170;
  const float raised = between(0, behind_limit);
  const Quat upper = AboutY(out * plane) * AboutZ(out * (raised - kPi / 2));
  const Quat twist = AboutX(between(-70, 80));
  const Quat untwisted = Swing(Vec3(out, 0, 0), upper * Vec3(out, 0, 0)) * twist;
  const Quat forearm = untwisted * AboutY(out * between(10, 140));
  const Quat hand = forearm * AboutX(between(-20, 150)) * AboutZ(between(-40, 40));
  const auto bone = [&](Bone from, Bone to) {
    return dummy.Joint(OnSide(to, side)) - dummy.Joint(OnSide(from, side));
  };
  return At(dummy.Joint(OnSide(Bone::kUpperArmL, side)) +
                untwisted * bone(Bone::kUpperArmL, Bone::kForearmL) +
                forearm * bone(Bone::kForearmL, Bone::kHandL),
            hand * AboutY(-out * kPi / 2));
}

// Solves a goal with no history, which is the hardest way to meet it.
void SolveAfresh(Wearer& wearer, Side side, const TrackedPose& goal) {
  TrackingFrame frame = wearer.frame;
  frame.hands[side].wrist = goal;
  wearer.solver.StartEpoch();
  ASSERT_EQ(wearer.solver.Solve(frame, wearer.pose), FrameFault::kNone);
}

// Below the shoulders: hair, horns and collars are no part of any capsule.
bool AreBonesInMesh(const Wearer& wearer, Side side, const MeshJudge& mesh) {
  const float shoulders = wearer.solver.rig()->t_pose()[Bone::kUpperArmL].y;
  const auto parts = wearer.solver.PosedCapsules(wearer.pose);
  for (const BodyPart part : {BodyPart::kForearmL, BodyPart::kHandL}) {
    const Capsule& bone = parts[static_cast<int>(OnSide(part, side))].capsule;
    for (const float share : {0.0F, 0.5F, 1.0F}) {
      const Vec3 point = Lerp(bone.start, bone.end, share);
      if (point.y < shoulders && mesh.Depth(point) > 0) return true;
    }
  }
  return false;
}

// The promise: on any avatar the bones of forearm and hand end outside the mesh of trunk and legs.
// Their skin stays out of the whole body, to within 1 cm, unless it is a sleeve over 16 cm thick.
TEST_P(AvoidanceOn, ReachableGoalsAreClearOfCapsulesAndMesh) {
#ifdef __SANITIZE_ADDRESS__
  constexpr int kGoals = 1000;  // Enough to reach the code; the release build measures the rates.
#else
  constexpr int kGoals = 10000;
#endif
  Wearer wearer = dummy().Wear(Searching(ConfigWithPrior(false)));
  Wearer plain = dummy().Wear(WithoutAvoidance(ConfigWithPrior(false)));
  WearTrackers(dummy(), wearer.frame);
  WearTrackers(dummy(), plain.frame);
  wearer.Step();
  const MeshJudge mesh(dummy(), wearer.pose);
  std::mt19937 random(1);
  int blocked = 0;
  int in_capsules = 0;
  int bones_in_mesh = 0;
  int in_mesh = 0;
  for (int i = 0; i < kGoals; ++i) {
    const Side side = kSides[i % 2];
    const TrackedPose goal = ReachableGoal(dummy(), side, random);
    SolveAfresh(wearer, side, goal);
    if (i < kGoals / 10) {
      SolveAfresh(plain, side, goal);
      blocked += static_cast<int>(ArmDepth(plain.solver, plain.pose, side) > 0);
    }
    in_capsules += static_cast<int>(ArmDepth(wearer.solver, wearer.pose, side) > 0);
    bones_in_mesh += static_cast<int>(AreBonesInMesh(wearer, side, mesh));
    in_mesh += static_cast<int>(mesh.ArmDepth(wearer.pose, side) > 0.01F);
  }
  std::cout << "Of " << kGoals << " goals: in the capsules " << in_capsules
            << ", bones in the mesh " << bones_in_mesh << ", skin 1 cm into it " << in_mesh << '\n';
  EXPECT_GT(blocked, kGoals / 200) << "at least 5% must need avoidance";
  EXPECT_LE(in_capsules, kGoals / 100);
  EXPECT_LE(bones_in_mesh, kGoals / 100);
  const bool has_thick_sleeves = 2 * dummy().Part(BodyPart::kForearmR).radius > 0.16F;
  EXPECT_TRUE(has_thick_sleeves || in_mesh <= kGoals / 100) << in_mesh;
}

TEST_P(AvoidanceOn, GoalsWherePlainIkIsDeepAreClear) {
  // A stick figure has no place that is 10 cm deep.
  const float deep = std::min(0.1F, dummy().Part(BodyPart::kChest).radius);
  Wearer wearer = dummy().Wear(Searching());
  Wearer plain = dummy().Wear(WithoutAvoidance());
  std::mt19937 random(2);
  for (const Side side : kSides) {
    int found = 0;
    int cleared = 0;
    for (int tries = 0; found < 8 && tries < 5000; ++tries) {
      const TrackedPose goal = ReachableGoal(dummy(), side, random);
      SolveAfresh(plain, side, goal);
      if (ArmDepth(plain.solver, plain.pose, side) < deep) continue;
      ++found;
      SolveAfresh(wearer, side, goal);
      const bool is_clear = ArmDepth(wearer.solver, wearer.pose, side) < 0;
      cleared += static_cast<int>(is_clear);
      // A random goal may need more than the 10 cm, or the sleeve's room, that the search goes.
      const float slack = std::max(0.1F, 2.5F * dummy().Part(BodyPart::kForearmR).radius);
      EXPECT_TRUE(is_clear || wearer.pose.hands[side].miss >= slack) << "goal " << tries;
    }
    EXPECT_GE(cleared, 6);
  }
}

TEST_P(AvoidanceOn, NoArmIsInsideTheBodyInAnyAction) {
  const Wearer wearer = dummy().Wear();
  Pose pose;
  for (const Action& action : Actions()) {
    for (int step = 0; step < 12; ++step) {
      const double seconds = action.period_seconds * static_cast<float>(step) / 12;
      wearer.solver.Show(PoseFromAction(*dummy().rig, action, seconds), {}, 1, pose);
      for (const Side side : kSides) {
        EXPECT_LT(ArmDepth(wearer.solver, pose, side), 0) << action.name << " at " << seconds;
      }
    }
  }
}

TEST_P(AvoidanceOn, ATargetInsideTheChestEndsOnItsSurface) {
  Wearer wearer = dummy().Wear(Searching());
  const Vec3 start = wearer.frame.hands[kRight].wrist->pose.position;
  const Vec3 before = MiddleOf(dummy().Part(BodyPart::kChest)) + Vec3(0.05F, 0, -0.3F);
  const Vec3 inside = before + Vec3(0, 0, 0.29F);
  wearer.Play(2, [&](float t) {
    wearer.frame.hands[kRight].wrist = At(
        Lerp(Lerp(start, before, Ramp(t, 0, 0.7F)), inside, Ramp(t, 0.7F, 1.5F)), AboutY(kPi / 2));
  });
  EXPECT_LT(ArmDepth(wearer.solver, wearer.pose, kRight), 0.002F - kMargin);
  const HandReport& report = wearer.pose.hands[kRight];
  const Capsule hand = wearer.solver.PosedCapsules(wearer.pose).back().capsule;
  const MeasuredRig& rig = dummy().rig->measured();
  const Capsule tips = Placed({wearer.Where(Bone::kHandR), wearer.Turn(Bone::kHandR)},
                              EquippedRig(rig.humanoid, rig.shape, {}).fingertips[kRight]);
  const Capsule forearm =
      wearer.solver.PosedCapsules(wearer.pose)[static_cast<int>(BodyPart::kForearmR)].capsule;
  const Capsule wrist{forearm.end, forearm.end, forearm.radius};
  EXPECT_NEAR(DepthInBody(wearer.solver, wearer.pose, {wrist, hand, tips}), -kMargin, 0.005F);
  EXPECT_NEAR(report.miss, Length(wearer.Where(Bone::kHandR) - inside), 1e-3F);
  EXPECT_EQ(report.penetration, 0);
}

TEST_P(AvoidanceOn, AStickSwungAcrossTheTrunkNeverEnters) {
  const Item stick{.name = "stick",
                   .grips = {{"main", {}, 0.015F, 0.1F}},
                   .capsules = {{{0, -0.05F, 0}, {0, 0.7F, 0}, 0.015F}}};
  for (const bool avoids : {true, false}) {
    AvatarConfig config = Searching(Carrying({{"right_hand", stick}}));
    config.settings.avoidance.disabled = !avoids;
    Wearer wearer = dummy().Wear(config);
    const Capsule belly = dummy().Part(BodyPart::kBelly);
    const Vec3 wrist = MiddleOf(belly) + Vec3(0.25F, 0.05F, -belly.radius - 0.08F);
    wearer.frame.hands[kLeft].wrist =
        At(dummy().Joint(Bone::kHandL) + Vec3(0.1F, 0, 0), AboutY(kPi / 2));
    float deepest = -1;
    wearer.Play(
        3,
        [&](float t) {
          wearer.frame.hands[kRight].wrist =
              At(wrist, AboutY(Degrees(5 - 65 * std::cos(2 * kPi * t))));
        },
        [&] {
          deepest =
              std::max(deepest, DepthInBody(wearer.solver, wearer.pose, ItemCapsules(wearer)));
        });
    EXPECT_TRUE(avoids ? deepest < 0 : deepest > 0.03F) << deepest;
  }
}

TEST_P(AvoidanceOn, AHandSlidAcrossTheChestAndBehindTheBackStaysOutAndNeverPops) {
  Wearer wearer = dummy().Wear(Searching());
  const Capsule chest = dummy().Part(BodyPart::kChest);
  const Vec3 shoulder = dummy().Joint(Bone::kUpperArmR);
  const float front = chest.start.z - chest.radius;
  const float waist = dummy().Part(BodyPart::kBelly).start.y;
  const float flank = chest.end.x + chest.radius + 0.04F;
  const std::vector<Transform> path = {
      wearer.frame.hands[kRight].wrist->pose,
      {{0.1F, chest.start.y, front}, AboutY(Degrees(90)) * AboutZ(Degrees(-90))},
      {{-0.6F * shoulder.x, shoulder.y - 0.04F, front + 0.02F},
       AboutY(Degrees(90)) * AboutZ(Degrees(-90))},
      {{0.08F, waist, front}, AboutY(Degrees(90)) * AboutZ(Degrees(-90))},
      {{flank, waist - 0.1F, front + 0.02F}, AboutX(Degrees(-70))},
      {{flank, waist - 0.1F, front + 2 * chest.radius}, AboutX(Degrees(-90))},
      {{0.03F, waist, front + 2 * chest.radius}, AboutZ(Degrees(-80)) * AboutX(Degrees(-90))}};
  wearer.Play(0.5F);
  wearer.TakeWorstPop();
  for (std::size_t leg = 1; leg < path.size(); ++leg) {
    float deepest = -1;
    wearer.Play(
        1,
        [&](float t) {
          wearer.frame.hands[kRight].wrist->pose = Blend(path[leg - 1], path[leg], Ramp(t, 0, 1));
        },
        [&] { deepest = std::max(deepest, ArmDepth(wearer.solver, wearer.pose, kRight)); });
    EXPECT_LT(deepest, 0.01F) << "on the way to point " << leg;
    EXPECT_LT(wearer.TakeWorstPop(), 0.02F) << "on the way to point " << leg;
  }
}

TEST(Avoidance, AHandDraggedRightThroughTheBodyComesOutWithoutAJump) {
  const Dummy dummy("mannequin");
  Wearer wearer = dummy.Wear(Searching());
  Vec3 last(0);
  float longest_step = 0;
  wearer.Play(
      3,
      [&](float t) {
        wearer.frame.hands[kRight].wrist =
            At({0.03F, 1.1F, Lerp(-0.35F, 0.3F, Ramp(t, 0, 2))}, AboutY(kPi / 2));
      },
      [&] {
        if (last != Vec3(0))
          longest_step = std::max(longest_step, Length(wearer.Where(Bone::kHandR) - last));
        last = wearer.Where(Bone::kHandR);
      });
  EXPECT_LT(longest_step, 0.03F);
  EXPECT_LT(wearer.pose.hands[kRight].miss, 0.002F);
}

TEST(Avoidance, TheElbowSwivelsBeforeTheHandMovesAndDoesNotFlicker) {
  const Dummy dummy("mannequin");
  Wearer wearer = dummy.Wear(ConfigWithPrior(false));
  Wearer plain = dummy.Wear(WithoutAvoidance(ConfigWithPrior(false)));
  const TrackedPose goal = At({-0.18F, 1.25F, -0.2F}, AboutY(1.3F));
  plain.frame.hands[kRight].wrist = wearer.frame.hands[kRight].wrist = goal;
  plain.Play(1);
  wearer.Play(1);
  ASSERT_GT(ArmDepth(plain.solver, plain.pose, kRight), 0.01F);
  EXPECT_LT(ArmDepth(wearer.solver, wearer.pose, kRight), 0);
  EXPECT_LT(wearer.pose.hands[kRight].miss, 0.001F);

  std::mt19937 random(3);
  std::uniform_real_distribution<float> noise(-0.001F, 0.001F);
  const Vec3 elbow = wearer.Where(Bone::kForearmR);
  wearer.Play(
      2,
      [&](float) {
        wearer.frame.hands[kRight].wrist->pose.position =
            goal.pose.position + Vec3{noise(random), noise(random), noise(random)};
      },
      [&] { EXPECT_LT(Length(wearer.Where(Bone::kForearmR) - elbow), 0.01F); });
}

TEST(Avoidance, OneArmKeepsClearOfTheOther) {
  Wearer wearer = Dummy("mannequin").Wear(Searching());
  wearer.frame.hands[kRight].wrist = At({-0.06F, 1.25F, -0.3F}, AboutY(1));
  wearer.frame.hands[kLeft].wrist = At({0.06F, 1.24F, -0.3F}, AboutY(-1));
  wearer.Play(0.5F);
  const auto parts = wearer.solver.PosedCapsules(wearer.pose);
  for (const BodyPart left : {BodyPart::kForearmL, BodyPart::kHandL}) {
    for (const BodyPart right : {BodyPart::kForearmR, BodyPart::kHandR}) {
      EXPECT_GT(Gap(parts[static_cast<int>(left)].capsule, parts[static_cast<int>(right)].capsule),
                0);
    }
  }
}

TEST(Avoidance, TheHandMovesNoFurtherThanAllowedAndTheRestIsReported) {
  AvatarConfig config = Searching(Carrying({{"right_hand", Shipped("sword")}}));
  config.settings.avoidance.max_hand_shift = 0;
  Wearer wearer = Dummy("mannequin").Wear(config);
  wearer.frame.hands[kRight].wrist = At({0.3F, 1.2F, -0.22F}, AboutY(Degrees(60)));
  wearer.Play(0.5F);
  const float depth = DepthInBody(wearer.solver, wearer.pose, ItemCapsules(wearer));
  EXPECT_GT(depth, 0.02F);
  EXPECT_NEAR(wearer.pose.hands[kRight].penetration, depth, 0.002F);
  EXPECT_LT(wearer.pose.hands[kRight].miss, 0.001F);
}

TEST(Avoidance, AShoulderedRifleIsNeverPushedOffAim) {
  const Dummy dummy("mannequin");
  const AvatarConfig config = Carrying({{"right_hand", Shipped("rifle"), "", SecondHand{"fore"}}});
  Wearer wearer = dummy.Wear(config);
  const Transform aimed{{0.1F, 1.33F, -0.26F}};
  wearer.frame.game.item_goals[kRight] = aimed;
  wearer.Play(1);
  ASSERT_GT(DepthInBody(wearer.solver, wearer.pose, ItemCapsules(wearer)), 0.01F);
  EXPECT_LT(Length(wearer.pose.items[0].position - aimed.position), 1e-3F);
  EXPECT_LT(AngleBetween(wearer.pose.items[0].orientation, aimed.orientation), 1e-3F);
}

TEST(Avoidance, ATrackedHeadLeansOnlyIfAllowedAndEasesBack) {
  const Dummy dummy("mannequin");
  for (const bool allowed : {false, true}) {
    AvatarConfig config = Searching(ConfigWithPrior(false));
    config.settings.avoidance.lean_tracked_head = allowed;
    Wearer wearer = dummy.Wear(config);
    const Transform low = wearer.frame.hands[kRight].wrist->pose;
    const Transform high{{-0.12F, 1.95F, 0}, AboutX(kPi / 2)};
    const auto lean = [&] { return -AxisY(wearer.Turn(Bone::kHead)).x; };
    wearer.Play(2, [&](float t) {
      wearer.frame.hands[kRight].wrist->pose = Blend(low, high, Ramp(t, 0, 1));
    });
    EXPECT_LT(ArmDepth(wearer.solver, wearer.pose, kRight), 0);
    EXPECT_GE(lean(), allowed ? Degrees(3) : -1e-4F);
    EXPECT_LE(lean(), allowed ? Degrees(15) : 1e-4F);
    wearer.Play(3, [&](float t) {
      wearer.frame.hands[kRight].wrist->pose = Blend(high, low, Ramp(t, 0, 1));
    });
    EXPECT_NEAR(lean(), 0, 1e-3F);
  }
}

TEST(Avoidance, AnEstimatedLegGivesWayToAHandAndATrackedOneDoesNot) {
  const Dummy dummy("mannequin");
  for (const bool tracked : {false, true}) {
    Wearer plain = dummy.Wear(WithoutAvoidance(ConfigWithPrior(false)));
    plain.frame.head = At({0, 1.1F, 0});
    plain.frame.hands[kRight].wrist = At({0.3F, 0.6F, -0.1F});
    plain.frame.hands[kLeft].wrist = At({-0.4F, 0.9F, -0.1F});
    plain.Play(1);
    const Vec3 knee = plain.Where(Bone::kLowerLegR);
    Wearer wearer = dummy.Wear(Searching(ConfigWithPrior(false)));
    wearer.frame = plain.frame;
    if (tracked) wearer.frame.tracker(Tracker::kRightKnee) = At(knee);
    wearer.Play(2, [&](float t) {
      wearer.frame.hands[kRight].wrist =
          At(knee + Vec3(Lerp(0.2F, 0.05F, Ramp(t, 0, 1)), 0.13F, 0.05F), AboutX(-kPi / 2));
    });
    EXPECT_LT(ArmDepth(wearer.solver, wearer.pose, kRight), 0);
    const float miss = wearer.pose.hands[kRight].miss;
    EXPECT_TRUE(tracked ? miss > 0.02F : miss < 0.002F) << miss;
  }
}

TEST_P(AvoidanceOn, APinnedHandStaysAndThePelvisBacksAway) {
  Wearer wearer = dummy().Wear(ConfigWithPrior(false));
  wearer.Play(0.5F);
  const Vec3 hips = wearer.Where(Bone::kHips);
  const Vec3 eyes = wearer.Where(Bone::kHead);
  const Capsule belly = wearer.solver.PosedCapsules(wearer.pose)[1].capsule;
  const float touching = belly.radius + dummy().Part(BodyPart::kForearmR).radius;
  const Transform hold{MiddleOf(belly) + Vec3(0.08F, 0, 0.05F - touching), AboutY(kPi / 2)};
  wearer.frame.game.hand_pins[kRight] = hold;
  wearer.Play(1.5F);
  EXPECT_LT(Length(wearer.Where(Bone::kHandR) - hold.position), 1e-3F);
  const Vec3 wrist = wearer.Where(Bone::kHandR);
  EXPECT_GT(Length(Level(wearer.Where(Bone::kHips) - wrist)) - Length(Level(hips - wrist)), 0.02F);
  EXPECT_LT(Length(wearer.Where(Bone::kHead) - eyes), 1e-3F);
  const Capsule hand = wearer.solver.PosedCapsules(wearer.pose).back().capsule;
  EXPECT_LT(DepthInBody(wearer.solver, wearer.pose, {hand}), 0);
  EXPECT_NEAR(wearer.pose.hands[kRight].penetration,
              std::max(ArmDepth(wearer.solver, wearer.pose, kRight), 0.0F), 1e-3F);
  wearer.TakeWorstPop();
  wearer.Play(0.5F);
  EXPECT_LT(wearer.TakeWorstPop(), 0.003F);
}

}  // namespace
}  // namespace sinew::test
