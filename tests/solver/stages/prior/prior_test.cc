#include "solver/stages/prior/prior.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstring>
#include <fstream>
#include <random>

#include "tests/solver/support/wearer.h"
#include "tests/support/paths.h"
#include "tools/mannequin/motion.h"

namespace sinew::test {
namespace {

// The worked example that the trainer writes beside the weights.
class Example {
 public:
  bool AtEnd() { return (file_ >> std::ws).eof() || file_.fail(); }
  float Number() {
    float value = 0;
    file_ >> value;
    return value;
  }
  Vec3 Vector() { return Vec3{Number(), Number(), Number()}; }
  Quat Turn() {
    const Vec3 axis = Vector();
    return {Number(), axis};
  }

 private:
  std::ifstream file_{SourcePath("tests/solver/stages/prior/prior_example.txt")};
};

void ExpectTheTrainersProposals(const DenseKernels& kernels, float tolerance) {
  Example example;
  Prior prior(kernels);
  int frames = 0;
  for (; !example.AtEnd(); ++frames) {
    const float seconds = example.Number();
    PriorDevices devices;
    for (PriorDevice& device : devices)
      device = {{example.Vector(), example.Turn()}, example.Number()};
    const Proposal proposal = prior.Propose(devices, seconds);
    for (const Quat& turn : {proposal.pelvis, proposal.chest, proposal.waist, proposal.neck}) {
      EXPECT_LT(AngleBetween(turn, example.Turn()), tolerance);
    }
    for (const Side side : kSides) {
      const FootProposal& foot = proposal.feet[side];
      EXPECT_LT(Length(proposal.elbows[side] - example.Vector()), tolerance);
      EXPECT_LT(Length(foot.toe - example.Vector()), tolerance);
      EXPECT_LT(AngleBetween(foot.turn, example.Turn()), tolerance);
      EXPECT_NEAR(foot.swing, example.Number(), tolerance);
      EXPECT_LT(Length(foot.knee - example.Vector()), tolerance);
    }
  }
  EXPECT_EQ(frames, 24);
}

// Runs `check` with each instruction set that this processor has.
template <typename Check>
void ForEachInstructionSet(const Check& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check(VectorKernels());
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Prior, MatchesTheTrainer) {
  ExpectTheTrainersProposals(ScalarKernels(), 2e-4F);
  ForEachInstructionSet(
      [](const DenseKernels& kernels) { ExpectTheTrainersProposals(kernels, 2e-3F); });
}

TEST(Prior, VectorLayersMatchTheScalarReferenceAtTheExtremes) {
  constexpr int kOutputs = 44;
  std::mt19937 random(5);
  std::vector<std::uint8_t> stored(DenseLayer::StoredBytes(kMostDenseInputs, kOutputs));
  // The first row is as large as a row can be, to find an overflow.
  for (int i = 0; i < kMostDenseInputs * kOutputs; ++i)
    stored[i] = i < kMostDenseInputs ? 127 : random();
  const std::vector<float> scales_and_biases(2 * kOutputs, 0.001F);
  std::memcpy(&stored[kMostDenseInputs * kOutputs], scales_and_biases.data(), 8 * kOutputs);
  const DenseLayer layer(kMostDenseInputs, kOutputs, stored.data());

  std::vector<std::vector<float>> inputs = {
      std::vector<float>(kMostDenseInputs, 0), std::vector<float>(kMostDenseInputs, 3), {}};
  std::normal_distribution<float> normal;
  for (int i = 0; i < kMostDenseInputs; ++i) inputs[2].push_back(i % 5 < 2 ? normal(random) : 0);
  ForEachInstructionSet([&](const DenseKernels& kernels) {
    for (const auto& input : inputs) {
      for (const auto mode : {DenseOutput::kPlain, DenseOutput::kRectified, DenseOutput::kAdded}) {
        std::vector<float> expected(layer.outputs, 1);
        std::vector<float> found = expected;
        ScalarKernels().multiply(layer, input.data(), mode, expected.data());
        kernels.multiply(layer, input.data(), mode, found.data());
        for (int row = 0; row < kOutputs; ++row) ASSERT_NEAR(found[row], expected[row], 1e-3F);
      }
    }
  });
}

// Where the hips and an elbow are every half second of the tour.
std::vector<Vec3> Tour(const AvatarConfig& config, float rate_hz) {
  Wearer wearer(config);
  wearer.rate_hz = rate_hz;
  std::vector<Vec3> places;
  for (int half = 0; half < 60; ++half) {
    wearer.Play(0.5F,
                [&](float t) { wearer.Track(GenerateTracking(Motion::kTour, 0.5 * half + t)); });
    places.insert(places.end(), {wearer.Where(Bone::kHips), wearer.Where(Bone::kForearmR)});
  }
  return places;
}

float MeanDistance(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
  float sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += Length(a[i] - b[i]);
  return sum / static_cast<float>(a.size());
}

TEST(Prior, GivesTheSameBodyAtAnyRateAndCanBeSwitchedOff) {
  const std::vector<Vec3> usual = Tour({}, 90);
  EXPECT_LT(MeanDistance(Tour({}, 30), usual), 0.005F);
  EXPECT_LT(MeanDistance(Tour({}, 144), usual), 0.005F);
  EXPECT_GT(MeanDistance(Tour(ConfigWithPrior(false), 90), usual), 0.01F);
}

TEST(Prior, SwitchingItOffAndOnDoesNotPop) {
  Wearer wearer;
  for (int second = 0; second < 4; ++second) {
    ASSERT_EQ(wearer.solver.Configure(ConfigWithPrior(second % 2 == 0)), absl::OkStatus());
    wearer.Play(1, [&](float t) { wearer.Track(GenerateTracking(Motion::kReach, second + t)); });
  }
  EXPECT_LT(wearer.TakeWorstPop(), 0.02F);
}

}  // namespace
}  // namespace sinew::test
