#include "solver/stages/arms/holding.h"

#include "solver/math/sanitise.h"
#include "solver/math/segments.h"

namespace sinew {
namespace {

bool IsPoint(const Vec3& point) { return Sanitise({point, kNoRotation}).has_value(); }

bool IsSoundGrasp(const Grasp& grasp) {
  const auto is_sound = [](const auto& surface) {
    if (const auto* plane = std::get_if<Plane>(&surface)) {
      return IsPoint(plane->point) && IsPoint(plane->normal) && Length(plane->normal) > 1e-3F;
    }
    const auto* capsule = std::get_if<Capsule>(&surface);
    return capsule == nullptr || (IsPoint(capsule->start) && IsPoint(capsule->end) &&
                                  capsule->radius >= 0 && capsule->radius < 1e3F);
  };
  return grasp.fingers >= 0 && grasp.fingers <= 1 && grasp.thumb >= 0 && grasp.thumb <= 1 &&
         std::ranges::all_of(grasp.surfaces, is_sound);
}

}  // namespace

const char* FindBadHolding(const GameState& game) {
  for (const Side side : kSides) {
    if (const auto& goal = game.item_goals[side]; goal && !Sanitise(*goal)) return "item goal";
    if (const auto& grasp = game.grasps[side]; grasp && !IsSoundGrasp(*grasp)) return "grasp";
  }
  return nullptr;
}

Transform WristForItem(Side side, const Mount& mount, const Transform& world_from_item,
                       float scale) {
  Transform hand_from_item = mount.BoneFrom(mount.socket_from_item, scale);
  hand_from_item.position *= scale;
  return Transform{world_from_item.position, Unit(world_from_item.orientation)} *
         Inverse(hand_from_item) * Transform{Vec3(0), glm::conjugate(WristFromHand(side))};
}

std::optional<Grasp> GraspOf(const Grasp* asked, const Mount* handle, const Transform& hand,
                             const Placement& placement) {
  if (asked == nullptr && handle == nullptr) return std::nullopt;
  const float shrink = 1 / placement.scale;
  Grasp grasp = asked != nullptr ? *asked : Grasp();
  if (std::ranges::all_of(grasp.surfaces,
                          [](const auto& surface) { return surface.index() == 0; })) {
    if (handle == nullptr) return grasp;
    const Vec3 middle(0, 0, handle->handle_radius);
    const Vec3 half = kUp * (handle->handle_length / 2);
    grasp.surfaces[0] = Placed(handle->bone_from_socket,
                               {middle - half, middle + half, handle->handle_radius}, shrink);
    return grasp;
  }
  Transform hand_from_world = Inverse(placement.ToWorld(hand));
  hand_from_world.position *= shrink;
  for (auto& surface : grasp.surfaces) {
    if (auto* capsule = std::get_if<Capsule>(&surface)) {
      *capsule = Placed(hand_from_world, *capsule, shrink);
    } else if (auto* plane = std::get_if<Plane>(&surface)) {
      *plane = {hand_from_world * (plane->point * shrink),
                hand_from_world.orientation * UnitOr(plane->normal, kUp)};
    }
  }
  return grasp;
}

Transform PlaceSocket(Bone bone, const Transform& bone_from_socket, const Humanoid& humanoid,
                      const BodyPose& body, const Placement& placement) {
  Vec3 joint(0);
  Bone above = bone;
  while (above > Bone::kToeR) {
    const Bone parent = ParentBone(above).value_or(Bone::kHips);
    joint += body.turn[parent] * (humanoid.position[above] - humanoid.position[parent]);
    above = parent;
  }
  return placement.ToWorld(Transform{joint + body.position[above], body.turn[bone]} *
                           bone_from_socket);
}

void WriteItems(const EquippedRig& equipped, const Humanoid& humanoid, const BodyPose& body,
                const Placement& placement, Pose& pose) {
  pose.items.clear();
  for (const Mount& mount : equipped.mounts) {
    pose.items.push_back(
        PlaceSocket(mount.bone, mount.bone_from_socket, humanoid, body, placement) *
        mount.socket_from_item);
  }
}

void UnrollItem(const Held& held, float roll, Pose& pose) {
  const Transform handle_from_item =
      Transform{{0, 0, -held.mount.handle_radius}} * held.mount.socket_from_item;
  Transform& item = pose.items[held.index];
  item = item * Inverse(handle_from_item) * Transform{Vec3(0), AboutY(-roll)} * handle_from_item;
}

}  // namespace sinew
