#include "solver/stages/prior/prior.h"

namespace sinew {
namespace {

// The weights were trained with these, as decode() in tools/training/losses.py has them.
constexpr float kInBetweenGain = 0.5F;       // Waist and neck stay near halfway.
constexpr Vec3 kToeRange{0.5F, 0.2F, 0.5F};  // Leg lengths for an output of 1.
constexpr float kSwingSharpness = 3;
constexpr float kSwingDeadZone = 0.25F;  // Lets a sigmoid reach 0, where a foot is planted.

struct OutputReader {
  Vec3 Vector() {
    next += 3;
    return {next[-3], next[-2], next[-1]};
  }
  // The rotation nearest to `base` plus the next four outputs.
  Quat Turn(const Quat& base, float gain) {
    const Vec3 axis = Vector();
    const Quat sum = base + Quat(*next++, axis) * gain;
    return glm::dot(sum, sum) > 1e-8F ? Unit(sum) : kNoRotation;
  }

  const float* next;
};

Quat Halfway(const Quat& a, const Quat& b) {
  return (a + b * std::copysign(1.0F, glm::dot(a, b))) * 0.5F;
}

Proposal Decode(const NetworkOutputs& outputs, const Quat& heading, const Quat& head) {
  OutputReader reader{outputs.data()};
  const Quat pelvis = reader.Turn(kNoRotation, 1);
  const Quat chest = reader.Turn(kNoRotation, 1);
  Proposal proposal{.pelvis = heading * pelvis, .chest = heading * chest, .elbow_doubt = 0};
  proposal.waist = heading * reader.Turn(Halfway(pelvis, chest), kInBetweenGain);
  proposal.neck =
      heading * reader.Turn(Halfway(chest, glm::conjugate(heading) * head), kInBetweenGain);
  for (const Side side : kSides) {
    FootProposal& foot = proposal.feet[side];
    proposal.elbows[side] = heading * reader.Vector();
    foot.toe = heading * (reader.Vector() * kToeRange);
    foot.turn = heading * reader.Turn(kNoRotation, 1);
    foot.swing =
        std::max(0.0F, (1 + kSwingDeadZone) / (1 + std::exp(-kSwingSharpness * *reader.next++)) -
                           kSwingDeadZone);
    foot.knee = heading * reader.Vector();
  }
  return proposal;
}

}  // namespace

Proposal Prior::Propose(const PriorDevices& devices, float seconds) {
  Features features;
  const Quat heading = extractor_.Describe(devices, seconds, features);
  return Decode(network_.Step(features, seconds), heading, devices[0].pose.orientation);
}

}  // namespace sinew
