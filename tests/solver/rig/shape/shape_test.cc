#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "sinew/import.h"
#include "solver/math/segments.h"
#include "solver/rig/shape/capsule_batch.h"
#include "tests/solver/support/figure.h"
#include "tests/support/paths.h"
#include "tests/support/status.h"
#include "tools/mannequin/mannequin.h"

namespace sinew::test {
namespace {

// The plain statement of VectorOverlaps.
void ScalarOverlaps(const CapsuleBatch& batch, std::span<const Probe> probes, Overlap* overlaps) {
  for (const Probe& probe : probes) {
    Overlap deepest;
    for (int lane = 0; lane < kBodyPartCount; ++lane) {
      const auto part = static_cast<BodyPart>(lane);
      if ((probe.against & SetOf(part)) == 0) continue;
      const float depth = -Gap(probe.capsule, batch.Get(part));
      if (depth > deepest.depth) deepest = {depth, part};
    }
    *overlaps++ = deepest;
  }
}

using ShapeOf = OnEachBuild;
INSTANTIATE_TEST_SUITE_P(Builds, ShapeOf, testing::ValuesIn(Builds()), NameOfBuild);

TEST(CapsuleBatch, VectorCodeMatchesTheScalarReference) {
  std::mt19937 random(4);
  std::uniform_real_distribution<float> any(-0.4F, 0.4F);
  const auto point = [&] { return Vec3{any(random), any(random), any(random)}; };
  // A third are spheres, and a third are parallel to each other.
  const auto capsule = [&] {
    const Vec3 start = point();
    const std::array<Vec3, 3> axes = {Vec3(0), Vec3(0.3F, 0, 0), point()};
    return Capsule{start, start + axes[random() % 3], std::abs(any(random)) / 2};
  };
  int touching = 0;
  for (int round = 0; round < 2000; ++round) {
    CapsuleBatch batch;
    for (int part = 0; part < kBodyPartCount; ++part)
      batch.Set(static_cast<BodyPart>(part), capsule());
    const std::array<Probe, 1> probe = {{{capsule(), static_cast<PartSet>(random() & 0xFFFF)}}};
    Overlap scalar;
    Overlap vector;
    ScalarOverlaps(batch, probe, &scalar);
    VectorOverlaps()(batch, probe, &vector);
    ASSERT_NEAR(vector.depth, scalar.depth, 1e-5F);
    if (scalar.depth < 1e-4F) continue;
    ++touching;
    ASSERT_EQ(vector.part, scalar.part);
  }
  EXPECT_GT(touching, 500);
}

TEST(Capsules, GapIsTheLeastOverBothAxes) {
  EXPECT_NEAR(Gap({{-1, 0, 0}, {1, 0, 0}, 0.1F}, {{0, 1, -1}, {0, 1, 1}, 0.2F}), 0.7F, 1e-6F);
  EXPECT_NEAR(Gap({{0, 0, 0}, {1, 0, 0}}, {{4, 4, 0}, {9, 4, 0}}), 5, 1e-6F);
  EXPECT_NEAR(Gap({{0, 0, 0}, {0, 0, 0}, 1}, {{0, 1, 0}, {0, 1, 0}, 1}), -1, 1e-6F);
}

TEST_P(ShapeOf, CapsulesFollowTheMesh) {
  const Wearer wearer = dummy().Wear(ConfigWithPrior(false));
  Pose pose;
  wearer.solver.RestPose(pose);
  const MeshJudge mesh(dummy(), pose);
  const auto parts = wearer.solver.PosedCapsules(pose);
  for (const auto& [part, capsule] :
       std::span(parts).first(static_cast<int>(BodyPart::kUpperArmL))) {
    if (part == BodyPart::kNeck) continue;  // Head and collar hide it.
    const Vec3 middle = Lerp(capsule.start, capsule.end, 0.5F);
    const float half_depth = capsule.radius + std::abs(capsule.end.z - middle.z);
    // The line through the very middle may pass through a joint's gap or along a hem.
    float error = 1;
    for (const Vec3& aside : {Vec3(0), Vec3(1, 0, 0), Vec3(-1, 0, 0), kUp, -kUp}) {
      const auto [front, back] = mesh.FrontAndBack(middle + aside * (0.4F * capsule.radius));
      error = std::min(error, std::max(std::abs(half_depth - (back - front) / 2),
                                       std::abs(middle.z - (front + back) / 2)));
    }
    EXPECT_LT(error, std::max(0.025F, 0.25F * capsule.radius)) << BodyPartName(part);
  }
}

TEST(Shape, ABroadFlatTorsoIsNoBarrel) {
  Model model = MakeMannequin();
  const float round = RigOf(model)->capsules()[static_cast<int>(BodyPart::kChest)].capsule.radius;
  for (Vertex& vertex : model.vertices) {
    if (vertex.nodes[0] <= static_cast<int>(Bone::kUpperChest))
      vertex.position *= Vec3(1.3F, 1, 0.5F);
  }
  const Capsule chest = RigOf(model)->capsules()[static_cast<int>(BodyPart::kChest)].capsule;
  EXPECT_LT(chest.radius, 0.7F * round);
  EXPECT_GT(chest.end.x + chest.radius, 0.17F);
}

TEST(Shape, ACapeDoesNotCount) {
  Model model = MakeMannequin();
  const Capsule bare = RigOf(model)->capsules()[static_cast<int>(BodyPart::kBelly)].capsule;
  const auto first = static_cast<std::uint32_t>(model.vertices.size());
  for (const Vec3& corner :
       {Vec3(-0.3F, 0.6F, 0.6F), Vec3(0.3F, 0.6F, 0.6F), Vec3(0, 1.45F, 0.3F)}) {
    model.vertices.push_back({corner, {static_cast<int>(Bone::kChest)}, {1}});
  }
  model.triangles.push_back({first, first + 1, first + 2});
  const Capsule caped = RigOf(model)->capsules()[static_cast<int>(BodyPart::kBelly)].capsule;
  EXPECT_NEAR(caped.radius, bare.radius, 0.01F);
  EXPECT_LT(Length(caped.start - bare.start), 0.02F);
}

TEST(Shape, ARigWithNoMeshGetsSlimCapsulesOrItsOwn) {
  Model model = MakeMannequin({.mesh = false});
  const auto slim = RigOf(model);
  for (const auto& [part, capsule] : slim->capsules()) {
    const Capsule fitted = MannequinRig()->capsules()[static_cast<int>(part)].capsule;
    EXPECT_GT(capsule.radius, 0.25F * fitted.radius) << BodyPartName(part);
    EXPECT_LT(capsule.radius, fitted.radius) << BodyPartName(part);
  }
  model.capsules = {{BodyPart::kHead, {{0, 1.6F, 0}, {0, 1.7F, 0}, 0.2F}}};
  const Capsule head = RigOf(model)->capsules()[static_cast<int>(BodyPart::kHead)].capsule;
  EXPECT_EQ(head.radius, 0.2F);
  EXPECT_LT(Length(head.end - Vec3(0, 1.7F, 0)), 0.02F);
  model.capsules[0].capsule.radius = -1;
  EXPECT_TRUE(IsRefused(Rig::Create(model), "head"));
}

TEST(Shape, AnAvatarOverridesACapsule) {
  const Dummy dummy("mannequin");
  AvatarConfig config;
  config.equipment.capsules = {{BodyPart::kBelly, {{0, 1.1F, -0.1F}, {0, 1.1F, -0.1F}, 0.2F}}};
  config.settings.avoidance.move_tracked_hands = true;
  Wearer wearer = dummy.Wear(config);
  WearTrackers(dummy, wearer.frame);
  wearer.frame.hands[kRight].wrist = At({0.05F, 1.15F, -0.2F});
  wearer.Play(0.5F);
  EXPECT_EQ(wearer.solver.PosedCapsules(wearer.pose)[1].capsule.radius, 0.2F);
  EXPECT_LT(ArmDepth(wearer.solver, wearer.pose, kRight), 0);
  EXPECT_GT(wearer.pose.hands[kRight].miss, 0.03F);
}

TEST_P(ShapeOf, AHandleCrossesThePalmAndSlantsToTheIndexFinger) {
  for (const Side side : kSides) {
    const Transform& palm = dummy().rig->sockets()[side].bone_from_socket;
    const Vec3 knuckle = dummy().Joint(FingerBone(side, Finger::kMiddle, 0)) -
                         dummy().Joint(OnSide(Bone::kHandL, side));
    EXPECT_NEAR(palm.position.x / knuckle.x, 0.8F, 0.15F);
    EXPECT_NEAR(knuckle.y - palm.position.y, 0.017F, 0.015F);
    EXPECT_LT(AxisZ(palm.orientation).y, -0.99F);
    EXPECT_LT(AxisY(palm.orientation).z, -0.9F);
    EXPECT_GT(AxisY(palm.orientation).x * knuckle.x, 0);
  }
}

TEST(FitCapsules, CoverAPropClosely) {
  SKIP_WITHOUT_SHARED();
  for (const char* prop : {"sword", "spear", "pan", "rifle"}) {
    const Model model =
        ImportModelFile(SharedPath(std::string("rigs/props/") + prop + ".glb")).value();
    const std::vector<Capsule> capsules = FitCapsules(model, std::nullopt, 4).value();
    const auto volume = [](const std::vector<Capsule>& all) {
      float sum = 0;
      for (const Capsule& c : all) sum += Square(c.radius) * (Length(c.end - c.start) + c.radius);
      return sum;
    };
    EXPECT_LT(volume(capsules), 0.8F * volume(FitCapsules(model, std::nullopt, 1).value())) << prop;
    for (const Vertex& vertex : model.vertices) {
      const Vec3 point = vertex.position * model.metres_per_unit;
      ASSERT_TRUE(std::ranges::any_of(capsules, [&](const Capsule& c) {
        return Gap(c, {point, point}) < 0.02F;
      })) << prop;
    }
  }
}

TEST(FitCapsules, ResizeTheModelAndRefuseOneWithNoMesh) {
  const Capsule whole = FitCapsules(MakeMannequin({.arm_droop = 1.4F}), 0.5F, 1).value().at(0);
  EXPECT_NEAR(Length(whole.end - whole.start) + 2 * whole.radius, 0.5F, 0.05F);
  EXPECT_TRUE(IsRefused(FitCapsules(MakeMannequin({.mesh = false}), 1, 4), "no mesh"));
  EXPECT_TRUE(IsRefused(FitCapsules(MakeMannequin(), 1, 9), "not 9"));
}

}  // namespace
}  // namespace sinew::test
