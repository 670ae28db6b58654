#include <benchmark/benchmark.h>

#include "sinew/solver.h"
#include "solver/mannequin/mannequin.h"
#include "solver/mannequin/motion.h"

namespace sinew {
namespace {

// The geometric body on a 65-joint rig, from tracking to local rotations, over 45 s of motion.
void SolvePlain(benchmark::State& state) {
  Solver solver(Rig::Create(MakeMannequin()).value());
  solver.Configure({.settings = {.disable_prior = true}}).IgnoreError();
  const std::vector<TrackingFrame> tour = GenerateRecording(Motion::kTour);
  TrackingFrame frame;
  Pose pose;
  std::size_t next = 0;
  while (state.KeepRunning()) {
    const TrackingFrame& recorded = tour[next++ % tour.size()];
    frame.time_ns += 11'111'111;
    frame.head = recorded.head;
    for (const Side side : kSides) frame.hands[side].wrist = recorded.hands[side].wrist;
    if (solver.Solve(frame, pose) != FrameFault::kNone) state.SkipWithError("a frame was refused");
    benchmark::DoNotOptimize(pose.rotations.data());
  }
}
BENCHMARK(SolvePlain)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace sinew
