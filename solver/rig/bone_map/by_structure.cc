#include "solver/rig/bone_map/by_structure.h"

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "solver/rig/bone_map/by_topology.h"
#include "solver/rig/bone_map/directions.h"
#include "solver/rig/bone_map/limb.h"

namespace sinew {
namespace {

// Hair and cloth can give a fork hundreds of branches, and a skeleton hundreds of forks.
constexpr std::size_t kMostBranches = 14;
constexpr std::size_t kMostPairs = 40;
constexpr float kOddestLimb = 12;

// Two branches of one fork that could be a left and a right limb.
struct LimbPair {
  int fork = kNoNode;
  std::array<int, 2> branches{};
  std::array<LimbFit, 2> fits;
  Vec3 start{0};   // Midway between the upper joints.
  Vec3 across{0};  // From the first of those to the second.
  Vec3 end{0};
  float length = 0;
  float merit = 0;
};

std::optional<LimbPair> FitPair(const Figure& figure, LimbKind kind, std::array<int, 2> branches,
                                float min_length) {
  const Skeleton& skeleton = figure.skeleton;
  LimbPair pair{.fork = skeleton.Parent(branches[0]), .branches = branches};
  const Vec3 midline = 0.5F * (skeleton.Position(branches[0]) + skeleton.Position(branches[1]));
  for (std::size_t i = 0; i < branches.size(); ++i) {
    const std::optional<LimbFit> fit =
        FitLimb(figure, {kind, MainChain(figure, branches[i]), midline, min_length});
    if (!fit || fit->cost > kOddestLimb) return std::nullopt;
    pair.fits[i] = *fit;
  }
  const auto& [first, second] = pair.fits;
  if (std::abs(first.length - second.length) > 0.2F * first.length) return std::nullopt;
  const std::optional<Side> named_side = figure.names[first.nodes[0]].side;
  if (named_side && named_side == figure.names[second.nodes[0]].side) return std::nullopt;
  pair.across = skeleton.Position(second.nodes[0]) - skeleton.Position(first.nodes[0]);
  pair.start = skeleton.Position(first.nodes[0]) + 0.5F * pair.across;
  pair.end = 0.5F * (first.end + second.end);
  pair.length = 0.5F * (first.length + second.length);
  const float off_centre = glm::dot(skeleton.Position(pair.fork) - pair.start, pair.across);
  if (std::abs(off_centre) >= 0.25F * glm::dot(pair.across, pair.across)) return std::nullopt;
  pair.merit = 3 * std::log(pair.length) - 0.25F * (first.cost + second.cost);
  return pair;
}

std::vector<int> LongestBranches(const Figure& figure, int fork) {
  std::vector<int> branches;
  for (const int child : figure.skeleton.Children(fork)) {
    if (figure.IsLiving(child) && figure.reach[child] > 0.04F * figure.extent) {
      branches.push_back(child);
    }
  }
  std::ranges::stable_sort(branches, std::greater(), [&](int node) { return figure.reach[node]; });
  branches.resize(std::min(branches.size(), kMostBranches));
  return branches;
}

std::vector<LimbPair> FindPairs(const Figure& figure, int root, LimbKind kind, float min_length) {
  constexpr int kMostTries = 3000;
  int tries = 0;
  std::vector<LimbPair> pairs;
  for (const int fork : figure.skeleton.Subtree(root)) {
    const std::vector<int> branches = LongestBranches(figure, fork);
    for (std::size_t a = 0; a < branches.size(); ++a) {
      for (std::size_t b = a + 1; b < branches.size(); ++b) {
        if (figure.reach[branches[b]] < 0.5F * figure.reach[branches[a]]) break;
        if (++tries > kMostTries) break;
        if (auto pair = FitPair(figure, kind, {branches[a], branches[b]}, min_length)) {
          pairs.push_back(*pair);
        }
      }
    }
  }
  std::ranges::stable_sort(pairs, std::greater(), &LimbPair::merit);
  pairs.resize(std::min(pairs.size(), kMostPairs));
  return pairs;
}

// Whether both legs are more or less stretched out, side by side.
bool CanStandOn(const Skeleton& skeleton, const LimbPair& legs) {
  std::array<Vec3, 2> chords{};
  for (std::size_t i = 0; i < chords.size(); ++i) {
    chords[i] = legs.fits[i].end - skeleton.Position(legs.fits[i].nodes[0]);
    if (glm::length(chords[i]) < 0.7F * legs.fits[i].length) return false;
  }
  return measure::Angle(chords[0], chords[1]) < Degrees(65);
}

// Whether something other than a tail reaches the same ground, far from these feet.
bool HasMoreLegs(const Figure& figure, int root, const LimbPair& legs) {
  const Vec3 down = glm::normalize(legs.end - legs.start);
  const float stance = 0.5F * glm::distance(legs.fits[0].end, legs.fits[1].end);
  return std::ranges::any_of(figure.skeleton.Subtree(root), [&](int node) {
    const Vec3 apart = figure.skeleton.Position(node) - legs.end;
    const bool is_loose =
        node == root || figure.skeleton.IsAncestor(figure.skeleton.Parent(node), legs.fork);
    return figure.IsLiving(node) && !is_loose && glm::dot(apart, down) > -0.2F * legs.length &&
           std::abs(glm::dot(apart, legs.across)) > 0.2F * glm::dot(legs.across, legs.across) &&
           glm::length(Perpendicular(apart, down)) > stance + 0.9F * legs.length;
  });
}

// Whether four more branches are about as long as the legs.
bool HasEightLimbs(const LimbPair& arms, const LimbPair& legs, const std::vector<LimbPair>& pairs) {
  std::set<int> knees;
  for (const LimbPair& pair : pairs) {
    if (pair.length > 0.7F * legs.length)
      knees.insert({pair.fits[0].nodes[1], pair.fits[1].nodes[1]});
  }
  for (const LimbPair* own : {&arms, &legs}) {
    for (const LimbFit& fit : own->fits)
      std::erase_if(knees, [&](int node) { return std::ranges::count(fit.nodes, node) > 0; });
  }
  return knees.size() >= 4;
}

bool RisesAlongY(const LimbPair& arms, const LimbPair& legs) {
  return measure::Angle(arms.start - legs.start, kUp) < Degrees(45);
}

// How like a person's these two pairs are; none if they cannot be.
std::optional<float> BodyMerit(const Figure& figure, const LimbPair& arms, const LimbPair& legs) {
  const Skeleton& skeleton = figure.skeleton;
  for (const Side side : kSides) {
    if (skeleton.IsAtOrAbove(legs.branches[side], arms.fork) ||
        skeleton.IsAtOrAbove(arms.branches[side], legs.fork) ||
        std::ranges::count(legs.branches, arms.branches[side]) > 0) {
      return std::nullopt;
    }
  }
  const Vec3 trunk = arms.start - legs.start;
  const float stoop = measure::Angle(trunk, legs.start - legs.end);
  const float skew = measure::Angle(arms.across, legs.across);
  const float ratio = arms.length / legs.length;
  // A figure that does not rise along Y may lie in a Z-up scene, but is more often an animal.
  const float most_stoop = Degrees(RisesAlongY(arms, legs) ? 50 : 22);
  if (stoop > most_stoop || std::min(skew, kPi - skew) > Degrees(45) || ratio < 0.25F ||
      ratio > 3 || glm::length(trunk) < 0.15F * legs.length ||
      std::min(arms.length, legs.length) < 0.35F * glm::length(trunk)) {
    return std::nullopt;
  }
  const Vec3 sideways = glm::normalize(legs.across);
  if (std::abs(glm::dot(trunk, sideways)) > 0.35F * glm::length(trunk)) return std::nullopt;
  const std::array<int, 2> upper_arms = {arms.fits[0].nodes[0], arms.fits[1].nodes[0]};
  const Vec3 up = glm::normalize(trunk);
  if (FindHead(figure, arms.fork, upper_arms, up) == kNoNode &&
      (skeleton.Parent(arms.fork) == kNoNode ||
       FindHead(figure, skeleton.Parent(arms.fork), upper_arms, up) == kNoNode)) {
    return std::nullopt;
  }
  // Wings and long hair are longer than arms.
  const float excess = 6 * std::log(std::max(ratio / 0.8F, 1.0F));
  return arms.merit + legs.merit - excess - Square(stoop / Degrees(30));
}

// A bone that is mapped within either branch tells which is which.
Side SideOfFirstBranch(const Skeleton& skeleton, const LimbPair& pair, const BoneMap& map) {
  for (const Bone bone : kBones) {
    const std::optional<Side> side = SideOf(bone);
    if (side && skeleton.IsAtOrAbove(pair.branches[0], map[bone])) return *side;
    if (side && skeleton.IsAtOrAbove(pair.branches[1], map[bone]))
      return *side == kLeft ? kRight : kLeft;
  }
  return kLeft;
}

void OfferPair(const Skeleton& skeleton, LimbKind kind, const LimbPair& pair, BoneMap& map) {
  const Side first = SideOfFirstBranch(skeleton, pair, map);
  for (const Side side : kSides) {
    const std::array<Bone, 3> bones = LimbBones(kind, side);
    if (map.Has(bones[0]) && map.Has(bones[1])) continue;
    for (std::size_t i = 0; i < bones.size(); ++i) {
      map.Offer(bones[i], pair.fits[side == first ? 0 : 1].nodes[i], BoneTier::kStructure);
    }
  }
}

}  // namespace

void MapLimbsByStructure(const Figure& figure, float min_length, BoneMap& map) {
  const int root = figure.skeleton.LargestRoot();
  const std::vector<LimbPair> all_arms = FindPairs(figure, root, LimbKind::kArm, min_length);
  const std::vector<LimbPair> all_legs = FindPairs(figure, root, LimbKind::kLeg, min_length);
  std::optional<float> best;
  const LimbPair* best_arms = nullptr;
  const LimbPair* best_legs = nullptr;
  for (const LimbPair& arms : all_arms) {
    for (const LimbPair& legs : all_legs) {
      if (best && arms.merit + legs.merit <= *best) continue;
      if (!CanStandOn(figure.skeleton, legs)) continue;
      const std::optional<float> merit = BodyMerit(figure, arms, legs);
      if (merit <= best) continue;
      best = merit;
      best_arms = &arms;
      best_legs = &legs;
    }
  }
  if (!best || HasMoreLegs(figure, root, *best_legs)) return;
  // Seen from above, a spider's front and hind legs pass for a person's limbs.
  if (!RisesAlongY(*best_arms, *best_legs) && HasEightLimbs(*best_arms, *best_legs, all_legs))
    return;
  OfferPair(figure.skeleton, LimbKind::kArm, *best_arms, map);
  OfferPair(figure.skeleton, LimbKind::kLeg, *best_legs, map);
}

}  // namespace sinew
