#include "solver/rig/bone_map/by_topology.h"

#include <algorithm>
#include <vector>

#include "solver/rig/bone_map/directions.h"
#include "solver/rig/bone_map/limb.h"

namespace sinew {
namespace {

constexpr float kThickestNeck = 0.85F;  // In radii of its head.

int TopKnownNode(const BoneMap& map, LimbKind kind, Side side) {
  for (const Bone bone : LimbBones(kind, side)) {
    if (map.Has(bone)) return map[bone];
  }
  return kNoNode;
}

// Where the limb that holds `top` leaves the trunk.
int FindFork(const Skeleton& skeleton, const BoneMap& map, int top, int twin, float min_length) {
  int fork = twin == kNoNode ? kNoNode : skeleton.CommonAncestor(top, twin);
  if (twin == kNoNode) {
    const int lower = skeleton.AncestorAtDistance(top, min_length);
    fork = skeleton.AncestorWithChildren(skeleton.AncestorAtDistance(lower, min_length), 3);
  }
  for (const int node : skeleton.Between(fork, top)) {
    if (map.BoneAt(node) && !LimbOf(*map.BoneAt(node))) fork = node;
  }
  return fork;
}

std::optional<LimbFit> FitKnownLimb(const Figure& figure, const BoneMap& map, LimbKind kind,
                                    Side side, float min_length) {
  const Skeleton& skeleton = figure.skeleton;
  const int top = TopKnownNode(map, kind, side);
  if (top == kNoNode) return std::nullopt;
  LimbSearch search{.kind = kind, .min_length = min_length};
  int last = top;
  for (std::size_t i = 0; i < search.known.size(); ++i) {
    const int node = map[LimbBones(kind, side)[i]];
    if (!skeleton.IsAtOrAbove(last, node)) continue;
    search.known[i] = last = node;
  }
  const int twin = TopKnownNode(map, kind, side == kLeft ? kRight : kLeft);
  const int fork = FindFork(skeleton, map, top, twin, min_length);
  if (fork == kNoNode) return std::nullopt;
  search.chain = skeleton.Between(fork, last);
  const std::vector<int> below = MainChain(figure, last);
  search.chain.insert(search.chain.end(), below.begin(), below.end());

  const std::vector<int> twin_chain = skeleton.Between(fork, twin);
  const int twin_first = twin_chain.empty() ? twin : twin_chain.front();
  search.midline =
      twin == kNoNode
          ? skeleton.Position(fork)
          : 0.5F * (skeleton.Position(search.chain.front()) + skeleton.Position(twin_first));
  std::erase_if(search.chain, [&](int node) {
    return map.BoneAt(node) && std::ranges::find(search.known, node) == search.known.end();
  });
  return FitLimb(figure, search);
}

// A hand or foot that hangs outside its limb, as rigs made for inverse kinematics have them.
int FindDetachedEnd(const Figure& figure, const BoneMap& map, int upper, int lower) {
  const Skeleton& skeleton = figure.skeleton;
  const Vec3 end = EstimateLimbEnd(figure, upper, lower);
  float nearest = 0.45F * skeleton.Distance(upper, lower);
  int found = kNoNode;
  for (int node = 0; node < skeleton.size(); ++node) {
    const float gap = glm::distance(skeleton.Position(node), end);
    if (gap >= nearest || figure.patches[node].vertices == 0 || !figure.may_be_bone[node]) continue;
    const bool is_free = std::ranges::none_of(kBones, [&](Bone bone) {
      return skeleton.IsAtOrAbove(node, map[bone]) ||
             (SideOf(bone) && skeleton.IsAncestor(map[bone], node));
    });
    if (!is_free || skeleton.IsAncestor(found, node)) continue;
    nearest = gap;
    found = node;
  }
  return found;
}

// Where the legs meet the trunk.
int FindHips(const Figure& figure, const BoneMap& map, int girdle, const Vec3& up) {
  const Skeleton& skeleton = figure.skeleton;
  const int left = map[Bone::kUpperLegL];
  const int right = map[Bone::kUpperLegR];
  const Vec3 thighs = 0.5F * (skeleton.Position(left) + skeleton.Position(right));
  const auto gap = [&](int node) {
    return std::abs(glm::dot(skeleton.Position(node) - thighs, up));
  };
  const int legs_fork = skeleton.CommonAncestor(left, right);
  const int meeting = skeleton.CommonAncestor(legs_fork, girdle);
  const float far = skeleton.Distance(left, map[Bone::kLowerLegL]);
  if (meeting == kNoNode || gap(meeting) > far) {
    // They meet only at a root on the floor.
    if (legs_fork != meeting && gap(legs_fork) <= far) return legs_fork;
    for (const int node : skeleton.Between(meeting, girdle)) {
      if (gap(node) <= far) return node;
    }
    return meeting;
  }
  // 3ds Max's Biped hangs the thighs from the spine, which hangs from the pelvis.
  const int parent = skeleton.Parent(meeting);
  const bool parent_is_pelvis = parent != kNoNode &&
                                (figure.patches[parent].vertices > 0 || !figure.has_skin) &&
                                gap(parent) < 0.5F * gap(meeting) && !map.BoneAt(parent);
  return parent_is_pelvis ? parent : meeting;
}

// How much of the figure is at or below a node: vertices, or without a mesh, nodes.
int Bulk(const Figure& figure, int node) {
  if (!figure.has_skin) return figure.skeleton.DescendantCount(node) + 1;
  int vertices = 0;
  for (const int below : figure.skeleton.Subtree(node)) vertices += figure.patches[below].vertices;
  return vertices;
}

// The child with most bulk among those that are accepted.
template <typename Accept>
int BulkiestChild(const Figure& figure, int node, Accept accept) {
  int best = kNoNode;
  int most = 0;
  for (const int child : figure.skeleton.Children(node)) {
    if (!figure.IsLiving(child) || !accept(child)) continue;
    const int bulk = Bulk(figure, child) + 1;
    if (bulk <= most) continue;
    best = child;
    most = bulk;
  }
  return best;
}

// Whether the last node of a chain up the neck is only the top of the head.
bool IsCrown(const Figure& figure, std::span<const int> chain) {
  const Skeleton& skeleton = figure.skeleton;
  const int last = chain.back();
  if (chain.size() < 3 || figure.reach[last] > 0) return false;
  const int before = chain[chain.size() - 2];
  if (figure.patches[before].vertices == 0 && figure.patches[last].vertices > 0) return false;
  if (figure.has_skin)
    return figure.patches[before].Radius() > kThickestNeck * figure.patches[last].Radius();
  return skeleton.Distance(before, last) >
         0.8F * skeleton.Distance(chain[chain.size() - 3], before);
}

// Where most of what is left parts from a chain up the neck.
std::size_t BulkiestPlace(const Figure& figure, std::span<const int> chain) {
  std::size_t place = 0;
  int most = 0;
  for (std::size_t i = 0; i < chain.size(); ++i) {
    const int own =
        Bulk(figure, chain[i]) - (i + 1 < chain.size() ? Bulk(figure, chain[i + 1]) : 0);
    if (own < most) continue;
    place = IsCrown(figure, chain.first(i + 1)) ? i - 1 : i;
    most = own;
  }
  return place;
}

// Whether `chain[place]` is only a neck, however many vertices it has, under a joint that carries a
// head's skin. `rise` is the height of that joint over the arms.
bool IsNeckUnderHead(const Figure& figure, std::span<const int> chain, std::size_t place,
                     float rise, const Vec3& up) {
  constexpr float kHighestHead = 0.17F;  // Of the figure's extent; hats and hair start higher.
  constexpr float kSmallestHead =
      0.5F;  // In radii of the neck's skin, which may take in shoulders.
  constexpr float kLeastSwelling = 1.3F;  // A head's radius over its neck's.
  constexpr float kLeastSkinRise = 0.2F;  // In radii: a head's skin is above its joint.
  const auto stands_on_joint = [&](int node) {
    const SkinPatch& skin = figure.patches[node];
    return skin.vertices > 0 && glm::dot(skin.centre - figure.skeleton.Position(node), up) >
                                    kLeastSkinRise * skin.Radius();
  };
  const auto radius = [&](std::size_t at) { return figure.patches[chain[at]].Radius(); };
  const bool swells = place > 0 && radius(place) > kLeastSwelling * radius(place - 1) &&
                      stands_on_joint(chain[place]) &&
                      radius(place) > kThickestNeck * radius(place + 1);
  const Vec3 past_skin =
      figure.skeleton.Position(chain[place + 1]) - figure.patches[chain[place]].centre;
  return !swells && rise < kHighestHead * figure.extent && stands_on_joint(chain[place + 1]) &&
         glm::dot(past_skin, up) > 0 && radius(place + 1) > kSmallestHead * radius(place);
}

bool EndsBranch(const Figure& figure, int node) {
  return figure.may_be_bone[node] &&
         std::ranges::none_of(figure.skeleton.Children(node),
                              [&](int child) { return figure.may_be_bone[child]; });
}

// Whether most branches end in a node with no skin of its own, as some exporters make them all.
bool MarksItsEnds(const Figure& figure) {
  int lead = 0;
  for (int node = 0; node < figure.skeleton.size(); ++node) {
    const int parent = figure.skeleton.Parent(node);
    if (parent == kNoNode || !EndsBranch(figure, node)) continue;
    if (figure.patches[node].vertices > 0) {
      --lead;
    } else if (figure.patches[parent].vertices > 0 &&
               figure.skeleton.DescendantCount(parent) == 1) {
      ++lead;
    }
  }
  return lead > 0;
}

// Whether the node is the head's end marker, to which automatic weights gave the skull. Its parent
// then keeps the jaw, which unlike a neck is about as wide and deep as the skull.
bool IsMarkerInSkull(const Figure& figure, int node, const Vec3& across, const Vec3& up) {
  constexpr float kSlimmestJaw = 0.75F;  // Of the skull. A neck is about 0.6 as deep.
  const int parent = figure.skeleton.Parent(node);
  const SkinPatch& jaw = figure.patches[parent];
  const auto is_as_wide = [&](const Vec3& direction) {
    return jaw.Width(direction) > kSlimmestJaw * figure.patches[node].Width(direction);
  };
  return EndsBranch(figure, node) && is_as_wide(across) && is_as_wide(glm::cross(across, up)) &&
         glm::dot(jaw.centre - figure.skeleton.Position(parent), up) > 0 && MarksItsEnds(figure);
}

}  // namespace

int FindHead(const Figure& figure, int girdle, const std::array<int, 2>& upper_arms,
             const Vec3& up) {
  constexpr std::size_t kLongestNeck = 6;
  const Skeleton& skeleton = figure.skeleton;
  const Vec3 left = skeleton.Position(upper_arms[kLeft]);
  const Vec3 right = skeleton.Position(upper_arms[kRight]);
  const auto is_central = [&](int node) {
    return std::abs(measure::FractionAlong(left, right, skeleton.Position(node)) - 0.5F) < 0.25F;
  };
  const auto rise = [&](int from, int to) {
    return glm::dot(skeleton.Position(to) - skeleton.Position(from), up);
  };
  const float slack = 0.1F * glm::distance(left, right);
  std::vector<int> chain;
  int next = BulkiestChild(figure, girdle, [&](int child) {
    return !skeleton.IsAtOrAbove(child, upper_arms[kLeft]) &&
           !skeleton.IsAtOrAbove(child, upper_arms[kRight]) && is_central(child) &&
           rise(girdle, child) > -slack &&
           rise(upper_arms[kLeft], MainChain(figure, child).back()) > -figure.reach[child] - slack;
  });
  while (next != kNoNode && chain.size() < kLongestNeck) {
    chain.push_back(next);
    next = BulkiestChild(figure, next, [&](int child) {
      return is_central(child) && rise(chain.back(), child) > -slack && !figure.IsTip(child);
    });
  }
  if (chain.empty()) return kNoNode;
  std::size_t head = BulkiestPlace(figure, chain);
  if (head + 1 < chain.size() &&
      IsNeckUnderHead(figure, chain, head, rise(upper_arms[kLeft], chain[head + 1]), up)) {
    ++head;
  }
  // Only with a neck to spare: a lone joint under the skull is the neck, however thick.
  if (head >= 2 && IsMarkerInSkull(figure, chain[head], UnitOr(right - left, Vec3(0)), up)) --head;
  return chain[head];
}

void MapLimbsByTopology(const Figure& figure, float min_length, BoneTier tier, BoneMap& map) {
  for (const LimbKind kind : kLimbKinds) {
    for (const Side side : kSides) {
      const auto [upper, lower, end] = LimbBones(kind, side);
      if (map.Has(upper) && map.Has(lower) && map.Has(end)) continue;
      if (const std::optional<LimbFit> fit = FitKnownLimb(figure, map, kind, side, min_length)) {
        map.Offer(upper, fit->nodes[0], tier);
        map.Offer(lower, fit->nodes[1], tier);
        map.Offer(end, fit->nodes[2], tier);
      }
      if (map.Has(upper) && map.Has(lower) && !map.Has(end)) {
        map.Offer(end, FindDetachedEnd(figure, map, map[upper], map[lower]), tier);
      }
    }
  }
}

void MapTrunkEndsByTopology(const Figure& figure, BoneTier tier, BoneMap& map) {
  const Skeleton& skeleton = figure.skeleton;
  for (const Bone bone :
       {Bone::kUpperArmL, Bone::kUpperArmR, Bone::kUpperLegL, Bone::kUpperLegR, Bone::kLowerLegL}) {
    if (!map.Has(bone)) return;
  }
  const auto sum = [&](Bone left) {
    return skeleton.Position(map(left, kLeft)) + skeleton.Position(map(left, kRight));
  };
  const Vec3 up =
      measure::SnapToAxis(UnitOr(sum(Bone::kUpperArmL) - sum(Bone::kUpperLegL), kUp), Degrees(25));
  const std::array<int, 2> arms = {map[Bone::kUpperArmL], map[Bone::kUpperArmR]};
  const int girdle = skeleton.CommonAncestor(arms[kLeft], arms[kRight]);
  // What a name made a part of the spine, or the neck, can be needed more as hips or head.
  const auto claim = [&](Bone bone, int node) {
    const std::optional<Bone> taken = map.BoneAt(node);
    if (taken && !SideOf(*taken) && taken != Bone::kHips && map.Tier(*taken) == BoneTier::kPreset) {
      map.Drop(*taken);
    }
    map.Offer(bone, node, tier);
  };
  if (!map.Has(Bone::kHips)) claim(Bone::kHips, FindHips(figure, map, girdle, up));
  for (int fork = girdle; fork != kNoNode && !map.Has(Bone::kHead); fork = skeleton.Parent(fork)) {
    // The arms may hang from a yoke of their own, beside the neck.
    if (fork == map[Bone::kHips] || (fork != girdle && fork != skeleton.Parent(girdle))) break;
    claim(Bone::kHead, FindHead(figure, fork, arms, up));
  }
}

}  // namespace sinew
