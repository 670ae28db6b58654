#include <benchmark/benchmark.h>

#include <vector>

#include "sinew/action.h"
#include "solver/rig/humanoid/body_pose.h"
#include "solver/rig/measured_rig.h"
#include "tools/mannequin/mannequin.h"

namespace sinew {
namespace {

// The solver's last stage alone, on the 65-joint rig; with an argument of 1, with four twist bones.
void WritePose(benchmark::State& state) {
  const auto rig = Rig::Create(MakeMannequin({.twist_bones = state.range(0) != 0})).value();
  std::vector<BodyPose> walk(32);
  for (std::size_t i = 0; i < walk.size(); ++i) {
    const NormalisedPose step =
        PoseFromAction(*rig, FindAction("walk").value(), static_cast<double>(i) / 32);
    PoseBody(rig->measured().humanoid, step.rotations, step.hips_position, walk[i]);
  }
  Pose pose;
  std::size_t next = 0;
  while (state.KeepRunning()) {
    WriteRigPose(rig->measured(), walk[next++ % walk.size()], {}, 1, pose);
    benchmark::DoNotOptimize(pose.rotations.data());
  }
}
BENCHMARK(WritePose)->Arg(0)->Arg(1)->Unit(benchmark::kMicrosecond);

// Mapping and measuring the skinned mannequin.
void CreateRig(benchmark::State& state) {
  const Model model = MakeMannequin();
  while (state.KeepRunning()) benchmark::DoNotOptimize(Rig::Create(model));
}
BENCHMARK(CreateRig)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace sinew
