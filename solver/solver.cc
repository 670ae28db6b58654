#include "sinew/solver.h"

#include <utility>

#include "solver/avatar_state.h"
#include "solver/body/layering.h"
#include "solver/rig/measured_rig.h"

namespace sinew {
namespace {

constexpr float kSettleSeconds = 3;  // Targets have faded and the feet have stepped under by then.

void NormaliseOffsets(AvatarConfig& config) {
  for (HandSettings& hand : config.settings.hands) {
    if (hand.grip_from_wrist) hand.grip_from_wrist = Sanitise(*hand.grip_from_wrist);
    if (hand.aim_from_wrist) hand.aim_from_wrist = Sanitise(*hand.aim_from_wrist);
  }
  for (auto& mount : config.calibration.trackers) {
    if (mount) mount->tracker_from_joint.orientation = Unit(mount->tracker_from_joint.orientation);
  }
}

// Fingers and face turn with the bones that they hang from.
void CarryExtremities(const GameView& game, BodyPose& body) {
  for (const Side side : kSides) {
    const Quat hand = body.turn[OnSide(Bone::kHandL, side)];
    const int first = static_cast<int>(OnSide(Bone::kThumb1L, side));
    for (int i = 0; i < kFingerCount * kJointsPerFinger; ++i)
      body.turn.values[first + 2 * i] = hand;
  }
  const Quat head = body.turn[Bone::kHead];
  body.turn[Bone::kJaw] = head;
  body.turn[Bone::kEyeL] = body.turn[Bone::kEyeR] = game.gaze ? head * *game.gaze : head;
}

// Every turn and place feeds one of the limbs' ends.
bool IsWhole(const BodyPose& body) {
  Vec3 places{0};
  Quat turns = kNoRotation;
  for (const Side side : kSides) {
    places += body.position[OnSide(Bone::kHandL, side)] + body.position[OnSide(Bone::kToeL, side)];
    turns += body.turn[OnSide(Bone::kForearmL, side)] + body.turn[OnSide(Bone::kLowerLegL, side)];
  }
  return IsFinite(places) && IsFinite(turns);
}

}  // namespace

const char* Describe(FrameFault fault) {
  switch (fault) {
    case FrameFault::kNone:
      return "no fault";
    case FrameFault::kTimeRunsBackwards:
      return "time runs backwards";
    case FrameFault::kBadGameState:
      return "the origin or another part of the game state is not finite or has no unit quaternion";
    case FrameFault::kNotSolvable:
      return "the poses have no finite solution";
  }
  return "unknown fault";
}

struct Solver::Impl {
  explicit Impl(std::shared_ptr<const Rig> shared_rig)
      : rig(std::move(shared_rig)), proportions(rig->measured().humanoid) {}

  void SolveBody(const Targets& targets, const GameView& game, BodyMemory& memory,
                 BodyPose& body) const;
  FrameFault Solve(const TrackingFrame& frame, AvatarState& state, Pose& pose) const;

  std::shared_ptr<const Rig> rig;
  Proportions proportions;
  AvatarConfig config;
  AvatarState live;
};

void Solver::Impl::SolveBody(const Targets& targets, const GameView& game, BodyMemory& memory,
                             BodyPose& body) const {
  const Humanoid& humanoid = rig->measured().humanoid;
  memory.stance.Solve(targets, !config.settings.disable_prior, game.base_pose, humanoid,
                      proportions, body);
  for (const Side side : kSides) {
    const ArmGoal goal =
        memory.arms[side].Aim(side, targets, memory.stance.proposal(), proportions, body);
    memory.arms[side].Reach(side, goal, targets.seconds, proportions, body);
  }
  CarryExtremities(game, body);
  if (game.base_pose != nullptr) LayerLimbs(*game.base_pose, humanoid, body);
}

FrameFault Solver::Impl::Solve(const TrackingFrame& frame, AvatarState& state, Pose& pose) const {
  const std::int64_t before_ns = state.time_ns.value_or(frame.time_ns);
  if (frame.time_ns < before_ns) return FrameFault::kTimeRunsBackwards;
  if (FindBadField(frame.game) != nullptr) return FrameFault::kBadGameState;
  const float seconds = 1e-9F * static_cast<float>(static_cast<std::uint64_t>(frame.time_ns) -
                                                   static_cast<std::uint64_t>(before_ns));
  const GameView game = MergeGameState(frame.game, config.game);
  Sources sources = ChooseSources(frame, config.settings.hands);

  const bool recentred = sources.head && frame.recentre_count != state.recentre_count;
  if (sources.head) state.recentre_count = frame.recentre_count;
  std::optional<Smoother>& smoother = state.memory.smoother;
  if (recentred || !config.settings.smoothing) smoother.reset();
  if (config.settings.smoothing) {
    (smoother ? *smoother : smoother.emplace())
        .Filter(*config.settings.smoothing, seconds, sources);
  }
  const BodySpace::Change change =
      state.space.Update({sources, game, seconds, recentred}, config, proportions);
  if (change.carry) state.memory.stance.Apply(*change.carry, proportions);
  if (change.jumped) ++state.discontinuities;
  const Targets& targets = state.space.targets();

  BodyPose body;
  SolveBody(targets, game, state.memory, body);
  if (!IsWhole(body)) {
    state.space.Restart();
    state.memory = BodyMemory();
    return FrameFault::kNotSolvable;
  }
  state.time_ns = frame.time_ns;
  state.untracked_seconds = sources.head ? 0 : state.untracked_seconds + targets.seconds;

  const float scale = state.space.scale();
  const Transform& world_from_body = state.space.world_from_body();
  WriteRigPose(rig->measured(), body, world_from_body, scale, pose);
  pose.time_ns = frame.time_ns;
  pose.tracking_lost = targets.head_lost;
  pose.discontinuities = state.discontinuities;
  for (const Side side : kSides) {
    const Bone hand = OnSide(Bone::kHandL, side);
    const Transform wrist{body.position[hand] * scale,
                          body.turn[hand] * glm::conjugate(WristFromHand(side))};
    const Target& target = targets.hands[side];
    const float miss = Length(target.pose().position - body.position[hand]) * scale;
    pose.hands[side] = {.source = targets.hand_sources[side],
                        .wrist = world_from_body * wrist,
                        .miss = targets.hand_sources[side] == HandSource::kNone ? 0 : miss};
  }
  return FrameFault::kNone;
}

Solver::Solver(std::shared_ptr<const Rig> rig) : impl_(std::make_unique<Impl>(std::move(rig))) {}
Solver::~Solver() = default;
Solver::Solver(Solver&& other) noexcept = default;
Solver& Solver::operator=(Solver&& other) noexcept = default;

absl::Status Solver::Configure(const AvatarConfig& config) {
  if (absl::Status status = Validate(config); !status.ok()) return status;
  impl_->config = config;
  NormaliseOffsets(impl_->config);
  return absl::OkStatus();
}

const AvatarConfig& Solver::config() const { return impl_->config; }
const std::shared_ptr<const Rig>& Solver::rig() const { return impl_->rig; }

FrameFault Solver::Solve(const TrackingFrame& frame, Pose& pose) {
  return impl_->Solve(frame, impl_->live, pose);
}

bool Solver::IsSettling() const {
  return impl_->live.space.started() && impl_->live.untracked_seconds < kSettleSeconds;
}

void Solver::RestPose(Pose& pose) const {
  AvatarState fresh{.space = impl_->live.space, .discontinuities = impl_->live.discontinuities};
  fresh.space.Restart();
  impl_->Solve(TrackingFrame(), fresh, pose);
}

void Solver::StartEpoch() {
  AvatarState& state = impl_->live;
  state.space.Restart();
  state.memory = BodyMemory();
  state.time_ns.reset();
  ++state.discontinuities;
}

}  // namespace sinew
