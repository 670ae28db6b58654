#include "solver/rig/shape/shape.h"

#include "solver/math/segments.h"

namespace sinew {
namespace {

// A part of the trunk moves with the bone at its height, however many the rig has.
PerPart<Bone> ChooseCarriers(const PerPart<Capsule>& capsules, const Humanoid& humanoid) {
  PerPart<Bone> carriers{{Bone::kHips, Bone::kHips, Bone::kHips, Bone::kUpperChest, Bone::kNeck,
                          Bone::kHead, Bone::kUpperLegL, Bone::kUpperLegR, Bone::kLowerLegL,
                          Bone::kLowerLegR, Bone::kUpperArmL, Bone::kUpperArmR, Bone::kForearmL,
                          Bone::kForearmR, Bone::kHandL, Bone::kHandR}};
  for (const BodyPart part : {BodyPart::kBelly, BodyPart::kChest}) {
    for (const Bone bone : {Bone::kSpine, Bone::kChest, Bone::kUpperChest}) {
      if (humanoid.present[bone] && humanoid.position[bone].y < capsules[part].start.y) {
        carriers[part] = bone;
      }
    }
  }
  return carriers;
}

// The point of a capsule's surface that lies furthest in a unit direction.
Vec3 Outermost(const Capsule& capsule, const Vec3& direction) {
  const Vec3 half = (capsule.end - capsule.start) * 0.5F;
  const float toward_end = Clamp(glm::dot(UnitOr(half, Vec3(0)), direction) * 2, -1, 1);
  return capsule.start + half * (1 + toward_end) + direction * capsule.radius;
}

void PlaceSockets(const Humanoid& humanoid, Shape& shape) {
  const auto on_part = [&](std::string_view name, BodyPart part, const Vec3& outward,
                           const Vec3& along) {
    const Bone bone = shape.carriers[part];
    const Vec3 place = Outermost(shape.capsules[part].capsule, outward);
    const Vec3 y = glm::normalize(along);
    return Socket{std::string(name),
                  bone,
                  {place - humanoid.position[bone], FromAxes(glm::cross(y, outward), y, outward)}};
  };
  for (const Side side : kSides) {
    shape.sockets[side] = {std::string(kStandardSlots[side]), OnSide(Bone::kHandL, side),
                           shape.hands[side].palm};
    // A blade hangs down and back, beside the thigh.
    Socket& hip = shape.sockets[3 + side] =
        on_part(kStandardSlots[3 + side], BodyPart::kPelvis, {Outward(side), 0, 0}, {0, -1, 0.45F});
    const Vec3 thigh =
        Outermost(shape.capsules[OnSide(BodyPart::kThighL, side)].capsule, {Outward(side), 0, 0});
    float& x = hip.bone_from_socket.position.x;
    x = Outward(side) * std::max(std::abs(x), std::abs(thigh.x - humanoid.position[hip.bone].x));
  }
  // A blade runs from the right shoulder toward the left hip.
  Socket& back = shape.sockets[2] =
      on_part(kStandardSlots[2], BodyPart::kUpperChest, {0, 0, 1}, {-0.4F, -1, 0});
  const Capsule& chest = shape.capsules[BodyPart::kChest].capsule;
  Vec3& between_blades = back.bone_from_socket.position;
  between_blades.x += 0.4F * chest.radius;
  between_blades.z =
      std::max(between_blades.z, Outermost(chest, {0, 0, 1}).z - humanoid.position[back.bone].z);
  const Vec3 crown = Outermost(shape.capsules[BodyPart::kHead].capsule, kUp);
  shape.sockets[5] = {
      std::string(kStandardSlots[5]), Bone::kHead, {crown - humanoid.position[Bone::kHead]}};
}

}  // namespace

absl::StatusOr<Shape> MeasureShape(const Model& model, const Surface& surface,
                                   const Humanoid& humanoid) {
  const Skin skin(model, surface);
  Shape shape;
  for (const Side side : kSides) {
    shape.hands[side] = MeasureHand(side, humanoid, surface.fingertips[side], skin);
  }
  PerPart<Capsule> capsules = FitBody(skin, humanoid, shape.hands);
  shape.carriers = ChooseCarriers(capsules, humanoid);
  Equipment overrides;
  for (const auto& [part, capsule] : model.capsules) {
    capsules[part] =
        Placed(surface.from_scene[shape.carriers[part]], capsule, surface.metres_per_unit);
    overrides.capsules.push_back({part, capsules[part]});
  }
  if (absl::Status status = Validate(overrides); !status.ok()) return status;
  for (int index = 0; index < kBodyPartCount; ++index) {
    shape.capsules.values[index] = {static_cast<BodyPart>(index), capsules.values[index]};
  }
  PlaceSockets(humanoid, shape);
  return shape;
}

}  // namespace sinew
