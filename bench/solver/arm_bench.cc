#include <benchmark/benchmark.h>

#include <algorithm>
#include <vector>

#include "solver/rig/measured_rig.h"
#include "solver/stages/arms/body_aware_arms.h"
#include "solver/stages/arms/shoulders.h"
#include "tools/mannequin/mannequin.h"

namespace sinew {
namespace {

// A hand that wanders before, beside and through the trunk for 45 s, turning as it goes.
std::vector<Transform> WanderingHand() {
  std::vector<Transform> path;
  for (int frame = 0; frame < 45 * 90; ++frame) {
    const float t = static_cast<float>(frame) / 90;
    path.push_back({{0.15F + 0.25F * std::sin(1.3F * t), 1.25F + 0.28F * std::sin(0.9F * t),
                     -0.25F + 0.17F * std::sin(1.7F * t)},
                    AboutY(1.7F + 0.8F * std::sin(1.1F * t)) * AboutX(1 + std::sin(0.7F * t))});
  }
  return path;
}

// One arm with a sword, from its target to its bones' turns, with the body's capsules posed anew.
void SolveArm(benchmark::State& state, bool move_hand) {
  const auto rig = Rig::Create(MakeMannequin()).value();
  const Humanoid& humanoid = rig->measured().humanoid;
  const Proportions proportions(humanoid);
  const Item& sword = *std::ranges::find(ShippedItems(), "sword", &Item::name);
  const EquippedRig equipped(humanoid, rig->measured().shape, {.items = {{"right_hand", sword}}});
  const Avoidance settings{.move_tracked_hands = move_hand};
  const std::array<HandOrders, 2> orders;
  const Proposal proposal;
  Targets targets{.seconds = 1.0F / 90};
  const ArmScene scene{targets, orders, proportions, equipped, settings, 1};
  BodyPose body{.position = humanoid.position};
  const std::vector<Transform> path = WanderingHand();
  BuriedHand buried;
  Arm arm;
  ArmClearance clearance;
  std::size_t frames = 0;
  double blocked = 0;
  while (state.KeepRunning()) {
    targets.hands[kRight].Start(path[frames++ % path.size()], 1);
    const Obstacles obstacles(equipped, body);
    Transform hand = WantedHand(kRight, targets, proportions, body);
    hand.position += buried.Shift(kRight, hand, scene, obstacles, body);
    SolveShoulder(kRight, hand.position, clearance.shoulder_push(), proportions, body);
    const ArmGoal aimed = arm.Aim(kRight, hand, targets, proposal, proportions, body);
    ArmGoal goal = aimed;
    clearance.Clear(TaskFor(kRight, scene, TwoHands(), obstacles, true), obstacles, proportions,
                    body, goal);
    arm.Reach(kRight, goal, targets.seconds, proportions, body);
    benchmark::DoNotOptimize(body);
    const bool is_corrected =
        goal.swivel != aimed.swivel || goal.hand.orientation != aimed.hand.orientation;
    blocked += is_corrected ? 1 : 0;
  }
  state.counters["blocked_share"] = blocked / static_cast<double>(frames);
}

void ArmBodyAware(benchmark::State& state) { SolveArm(state, false); }
BENCHMARK(ArmBodyAware)->Unit(benchmark::kMicrosecond);

// The whole search, as for a hand that is not tracked.
void ArmFreeHand(benchmark::State& state) { SolveArm(state, true); }
BENCHMARK(ArmFreeHand)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace sinew
