#include "solver/rig/bone_map/extremities.h"

#include <algorithm>
#include <vector>

#include "solver/rig/bone_map/directions.h"
#include "solver/rig/bone_map/facing.h"
#include "solver/rig/bone_map/limb.h"

namespace sinew {
namespace {

using Chain = std::vector<int>;

struct HandPlace {
  int node = kNoNode;  // The hand or, without one, the forearm.
  int forearm = kNoNode;
  Vec3 wrist{0};
  float forearm_length = 0;
};

HandPlace FindHandPlace(const Figure& figure, const BoneMap& map, Side side) {
  const auto [upper, lower, end] = LimbBones(LimbKind::kArm, side);
  HandPlace hand{.node = map.Has(end) ? map[end] : map[lower], .forearm = map[lower]};
  hand.wrist = map.Has(end) ? figure.skeleton.Position(map[end])
                            : EstimateLimbEnd(figure, map[upper], map[lower]);
  hand.forearm_length = glm::distance(hand.wrist, figure.skeleton.Position(map[lower]));
  return hand;
}

// Every unbranched run of nodes that ends the arm, from its last fork to its last joint.
std::vector<Chain> FindDigits(const Figure& figure, const HandPlace& hand) {
  const Skeleton& skeleton = figure.skeleton;
  const auto is_joint = [&](int node) { return figure.IsLiving(node) && !figure.IsTip(node); };
  const auto joints_below = [&](int node) {
    return std::ranges::count_if(skeleton.Children(node), is_joint);
  };
  const int top = skeleton.IsAtOrAbove(hand.forearm, hand.node) ? hand.forearm : hand.node;
  std::vector<Chain> digits;
  for (const int last : skeleton.Subtree(top).subspan(1)) {
    if (last == hand.node || !is_joint(last) || joints_below(last) > 0) continue;
    Chain chain = {last};
    for (int node = skeleton.Parent(last);
         node != hand.node && node != top && joints_below(node) == 1;
         node = skeleton.Parent(node)) {
      chain.insert(chain.begin(), node);
    }
    const float gap = glm::distance(skeleton.Position(chain.front()), hand.wrist);
    const bool in_hand = skeleton.IsAncestor(hand.node, last) && hand.node != hand.forearm;
    if (gap > (in_hand ? 1.0F : 0.4F) * hand.forearm_length) continue;
    if (!IsTwistName(figure.names[last])) digits.push_back(std::move(chain));
  }
  return digits;
}

// Drops helpers and, but for the thumb, the bone within the palm.
Chain Phalanges(const Figure& figure, Chain chain, const Vec3& wrist, bool is_thumb) {
  const auto from_wrist = [&](int node) {
    return glm::distance(figure.skeleton.Position(node), wrist);
  };
  while (chain.size() > 1) {
    const bool in_palm = from_wrist(chain[0]) < 0.45F * from_wrist(chain[1]);
    const bool is_helper = figure.has_skin && !figure.weighted[chain[0]];
    if (!in_palm || (is_thumb && !is_helper)) break;
    chain.erase(chain.begin());
  }
  while (chain.size() > kJointsPerFinger) chain.pop_back();
  return chain;
}

void OfferFinger(const Chain& phalanges, Side side, Finger finger, BoneTier tier, BoneMap& map) {
  for (std::size_t joint = 0; joint < phalanges.size(); ++joint) {
    map.Offer(FingerBone(side, finger, static_cast<int>(joint)), phalanges[joint], tier);
  }
}

std::optional<Finger> FingerOf(const Chain& chain, const BoneMap& map) {
  for (const int node : chain) {
    const std::optional<Bone> bone = map.BoneAt(node);
    if (!bone || *bone < Bone::kThumb1L || *bone > Bone::kLittle3R) continue;
    const int past_thumb = static_cast<int>(*bone) - static_cast<int>(Bone::kThumb1L);
    return static_cast<Finger>(past_thumb / (2 * kJointsPerFinger));
  }
  return std::nullopt;
}

void RenumberNamedFinger(const Figure& figure, const Chain& chain, const HandPlace& hand, Side side,
                         Finger finger, BoneMap& map) {
  const Chain phalanges = Phalanges(figure, chain, hand.wrist, finger == Finger::kThumb);
  std::size_t named = 0;
  for (int joint = 0; joint < kJointsPerFinger; ++joint) {
    const Bone bone = FingerBone(side, finger, joint);
    if (map.Has(bone) &&
        (map.Tier(bone) != BoneTier::kPreset || std::ranges::count(chain, map[bone]) == 0))
      return;
    named += map.Has(bone) ? 1 : 0;
  }
  const int first = map[FingerBone(side, finger, 0)];
  const bool starts_right = std::ranges::count(phalanges, first) > 0;
  if (starts_right && named >= phalanges.size()) return;
  for (int joint = 0; joint < kJointsPerFinger; ++joint) map.Drop(FingerBone(side, finger, joint));
  OfferFinger(phalanges, side, finger, BoneTier::kPreset, map);
}

// Puts the thumb first, and the others in their order across the hand.
void SortFromThumb(const Figure& figure, const HandPlace& hand, std::vector<Chain>& digits) {
  const auto knuckle = [&](const Chain& chain) {
    return figure.skeleton.Position(Phalanges(figure, chain, hand.wrist, false).front()) -
           hand.wrist;
  };
  const auto last_joint = [&](const Chain& chain) {
    return figure.skeleton.Position(chain.back()) - hand.wrist;
  };
  Vec3 along(0);
  for (const Chain& chain : digits) along += last_joint(chain);
  along = UnitOr(along, kUp);
  std::ranges::stable_sort(digits, std::less(),
                           [&](const Chain& chain) { return glm::dot(last_joint(chain), along); });
  const Vec3 thumb = last_joint(digits.front());
  Vec3 others(0);
  for (const Chain& chain : std::span(digits).subspan(1)) others += knuckle(chain);
  const Vec3 towards_thumb = Perpendicular(thumb, UnitOr(others, along));
  std::ranges::stable_sort(std::span(digits).subspan(1), std::greater(), [&](const Chain& chain) {
    return glm::dot(knuckle(chain), towards_thumb);
  });
}

// Some rigs number their fingers from 0 and some from 1. Five digits include a thumb.
void ForgetMiscountedFingers(const std::vector<Chain>& digits, Side side, BoneMap& map) {
  if (map.Has(FingerBone(side, Finger::kThumb, 0)) || !FingerOf(digits.front(), map)) return;
  for (const Chain& chain : digits) {
    for (const int node : chain) {
      const std::optional<Bone> bone = map.BoneAt(node);
      if (bone && map.Tier(*bone) == BoneTier::kPreset) map.Drop(*bone);
    }
  }
}

void MapFingersOfHand(const Figure& figure, Side side, BoneTier tier, BoneMap& map) {
  const HandPlace hand = FindHandPlace(figure, map, side);
  std::vector<Chain> digits = FindDigits(figure, hand);
  for (const Chain& chain : digits) {
    if (const auto finger = FingerOf(chain, map))
      RenumberNamedFinger(figure, chain, hand, side, *finger, map);
  }
  // Slots for props are single nodes, beside fingers that are longer.
  const auto is_short = [](const Chain& chain) { return chain.size() < 2; };
  if (digits.size() > kFingerCount) std::erase_if(digits, is_short);
  if (digits.size() < 2 || digits.size() > kFingerCount) return;
  if (digits.size() < 4 && std::ranges::all_of(digits, is_short)) return;
  SortFromThumb(figure, hand, digits);
  if (digits.size() == kFingerCount) ForgetMiscountedFingers(digits, side, map);
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const auto finger = i == 3 && digits.size() == 4 ? Finger::kLittle : static_cast<Finger>(i);
    if (FingerOf(digits[i], map) || map.Has(FingerBone(side, finger, 0))) continue;
    OfferFinger(Phalanges(figure, digits[i], hand.wrist, i == 0), side, finger, tier, map);
  }
}

}  // namespace

void MapFingers(const Figure& figure, BoneTier tier, BoneMap& map) {
  for (const Side side : kSides) MapFingersOfHand(figure, side, tier, map);
}

void MapEyesByPlace(const Figure& figure, BoneMap& map) {
  constexpr std::size_t kMostCandidates = 200;
  if (map.Has(Bone::kEyeL) || map.Has(Bone::kEyeR)) return;
  const Skeleton& skeleton = figure.skeleton;
  const CharacterAxes axes = FindCharacterAxes(skeleton, map);
  const int head = map[Bone::kHead];
  const auto place = [&](int node) {
    const Vec3 offset =
        (skeleton.Position(node) - skeleton.Position(head)) * figure.metres_per_unit;
    return Vec3(glm::dot(offset, axes.right), glm::dot(offset, axes.up),
                glm::dot(offset, axes.Ahead()));
  };
  std::vector<int> candidates;
  for (const int node : skeleton.Subtree(head).subspan(1)) {
    const Vec3 at = place(node);
    const bool is_alone = std::ranges::all_of(skeleton.Children(node), [&](int child) {
      return !figure.IsLiving(child) || figure.IsTip(child);
    });
    if (is_alone && figure.IsLiving(node) && !figure.IsTip(node) &&
        candidates.size() < kMostCandidates &&
        skeleton.Distance(skeleton.Parent(node), head) * figure.metres_per_unit < 0.02F &&
        std::abs(at.x) > 0.01F && std::abs(at.x) < 0.06F && at.y > 0.02F && at.y < 0.15F &&
        at.z > 0.01F) {
      candidates.push_back(node);
    }
  }
  // Eyeballs have more vertices than lids and brows.
  std::ranges::stable_sort(candidates, std::greater(),
                           [&](int node) { return figure.patches[node].vertices; });
  if (!figure.has_skin && candidates.size() != 2) return;
  for (const int left : candidates) {
    for (const int right : candidates) {
      if (place(left).x > 0 || glm::distance(place(left) * Vec3(-1, 1, 1), place(right)) > 0.005F)
        continue;
      map.Offer(Bone::kEyeL, left, BoneTier::kStructure);
      map.Offer(Bone::kEyeR, right, BoneTier::kStructure);
      return;
    }
  }
}

}  // namespace sinew
