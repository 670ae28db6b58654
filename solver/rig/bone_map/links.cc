// The bones between those without which there is no humanoid.

#include <algorithm>
#include <vector>

#include "solver/rig/bone_map/by_topology.h"
#include "solver/rig/bone_map/directions.h"
#include "solver/rig/bone_map/facing.h"

namespace sinew {
namespace {

constexpr std::array<Bone, 3> kSpineBones = {Bone::kSpine, Bone::kChest, Bone::kUpperChest};
constexpr float kShortestLink = 0.01F;  // Metres.

bool AreApart(const Figure& figure, int a, int b) {
  return figure.skeleton.Distance(a, b) * figure.metres_per_unit > kShortestLink;
}

int FindNeck(const Figure& figure, const BoneMap& map, int girdle, const Vec3& up) {
  const Skeleton& skeleton = figure.skeleton;
  const int head = map[Bone::kHead];
  for (const int node : skeleton.Between(skeleton.CommonAncestor(girdle, head), head)) {
    const bool above_spine = std::ranges::none_of(
        kSpineBones, [&](Bone bone) { return skeleton.IsAtOrAbove(node, map[bone]); });
    if (above_spine &&
        skeleton.IsAncestor(map[Bone::kHips], node) ==
            skeleton.IsAncestor(map[Bone::kHips], head) &&
        AreApart(figure, node, head) &&
        glm::dot(skeleton.Position(node) - skeleton.Position(girdle), up) >= 0) {
      return node;
    }
  }
  // 3ds Max's Biped hangs the clavicles from the neck.
  const float over_arms =
      glm::dot(skeleton.Position(girdle) - skeleton.Position(map[Bone::kUpperArmL]), up);
  const bool girdle_is_neck = skeleton.IsAncestor(girdle, head) &&
                              over_arms * figure.metres_per_unit > kShortestLink &&
                              !skeleton.Between(map[Bone::kHips], girdle).empty();
  return girdle_is_neck ? girdle : kNoNode;
}

// Whether the node bends the trunk at hips that lie at the waist, as where the pelvis bone points
// down from the start of the spine. It may have no skin, and yet is no helper: no leg hangs from
// it.
bool IsWaist(const Figure& figure, const BoneMap& map, int node) {
  constexpr float kLowestWaist = 0.25F;  // Of the way from thighs to arms; most hips are under 0.2.
  const Skeleton& skeleton = figure.skeleton;
  const auto middle = [&](Bone left) {
    return 0.5F * (skeleton.Position(map(left, kLeft)) + skeleton.Position(map(left, kRight)));
  };
  return !AreApart(figure, node, map[Bone::kHips]) && !IsControlName(figure.names[node]) &&
         !skeleton.IsAncestor(node, map[Bone::kUpperLegL]) &&
         measure::FractionAlong(middle(Bone::kUpperLegL), middle(Bone::kUpperArmL),
                                skeleton.Position(node)) > kLowestWaist;
}

// The nodes from above the hips to below the neck that are, or could be, bones of the spine.
std::vector<int> SpineCandidates(const Figure& figure, const BoneMap& map) {
  const Skeleton& skeleton = figure.skeleton;
  const int top = map.Has(Bone::kNeck) ? map[Bone::kNeck] : map[Bone::kHead];
  const std::vector<int> path =
      skeleton.Between(skeleton.CommonAncestor(map[Bone::kHips], top), top);
  std::vector<int> candidates;
  int below = map[Bone::kHips];
  for (std::size_t i = 0; i < path.size(); ++i) {
    const int node = path[i];
    const bool has_skin = figure.patches[node].vertices > 0;
    const int next = i + 1 < path.size() ? path[i + 1] : top;
    const bool is_folded = !AreApart(figure, next, below) && AreApart(figure, node, below);
    const bool stands_alone = !is_folded && (has_skin || AreApart(figure, node, next)) &&
                              (AreApart(figure, node, below) || (has_skin && candidates.empty()));
    if (!map.BoneAt(node) && (!stands_alone || IsControlName(figure.names[node]))) continue;
    candidates.push_back(node);
    below = node;
  }
  const bool has_room = !map.Has(Bone::kSpine) && candidates.size() < kSpineBones.size();
  if (has_room && !candidates.empty() && AreApart(figure, candidates.front(), map[Bone::kHips])) {
    const auto first = std::ranges::find(path, candidates.front());
    if (first != path.begin() && IsWaist(figure, map, *std::prev(first))) {
      candidates.insert(candidates.begin(), *std::prev(first));
    }
  }
  return candidates;
}

// Three bones of a longer spine: its top, and the named ones where they are spread along it.
std::vector<int> SpreadOverLongSpine(const std::vector<int>& nodes, const BoneMap& map) {
  const auto place_of = [&](Bone bone) {
    return std::ranges::find(nodes, map[bone]) - nodes.begin();
  };
  const std::ptrdiff_t top = std::ssize(nodes) - 1;
  const std::ptrdiff_t spine = 2 * place_of(Bone::kSpine) < top ? place_of(Bone::kSpine) : 0;
  std::ptrdiff_t chest = place_of(Bone::kChest);
  if (std::abs(2 * chest - spine - top) > 1) chest = (spine + top + 1) / 2;
  return {nodes[spine], nodes[chest], nodes[top]};
}

// Fills the spine from the bottom. What a name found may move along it; the user's choice stays.
void MapSpine(const Figure& figure, int girdle, BoneTier tier, BoneMap& map) {
  std::vector<int> nodes = SpineCandidates(figure, map);
  std::size_t named = 0;
  for (const Bone bone : kSpineBones) {
    if (!map.Has(bone)) continue;
    if (map.Tier(bone) < BoneTier::kPreset || std::ranges::count(nodes, map[bone]) == 0) return;
    ++named;
  }
  // The upper chest carries the shoulders, if the spine has enough bones below them.
  const auto below_arms = std::ranges::count_if(
      nodes, [&](int ancestor) { return figure.skeleton.IsAtOrAbove(ancestor, girdle); });
  if (below_arms >= std::ssize(kSpineBones)) nodes.resize(below_arms);
  if (named == kSpineBones.size() && map[Bone::kUpperChest] == nodes.back()) return;
  // Two names that span a short spine leave what lies between them a helper.
  if (nodes.size() == kSpineBones.size() && map[Bone::kSpine] == nodes.front() &&
      map[Bone::kChest] == nodes.back()) {
    return;
  }
  if (nodes.size() > kSpineBones.size()) nodes = SpreadOverLongSpine(nodes, map);
  const BoneMap before = map;
  for (const Bone bone : kSpineBones) map.Drop(bone);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::optional<Bone> was = before.BoneAt(nodes[i]);
    map.Offer(kSpineBones[i], nodes[i], was ? before.Tier(*was) : tier);
  }
}

int FindClavicle(const Figure& figure, int girdle, int upper_arm) {
  int found = kNoNode;
  for (const int node : figure.skeleton.Between(girdle, upper_arm)) {
    if (!AreApart(figure, node, upper_arm) || IsControlName(figure.names[node])) continue;
    if (figure.patches[node].vertices > 0) return node;
    if (found == kNoNode || !AreApart(figure, found, girdle)) found = node;
  }
  return found;
}

int FindToe(const Figure& figure, const BoneMap& map, Side side, const Vec3& up) {
  const Skeleton& skeleton = figure.skeleton;
  const int foot = map(Bone::kFootL, side);
  if (foot == kNoNode) return kNoNode;
  const float shin = skeleton.Distance(map(Bone::kLowerLegL, side), foot);
  int found = kNoNode;
  float farthest = 0.05F * shin;
  for (const int node : skeleton.Subtree(foot).subspan(1)) {
    // A helper on the ankle may come between.
    if (skeleton.Distance(skeleton.Parent(node), foot) > 0.05F * shin) continue;
    if (!figure.IsLiving(node) || figure.IsTip(node)) continue;
    const Vec3 offset = skeleton.Position(node) - skeleton.Position(foot);
    const float level = glm::length(Perpendicular(offset, up));
    if (level <= farthest || glm::dot(offset, up) > 0.3F * level) continue;
    if (figure.names[node].HasWord("heel")) continue;
    found = node;
    farthest = level;
  }
  return found;
}

// A toe that moves no skin: the one joint at the ball of the foot, unless it may be an end marker.
int FindBareToe(const Figure& figure, const BoneMap& map, Side side, const Vec3& up) {
  // Of the way from the ankle to the front of the foot's skin. A person's is at about 0.7.
  constexpr float kNearestBall = 0.4F;
  constexpr float kFarthestBall = 0.8F;
  constexpr float kLeastDrop = 0.2F;  // Under the ankle, over the distance ahead of it.
  const Skeleton& skeleton = figure.skeleton;
  const int foot = map(Bone::kFootL, side);
  if (foot == kNoNode || figure.patches[foot].vertices == 0) return kNoNode;
  // What marks the end of a foot marks that of the head too.
  const bool has_markers = std::ranges::any_of(skeleton.Subtree(map[Bone::kHead]), [&](int node) {
    return figure.may_be_bone[node] && figure.IsTip(node);
  });
  const Vec3 ankle = skeleton.Position(foot);
  std::vector<int> found;
  for (const int node : skeleton.Children(foot)) {
    if (!figure.may_be_bone[node] || IsTipName(figure.names[node]) ||
        IsControlName(figure.names[node]) || (has_markers && figure.IsTip(node))) {
      continue;
    }
    const Vec3 offset = skeleton.Position(node) - ankle;
    const Vec3 ahead = UnitOr(Perpendicular(offset, up), Vec3(0));
    const float level = glm::dot(offset, ahead);
    const float front = figure.patches[foot].ReachPast(ankle, ahead);
    if (level > kNearestBall * front && level < kFarthestBall * front &&
        front > figure.patches[foot].ReachPast(ankle, -ahead) &&
        glm::dot(offset, up) < -kLeastDrop * level) {
      found.push_back(node);
    }
  }
  return found.size() == 1 ? found.front() : kNoNode;
}

}  // namespace

void MapLinksByTopology(const Figure& figure, BoneTier tier, BoneMap& map) {
  const Vec3 up = FindCharacterAxes(figure.skeleton, map).up;
  const int girdle = figure.skeleton.CommonAncestor(map[Bone::kUpperArmL], map[Bone::kUpperArmR]);
  if (girdle != kNoNode) map.Offer(Bone::kNeck, FindNeck(figure, map, girdle, up), tier);
  MapSpine(figure, girdle, tier, map);
  for (const Side side : kSides) {
    if (girdle != kNoNode) {
      map.Offer(OnSide(Bone::kShoulderL, side),
                FindClavicle(figure, girdle, map(Bone::kUpperArmL, side)), tier);
    }
    map.Offer(OnSide(Bone::kToeL, side), FindToe(figure, map, side, up), tier);
    // Where names gave the legs, they would have given a toe.
    if (tier == BoneTier::kStructure) {
      map.Offer(OnSide(Bone::kToeL, side), FindBareToe(figure, map, side, up), tier);
    }
  }
}

}  // namespace sinew
