#include "solver/rig/bone_map/facing.h"

#include "solver/rig/bone_map/directions.h"

namespace sinew {

CharacterAxes FindCharacterAxes(const Skeleton& skeleton, const BoneMap& map) {
  const auto at = [&](Bone left, Side side) { return skeleton.Position(map(left, side)); };
  const auto across = [&](Bone left) { return at(left, kRight) - at(left, kLeft); };
  const auto middle = [&](Bone left) { return 0.5F * (at(left, kRight) + at(left, kLeft)); };

  const Vec3 trunk = middle(Bone::kUpperArmL) - middle(Bone::kUpperLegL);
  const Bone lowest =
      map.Has(Bone::kFootL) && map.Has(Bone::kFootR) ? Bone::kFootL : Bone::kLowerLegL;
  const Vec3 standing = skeleton.Position(map[Bone::kHead]) - middle(lowest);
  const bool stands = measure::Angle(trunk, standing) < Degrees(45);
  CharacterAxes facing;
  facing.up = measure::SnapToAxis(UnitOr(stands ? standing : trunk, kUp), Degrees(25));
  const Vec3 right = Perpendicular(across(Bone::kUpperArmL) + across(Bone::kUpperLegL), facing.up);
  const Vec3 snapped =
      measure::SnapToAxis(UnitOr(right, measure::AnyAcross(facing.up)), Degrees(4));
  facing.right = glm::normalize(Perpendicular(snapped, facing.up));
  return facing;
}

}  // namespace sinew
