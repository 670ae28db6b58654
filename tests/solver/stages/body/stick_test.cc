#include <gtest/gtest.h>

#include "tests/solver/stages/body/builds.h"

namespace sinew::test {
namespace {

// What a stretch of stick movement looked like.
struct Walked {
  float steps_per_second = 0;
  float flight = 0;  // The share of frames with both toes over 1 cm up.
  float slide = 0;   // The mean speed of toes on the floor.
  float knee = 0;
  float pelvis_turn = 0;
  float pelvis_swing = 0;
  float splay = 0;
  float shins = 1;
  float farthest_toe = 0;
};

class Player {
 public:
  explicit Player(std::shared_ptr<const Rig> rig = MannequinRig()) : wearer({}, std::move(rig)) {
    wearer.Play(0.5F);
    toe_height_ = wearer.Where(Bone::kToeL).y;
  }

  // Measures the last three seconds of four.
  Walked Hold(const Vec3& velocity, float turn_rate = 0) {
    Push(1, velocity, turn_rate);
    return Push(3, velocity, turn_rate);
  }

  Walked Push(float seconds, const Vec3& velocity, float turn_rate = 0) {
    walked_ = {};
    lifts_.clear();
    yaws_.clear();
    wearer.frame.game.velocity = velocity;
    wearer.Play(
        seconds,
        [&](float /*t*/) {
          origin.position += velocity / wearer.rate_hz;
          origin.orientation = AboutY(turn_rate / wearer.rate_hz) * origin.orientation;
          wearer.frame.game.origin = origin;
        },
        [&] { Look(); });
    const auto frames = static_cast<float>(yaws_.size());
    const auto [least, most] = std::ranges::minmax(yaws_);
    walked_.pelvis_turn = (least + most) / 2;
    walked_.pelvis_swing = most - least;
    walked_.flight /= frames;
    walked_.slide /= frames;
    if (lifts_.size() > 1) {
      walked_.steps_per_second =
          static_cast<float>(lifts_.size() - 1) * wearer.rate_hz / (lifts_.back() - lifts_.front());
    }
    return walked_;
  }

  Wearer wearer;
  Transform origin;

 private:
  void Look() {
    bool flying = true;
    for (const Side side : kSides) {
      const Vec3 toe = wearer.Where(OnSide(Bone::kToeL, side));
      const Vec3 before = std::exchange(toes_[side], toe);
      const float height = toe.y - toe_height_;
      if (height < 0.002F && before.y - toe_height_ < 0.002F) {
        walked_.slide += Length(toe - before) * wearer.rate_hz;
        down_[side] = true;
      } else if (height > 0.015F && std::exchange(down_[side], false)) {
        lifts_.push_back(static_cast<float>(yaws_.size()));
      }
      flying = flying && height > 0.01F;
      walked_.farthest_toe = std::max(walked_.farthest_toe, Length(Level(toe - wearer.Eyes())));
    }
    const Vec3 right = AxisX(wearer.Turn(Bone::kHips));
    yaws_.push_back(YawBetween({1, 0, 0}, Level(right)));
    walked_.flight += flying ? 1 : 0;
    walked_.knee = std::max(walked_.knee, KneeBend(wearer));
    walked_.shins = std::min(walked_.shins, ShinGap(wearer));
    walked_.splay = std::max(
        walked_.splay,
        std::abs(glm::dot(wearer.Where(Bone::kFootR) - wearer.Where(Bone::kFootL), right)));
  }

  float toe_height_ = 0;
  std::array<Vec3, 2> toes_{kUp, kUp};
  std::array<bool, 2> down_{};
  std::vector<float> lifts_;
  std::vector<float> yaws_;
  Walked walked_;
};

TEST(Stick, AWalkHasAPersonsCadenceKneesAndPelvisAndKeepsAFootDown) {
  const Walked walk = Player().Hold({0, 0, -1.4F});
  EXPECT_NEAR(walk.steps_per_second, 1.9F, 0.2F);
  EXPECT_GT(walk.knee, Degrees(55));
  EXPECT_GT(walk.pelvis_swing, Degrees(4));
  EXPECT_LT(walk.flight, 0.05F);
  EXPECT_LT(walk.slide, 0.03F);
}

TEST(Stick, ARunHasAPersonsCadenceAndLeavesTheGround) {
  EXPECT_NEAR(Player().Hold({0, 0, -3}).steps_per_second, 2.7F, 0.2F);
  const Walked run = Player().Hold({0, 0, -5});
  EXPECT_NEAR(run.steps_per_second, 3.05F, 0.25F);
  EXPECT_GT(run.knee, Degrees(85));
  EXPECT_GT(run.flight, 0.2F);
  EXPECT_LT(run.slide, 0.15F);
}

TEST(Stick, ShortLegsTakeQuickerSteps) {
  const Walked chibi = Player(ChibiRig()).Hold({0, 0, -1.4F});
  EXPECT_GT(chibi.steps_per_second, 1.15F * Player().Hold({0, 0, -1.4F}).steps_per_second);
  EXPECT_LT(chibi.slide, 0.05F);
}

TEST(Stick, AStrafeTurnsThePelvisAndKeepsTheShinsApart) {
  for (const float speed : {-3.0F, 1.4F, 3.0F}) {
    const Walked strafe = Player().Hold({speed, 0, 0});
    EXPECT_GT(strafe.pelvis_turn * -std::copysign(1.0F, speed), Degrees(45)) << speed;
    EXPECT_LT(strafe.splay, 0.65F) << speed;
    EXPECT_GT(strafe.shins, 0.08F) << speed;
  }
}

TEST(Stick, BackingAwayKeepsThePelvisFacingForward) {
  const Walked back = Player().Hold({0, 0, 1.4F});
  EXPECT_NEAR(back.pelvis_turn, 0, Degrees(10));
  EXPECT_NEAR(back.steps_per_second, 2, 0.3F);
  EXPECT_LT(back.slide, 0.03F);
}

TEST(Stick, ASmoothTurnTakesStepsWhereverTheWearerStands) {
  for (const float aside : {0.0F, 0.6F}) {
    Player player;
    PlaceWearer({{aside, 0, 0}}, player.wearer.frame);
    const Walked turn = player.Hold(Vec3(0), Degrees(120));
    EXPECT_GT(turn.steps_per_second, 1.5F) << aside;
    EXPECT_LT(turn.slide, 0.03F) << aside;
    EXPECT_GT(turn.shins, 0.08F) << aside;
  }
}

TEST(Stick, AVehicleOnABendCarriesTheFeet) {
  Wearer wearer;
  wearer.Play(
      2,
      [&](float t) {
        wearer.frame.game.origin = Transform{AboutY(0.5F * t) * Vec3(20, 0, 0), AboutY(0.5F * t)};
      },
      [&] { EXPECT_LT(KneeBend(wearer), Degrees(25)); });
}

TEST(Stick, TheFeetComeTogetherAndRestAfterAStop) {
  for (const float speed : {0.3F, 1.4F, 5.0F}) {
    Player player;
    player.Push(1.7F, {0, 0, -speed});
    player.Push(2.5F, Vec3(0));
    const Walked rest = player.Push(1, Vec3(0));
    EXPECT_LT(rest.knee, Degrees(25)) << speed;
    EXPECT_LT(rest.slide, 0.001F) << speed;
    EXPECT_LT(rest.farthest_toe, 0.3F) << speed;
  }
}

TEST(Stick, TheFeetKeepUpAtAnySpeedAndThroughReversals) {
  Player player;
  for (const float speed : {0.1F, -8.0F, 3.0F, -900.0F}) {
    for (const Vec3& way : {Vec3(1, 0, 0), Vec3(0, 0, 1)}) {
      player.Push(0.6F, way * speed);
      const Walked walked = player.Push(2, way * speed);
      EXPECT_NEAR(walked.steps_per_second, 3.6F, 2.4F) << speed;
      EXPECT_LT(walked.flight, 0.7F) << speed;
    }
  }
}

TEST(Stick, ACrouchWalksWithItsKneesOffTheFloor) {
  Player player;
  player.wearer.Play(1, [&](float t) { PlaceWearer({{0, -0.4F * t, 0}}, player.wearer.frame); });
  const Walked creep = player.Hold({0, 0, -1.2F});
  EXPECT_GT(creep.steps_per_second, 1.7F);
  EXPECT_LT(creep.slide, 0.05F);
  for (int i = 0; i < 10; ++i) {
    player.Push(0.1F, {0, 0, -1.2F});
    EXPECT_GT(player.wearer.Where(Bone::kLowerLegL).y, 0.07F);
  }
}

TEST(Stick, RealStepsAddToIt) {
  Player player;
  const float by_stick = player.Hold({0, 0, -1}).steps_per_second;
  float deepest_knee = 0;
  player.wearer.Play(
      2,
      [&](float t) {
        PlaceWearer({{0, 0, -2 * t * Ramp(t, -1, 1)}}, player.wearer.frame);
        player.wearer.frame.game.origin = Transform{player.origin.position + Vec3(0, 0, -t)};
      },
      [&] { deepest_knee = std::max(deepest_knee, KneeBend(player.wearer)); });
  EXPECT_LT(by_stick, 2);
  EXPECT_GT(deepest_knee, Degrees(85)) << "together they are a run";
}

}  // namespace
}  // namespace sinew::test
