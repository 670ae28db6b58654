#ifndef SINEW_SOLVER_RIG_SHAPE_SHAPE_H_
#define SINEW_SOLVER_RIG_SHAPE_SHAPE_H_

#include <absl/status/statusor.h>

#include <array>

#include "sinew/body_shape.h"
#include "sinew/equipment.h"
#include "solver/rig/humanoid/humanoid.h"
#include "solver/rig/shape/hand_shape.h"
#include "solver/rig/shape/skin.h"

namespace sinew {

constexpr BodyPart OnSide(BodyPart left, Side side) {
  return static_cast<BodyPart>(static_cast<int>(left) + side);
}

// One value for each BodyPart.
template <typename T>
struct PerPart {
  constexpr T& operator[](BodyPart part) { return values[static_cast<std::size_t>(part)]; }
  constexpr const T& operator[](BodyPart part) const {
    return values[static_cast<std::size_t>(part)];
  }

  std::array<T, kBodyPartCount> values{};
};

// The outside of a Humanoid, in its T-pose.
struct Shape {
  PerPart<BodyCapsule> capsules;
  PerPart<Bone> carriers;
  std::array<HandShape, 2> hands;
  std::array<Socket, kStandardSlots.size()> sockets;
};

// Refuses a model whose own capsules are not valid.
absl::StatusOr<Shape> MeasureShape(const Model& model, const Surface& surface,
                                   const Humanoid& humanoid);

// A part with too little skin gets a slim capsule from the lengths of the bones.
PerPart<Capsule> FitBody(const Skin& skin, const Humanoid& humanoid,
                         const std::array<HandShape, 2>& hands);

}  // namespace sinew

#endif  // SINEW_SOLVER_RIG_SHAPE_SHAPE_H_
