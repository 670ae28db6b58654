#include "solver/rig/straighten.h"

#include "solver/rig/bone_map/directions.h"

namespace sinew {
namespace {

using measure::Angle;
using measure::AngleAbout;
using measure::Arc;
using measure::kAhead;
using measure::kRightward;
using measure::OutwardAxis;

// Lays a limb's upper segment along `along`, rolled so that the lower one folds towards `fold`.
Quat StraightenUpperSegment(const Vec3& upper, const Vec3& lower, const Vec3& along,
                            const Vec3& fold) {
  const Quat swing = Arc(upper, along);
  // A slight bend is a modeller's habit and says nothing of the hinge; the character's axes do.
  const float trust = glm::smoothstep(Degrees(10), Degrees(25), Angle(upper, lower));
  float roll = AngleAbout(along, swing * lower, fold);
  // A joint that is bent the wrong way has the same hinge, and still flexes towards `fold`.
  if (std::abs(roll) > Degrees(120)) roll -= std::copysign(Degrees(180), roll);
  return glm::angleAxis(trust * roll, along) * swing;
}

void StraightenLimb(const JointPlaces& places, Bone upper, const Vec3& along, const Vec3& fold,
                    PerBone<Quat>& turns) {
  const auto lower = static_cast<Bone>(static_cast<int>(upper) + 2);
  const auto end = static_cast<Bone>(static_cast<int>(upper) + 4);
  const Vec3 lower_segment = places.joint[end] - places.joint[lower];
  turns[upper] =
      StraightenUpperSegment(places.joint[lower] - places.joint[upper], lower_segment, along, fold);
  turns[lower] = Arc(turns[upper] * lower_segment, along) * turns[upper];
}

// A hand that is nearly in line and palm down stays as it was modelled on its forearm.
Quat StraightenHand(const JointPlaces& places, const BoneMap& map, Side side, Quat turn) {
  std::vector<Vec3> knuckles;
  Vec3 along(0);
  for (const Finger finger : {Finger::kIndex, Finger::kMiddle, Finger::kRing, Finger::kLittle}) {
    const Bone knuckle = FingerBone(side, finger, 0);
    if (!map.Has(knuckle)) continue;
    knuckles.push_back(places.joint[knuckle] - places.joint[OnSide(Bone::kHandL, side)]);
    along += knuckles.back();
  }
  if (knuckles.size() < 2 || !map.Has(OnSide(Bone::kHandL, side))) return turn;
  const Vec3 out = OutwardAxis(side);
  if (Angle(turn * along, out) > Degrees(15)) turn = Arc(turn * along, out) * turn;
  const float roll = AngleAbout(out, turn * (knuckles.front() - knuckles.back()), kAhead);
  return std::abs(roll) > Degrees(20) ? glm::angleAxis(roll, out) * turn : turn;
}

void StraightenFingers(const JointPlaces& places, const BoneMap& map, Side side,
                       PerBone<Quat>& turns) {
  for (int index = 0; index < kFingerCount; ++index) {
    const auto finger = static_cast<Finger>(index);
    Quat turn = turns[OnSide(Bone::kHandL, side)];
    for (int joint = 0; joint < kJointsPerFinger; ++joint) {
      const Bone bone = FingerBone(side, finger, joint);
      const bool is_last =
          joint + 1 == kJointsPerFinger || !map.Has(FingerBone(side, finger, joint + 1));
      // A last joint keeps its modelled bend: where it ends is only estimated.
      if (map.Has(bone) && finger != Finger::kThumb && !is_last) {
        const Vec3 segment = places.joint[FingerBone(side, finger, joint + 1)] - places.joint[bone];
        turn = Arc(turn * segment, OutwardAxis(side)) * turn;
      }
      turns[bone] = turn;
    }
  }
}

Quat StraightenFoot(const JointPlaces& places, Side side, bool has_mesh, const Quat& shin_turn) {
  const Vec3 ankle = places.joint[OnSide(Bone::kFootL, side)];
  const Vec3 leg = ankle - places.joint[OnSide(Bone::kUpperLegL, side)];
  Quat turn = kNoRotation;
  if (Angle(leg, -kUp) > Degrees(25)) {
    turn = shin_turn;
  } else if (!has_mesh) {
    turn = glm::angleAxis(AngleAbout(kAhead, leg, -kUp), kAhead);
  }
  const Vec3 to_toe = turn * (places.joint[OnSide(Bone::kToeL, side)] - ankle);
  if (glm::length(Perpendicular(to_toe, kUp)) <= 0.3F * glm::length(to_toe)) return turn;
  const float toe_out = AngleAbout(kUp, to_toe, kAhead);
  const bool is_posed = std::abs(toe_out) > Degrees(20) && std::abs(toe_out) < Degrees(100);
  return is_posed ? glm::angleAxis(toe_out, kUp) * turn : turn;
}

// Squares a girdle that was saved turned or tilted, as in the middle of a stride.
Quat SquareGirdle(const JointPlaces& places, Bone left) {
  const Vec3 across = places.joint[OnSide(left, kRight)] - places.joint[left];
  const float angle = Angle(across, kRightward);
  return angle > Degrees(7) && angle < Degrees(60) ? Arc(across, kRightward) : kNoRotation;
}

}  // namespace

PerBone<Quat> Straighten(const JointPlaces& places, const BoneMap& map, bool has_mesh) {
  auto turns = PerBone<Quat>::Filled(kNoRotation);
  const Quat shoulders = SquareGirdle(places, Bone::kUpperArmL);
  const Bone girdle = *map.MappedParent(Bone::kNeck);
  turns[Bone::kHips] = SquareGirdle(places, Bone::kUpperLegL);
  for (const Bone bone : {Bone::kSpine, Bone::kChest, Bone::kUpperChest}) {
    turns[bone] = bone == girdle ? shoulders : turns[*ParentBone(bone)];
  }
  for (const Side side : kSides) {
    turns[OnSide(Bone::kShoulderL, side)] = turns[girdle];
    StraightenLimb(places, OnSide(Bone::kUpperArmL, side), OutwardAxis(side), kAhead, turns);
    turns[OnSide(Bone::kHandL, side)] =
        StraightenHand(places, map, side, turns[OnSide(Bone::kForearmL, side)]);
    StraightenFingers(places, map, side, turns);

    StraightenLimb(places, OnSide(Bone::kUpperLegL, side), -kUp, -kAhead, turns);
    const Quat shin = turns[OnSide(Bone::kLowerLegL, side)];
    const Bone foot = OnSide(Bone::kFootL, side);
    turns[foot] = map.Has(foot) ? StraightenFoot(places, side, has_mesh, shin) : shin;
    turns[OnSide(Bone::kToeL, side)] = turns[foot];
  }
  return turns;
}

}  // namespace sinew
