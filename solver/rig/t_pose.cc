#include "solver/rig/t_pose.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <limits>

#include "solver/rig/bent_stance.h"
#include "solver/rig/bone_map/directions.h"
#include "solver/rig/bone_map/facing.h"
#include "solver/rig/joint_places.h"
#include "solver/rig/straighten.h"

namespace sinew {
namespace {

constexpr float kUsualStature = 1.45F;  // Metres from ankle to head joint.

// From ankle to head joint along the body, so that neither the pose nor a hat changes it.
float Stature(const PerBone<Vec3>& joint) {
  const Vec3 between_thighs = 0.5F * (joint[Bone::kUpperLegL] + joint[Bone::kUpperLegR]);
  return glm::distance(joint[Bone::kHead], between_thighs) +
         glm::distance(joint[Bone::kUpperLegL], joint[Bone::kLowerLegL]) +
         glm::distance(joint[Bone::kLowerLegL], joint[Bone::kFootL]);
}

float ChooseUnit(float claimed, float stature_in_units, std::vector<std::string>& warnings) {
  const float stature = claimed * stature_in_units;
  if (stature > 0.4F && stature < 2.05F) return claimed;
  float unit = kUsualStature / stature_in_units;
  for (const float common : {1.0F, 0.01F, 0.001F}) {
    if (common * stature_in_units > 1.1F && common * stature_in_units < 1.8F) unit = common;
  }
  warnings.push_back(absl::StrFormat(
      "no person measures %.3g m from ankle to head, so a unit is taken as %.4g m, not %.4g m",
      stature, unit, claimed));
  return unit;
}

JointPlaces Transformed(JointPlaces places, const Quat& rotation, float scale) {
  for (Vec3& joint : places.joint.values) joint = rotation * (scale * joint);
  for (auto& hand : places.fingertip) {
    for (std::optional<Vec3>& tip : hand) {
      if (tip) tip = rotation * (scale * *tip);
    }
  }
  return places;
}

// The bone in whose frame this one's joint is fixed.
Bone Holder(const BoneMap& map, Bone bone) {
  Bone parent = *ParentBone(bone);
  const auto is_limb_end = [](Bone end) {
    return end == Bone::kHandL || end == Bone::kHandR || end == Bone::kFootL || end == Bone::kFootR;
  };
  while (!map.Has(parent) && !is_limb_end(parent)) parent = *ParentBone(parent);
  return parent;
}

// Metres from the lower ankle down to the floor.
float AnkleHeight(const Model& model, const Figure& figure, const JointPlaces& upright,
                  const std::vector<std::optional<Bone>>& carriers, const TPoseFit& pose) {
  const PerBone<Vec3>& joint = pose.humanoid.position;
  const float ankle = std::min(joint[Bone::kFootL].y, joint[Bone::kFootR].y);
  const float leg = joint[Bone::kUpperLegL].y - joint[Bone::kFootL].y;
  const auto is_low = [&](int node) {
    return carriers[node] >= Bone::kLowerLegL && carriers[node] <= Bone::kToeR;
  };
  float sole = std::numeric_limits<float>::max();
  for (std::size_t i = 0; i < figure.vertices.size(); ++i) {
    const int node = model.vertices[i].nodes[0];
    if (model.vertices[i].weights[0] <= 0 || !is_low(node)) continue;
    sole = std::min(sole, pose.Place(*carriers[node], figure.vertices[i]).y);
  }
  if (sole < ankle + 0.1F * leg && sole > ankle - leg) return ankle - sole;

  float lowest = ankle;
  for (int node = 0; node < figure.skeleton.size(); ++node) {
    if (!is_low(node) || IsControlName(figure.names[node])) continue;
    lowest = std::min(lowest, pose.Place(*carriers[node], figure.skeleton.Position(node)).y);
  }
  const float drop = ankle - lowest;
  const bool has_toes = drop > 0.02F * leg;
  const float in_file = std::min(upright.joint[Bone::kFootL].y, upright.joint[Bone::kFootR].y);
  const bool floor_is_plausible = has_toes
                                      ? in_file > drop - 0.02F * leg && in_file < drop + 0.08F * leg
                                      : in_file > 0 && in_file < 0.16F * leg;
  if (floor_is_plausible) return in_file;
  return has_toes ? drop + 0.02F * leg : 0.09F * leg;
}

Vec3 FindEyes(const Model& model, const TPoseFit& pose, float size) {
  const Humanoid& body = pose.humanoid;
  const Vec3 head = body.position[Bone::kHead];
  if (body.present[Bone::kEyeL] && body.present[Bone::kEyeR]) {
    return 0.5F * (body.position[Bone::kEyeL] + body.position[Bone::kEyeR]);
  }
  if (model.declared_eyes) {
    // Exporters fill in a point straight above the head joint when nobody chose one.
    const Vec3 offset = pose.Place(Bone::kHead, *model.declared_eyes) - head;
    if (-offset.z > 0.02F * size && glm::length(offset) < size) return head + offset;
  }
  // Rigs put the head's joint anywhere from the jaw to the ears. One that is high over the
  // shoulders is near the eyes' level, and taking it so brings the shoulders to the wearer's.
  constexpr float kShoulderHeight = 0.86F;  // A person's, in eye heights.
  constexpr float kLeastRise = 0.02F;       // Metres from an adult's head joint to the eyes.
  constexpr float kMostRise = 0.07F;
  constexpr float kEyesAhead = 0.09F;
  const float shoulders =
      (body.position[Bone::kUpperArmL].y + body.position[Bone::kUpperArmR].y) / 2;
  const float rise = (shoulders / kShoulderHeight - head.y) / size;
  return head + size * Vec3(0, std::clamp(rise, kLeastRise, kMostRise), -kEyesAhead);
}

void PlaceAbsentFingers(const JointPlaces& scene, Side side, float size, TPoseFit& pose) {
  // An adult's knuckles from the right wrist, and the lengths of the fingers' segments.
  constexpr std::array<Vec3, kFingerCount> kKnuckles = {{{0.025F, -0.01F, -0.025F},
                                                         {0.09F, 0, -0.025F},
                                                         {0.092F, 0, -0.003F},
                                                         {0.087F, 0, 0.017F},
                                                         {0.08F, 0, 0.035F}}};
  constexpr std::array<float, kJointsPerFinger> kSegments = {0.04F, 0.027F, 0.023F};
  Humanoid& body = pose.humanoid;
  const Vec3 mirror(measure::OutwardAxis(side).x, 1, 1);
  for (int finger = 0; finger < kFingerCount; ++finger) {
    Vec3 along = mirror * (finger == 0 ? glm::normalize(Vec3(1, -0.3F, -0.9F)) : Vec3(1, 0, 0));
    Vec3 next = body.position[OnSide(Bone::kHandL, side)] + size * mirror * kKnuckles[finger];
    float stretch = size;
    std::optional<Bone> last;
    for (int joint = 0; joint < kJointsPerFinger; ++joint) {
      const Bone bone = FingerBone(side, static_cast<Finger>(finger), joint);
      if (!body.present[bone]) body.position[bone] = next;
      if (body.present[bone] && last) {
        const Vec3 segment = body.position[bone] - body.position[*last];
        along = UnitOr(segment, along);
        stretch = glm::length(segment) / kSegments[joint - 1];
      }
      if (body.present[bone]) last = bone;
      next = body.position[bone] + along * stretch * kSegments[joint];
    }
    const std::optional<Vec3>& tip = scene.fingertip[side][finger];
    pose.fingertips[side][finger] = tip && last ? pose.Place(*last, *tip) : next;
    if (!tip || !last) continue;
    // Joints that the finger lacks share what is left of it.
    int joint = 0;
    while (FingerBone(side, static_cast<Finger>(finger), joint) != *last) ++joint;
    for (int absent = joint + 1; absent < kJointsPerFinger; ++absent) {
      body.position[FingerBone(side, static_cast<Finger>(finger), absent)] = glm::mix(
          body.position[*last], pose.fingertips[side][finger],
          static_cast<float>(absent - joint) / static_cast<float>(kJointsPerFinger - joint));
    }
  }
}

void PlaceAbsentBones(const Model& model, const JointPlaces& scene, TPoseFit& pose) {
  Humanoid& body = pose.humanoid;
  const float size = Stature(body.position) / kUsualStature;
  body.eyes = FindEyes(model, pose, size);
  if (!body.present[Bone::kJaw]) {
    body.position[Bone::kJaw] = body.position[Bone::kHead] + size * Vec3(0, 0, -0.03F);
  }
  for (const Side side : kSides) {
    const Bone eye = OnSide(Bone::kEyeL, side);
    if (!body.present[eye])
      body.position[eye] = body.eyes + 0.032F * size * measure::OutwardAxis(side);
    const Bone toe = OnSide(Bone::kToeL, side);
    const Vec3 ankle = body.position[OnSide(Bone::kFootL, side)];
    if (!body.present[toe]) {
      body.position[toe] = {ankle.x, std::min(ankle.y, 0.02F * size), ankle.z - 0.13F * size};
    }
    PlaceAbsentFingers(scene, side, size, pose);
  }
}

}  // namespace

TPoseFit FitTPose(const Model& model, const Figure& figure, const BoneMap& map,
                  const std::vector<std::optional<Bone>>& carriers,
                  std::vector<std::string>& warnings) {
  const JointPlaces scene = FindJointPlaces(figure, map);
  const CharacterAxes facing = FindCharacterAxes(figure.skeleton, map);
  TPoseFit pose;
  pose.metres_per_unit = ChooseUnit(model.metres_per_unit, Stature(scene.joint), warnings);
  pose.body_from_scene = glm::normalize(
      glm::quat_cast(glm::transpose(glm::mat3(facing.right, facing.up, -facing.Ahead()))));

  const JointPlaces upright = Transformed(scene, pose.body_from_scene, pose.metres_per_unit);
  const PerBone<Quat> turns = Straighten(upright, map, !model.vertices.empty());
  Humanoid& body = pose.humanoid;
  for (const Bone bone : kBones) {
    body.present[bone] = map.Has(bone);
    if (bone != Bone::kHips) body.position[bone] = pose.Place(Holder(map, bone), scene.joint[bone]);
    const Quat turn = glm::normalize(turns[bone]);
    pose.from_scene[bone] = {body.position[bone] - turn * upright.joint[bone],
                             turn * pose.body_from_scene};
  }

  const float ankle = std::min(body.position[Bone::kFootL].y, body.position[Bone::kFootR].y);
  const float lift = AnkleHeight(model, figure, upright, carriers, pose) - ankle;
  for (const Bone bone : kBones) {
    body.position[bone].y += lift;
    pose.from_scene[bone].position.y += lift;
  }
  body.stance_drop = MeasureStanceDrop(figure.skeleton, map, upright, ankle + lift);
  PlaceAbsentBones(model, scene, pose);
  return pose;
}

}  // namespace sinew
