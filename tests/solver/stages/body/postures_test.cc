#include <gtest/gtest.h>

#include "tests/solver/stages/body/builds.h"

namespace sinew::test {
namespace {

class Postures : public testing::TestWithParam<bool> {
 protected:
  // Sits `raised` over the floor, and then lies back with the hands on the belly.
  void LieBack(float raised) {
    const Vec3 sitting{0, 0.78F + raised, 0.3F};
    const Vec3 lying{0, 0.22F + raised, 1};
    const auto hold = [&](float z) {
      wearer_.frame.hands[kLeft].wrist = At({-0.15F, 0.3F + raised, z});
      wearer_.frame.hands[kRight].wrist = At({0.15F, 0.3F + raised, z});
    };
    wearer_.Step();
    wearer_.Play(2, [&](float t) {
      wearer_.frame.head = At(Lerp(Vec3(0, kEyeHeight, 0), sitting, Ramp(t, 0, 1.5F)));
      hold(0.1F);
    });
    PerBone<Vec3> before{};
    wearer_.Play(
        3,
        [&](float t) {
          for (const Bone bone : kBones) before[bone] = wearer_.Where(std::min(bone, Bone::kToeR));
          const float share = std::min(t / 2, 1.0F);
          wearer_.frame.head = At(Lerp(sitting, lying, share), AboutX(Degrees(80) * share));
          hold(Lerp(0.1F, 0.5F, share));
        },
        [&] {
          for (const Bone bone : kBones) {
            const Vec3 now = wearer_.Where(std::min(bone, Bone::kToeR));
            ASSERT_LT(Length(now - before[bone]), 0.08F) << BoneName(bone);
          }
          ASSERT_LT(wearer_.Where(Bone::kHips).y, wearer_.Where(Bone::kHead).y + 0.1F);
        });
  }
  // The sine of its angle from level.
  float TrunkSlope() const {
    return UnitOr(wearer_.Where(Bone::kNeck) - wearer_.Where(Bone::kHips), kUp).y;
  }

  Wearer wearer_{ConfigWithPrior(GetParam())};
};
INSTANTIATE_TEST_SUITE_P(Prior, Postures, testing::Bool());

TEST_P(Postures, LyingBackOnTheFloorIsContinuous) {
  LieBack(0);
  EXPECT_NEAR(TrunkSlope(), 0, 0.3F);
  EXPECT_LT(wearer_.Where(Bone::kFootL).z, wearer_.Where(Bone::kHips).z - 0.3F);
}

TEST_P(Postures, OnABedTrunkAndLegsLieLevel) {
  LieBack(0.55F);
  EXPECT_NEAR(TrunkSlope(), 0, 0.5F);
  for (const Bone foot : {Bone::kFootL, Bone::kFootR}) EXPECT_GT(wearer_.Where(foot).y, 0.4F);
}

TEST_P(Postures, SomeoneOnAChairWhoLooksUpDoesNotLieDown) {
  wearer_.Play(3, [&](float t) {
    PlaceWearer({Vec3(0, -0.45F, 0.35F) * Ramp(t, 0.1F, 1.5F)}, wearer_.frame);
    wearer_.frame.head.value().pose.orientation = AboutX(Degrees(60) * Ramp(t, 1.5F, 2.5F));
  });
  EXPECT_GT(TrunkSlope(), 0.7F);
  EXPECT_LT(wearer_.Where(Bone::kToeL).y, 0.05F);
}

TEST_P(Postures, ASquatKeepsItsWeightOverTheFeet) {
  wearer_.Play(4, [&](float t) { PlaceWearer({{0, -0.6F * Ramp(t, 0.5F, 2), 0}}, wearer_.frame); });
  const auto middle = [&](Bone from, Bone to) {
    return (wearer_.Where(from).z + wearer_.Where(to).z) / 2;
  };
  // Dempster's shares of a body's mass: trunk and arms, head, thighs, shins and feet.
  const float weight = 0.6F * middle(Bone::kHips, Bone::kNeck) +
                       0.08F * wearer_.Where(Bone::kHead).z +
                       0.2F * middle(Bone::kUpperLegL, Bone::kLowerLegL) +
                       0.12F * middle(Bone::kLowerLegL, Bone::kToeL);
  EXPECT_LT(weight, middle(Bone::kFootL, Bone::kFootR) + 0.05F);
  EXPECT_GT(weight, middle(Bone::kToeL, Bone::kToeR) - 0.03F);
}

TEST_P(Postures, ShinsStayApartThroughFastTurnsOnTheSpot) {
  for (const float turns : {3.0F, -3.0F}) {
    wearer_.Play(0.5F);
    float nearest = 1;
    wearer_.Play(
        4,
        [&](float t) {
          PlaceWearer({Vec3(0), AboutY(2 * kPi * turns * t / 4)}, wearer_.frame);
        },
        [&] { nearest = std::min(nearest, ShinGap(wearer_)); });
    EXPECT_GT(nearest, 0.08F) << turns;
  }
}

TEST_P(Postures, KneesDoNotSnapInAJump) {
  wearer_.rate_hz = 60;
  wearer_.Play(1);
  Vec3 knee = wearer_.Where(Bone::kLowerLegL);
  Vec3 move{0};
  // It passes standing height at 2.4 metres a second, both ways.
  wearer_.Play(
      4,
      [&](float t) {
        PlaceWearer({kUp * (0.3F * std::sin(8 * t) * Ramp(t, 0, 1))}, wearer_.frame);
      },
      [&] {
        const Vec3 now = wearer_.Where(Bone::kLowerLegL);
        const Vec3 before = std::exchange(move, now - std::exchange(knee, now));
        ASSERT_LT(Length(move - before), 0.04F);
      });
}

}  // namespace
}  // namespace sinew::test
