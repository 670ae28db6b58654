#include "solver/rig/bone_map/limb.h"

#include <algorithm>
#include <cmath>

#include "solver/rig/bone_map/directions.h"

namespace sinew {
namespace {

constexpr std::size_t kLongestChain = 24;

// The square of how many `spread`s a ratio is from the usual one, on a logarithmic scale.
float Oddness(float ratio, float usual, float spread) {
  return Square(std::log(std::max(ratio, 1e-3F) / usual) / spread);
}

int LivingChildren(const Figure& figure, int node) {
  return static_cast<int>(std::ranges::count_if(figure.skeleton.Children(node),
                                                [&](int child) { return figure.IsLiving(child); }));
}

// Whether the node is one of several fingers that start together, with no hand above them.
bool IsKnuckle(const Figure& figure, int node, int forearm) {
  const Skeleton& skeleton = figure.skeleton;
  if (LivingChildren(figure, node) >= 3) return false;
  const float near = 0.3F * skeleton.Distance(node, forearm);
  return std::ranges::count_if(skeleton.Children(skeleton.Parent(node)), [&](int sibling) {
           return figure.IsLiving(sibling) && skeleton.DescendantCount(sibling) > 0 &&
                  !IsTwistName(figure.names[sibling]) && skeleton.Distance(sibling, node) < near;
         }) >= 3;
}

class LimbFitter {
 public:
  LimbFitter(const Figure& figure, const LimbSearch& search)
      : figure_(figure), search_(search), count_(static_cast<int>(search.chain.size())) {
    for (const int node : search.chain) {
      const ParsedName& name = figure.names[node];
      is_twist_.push_back(IsTwistName(name));
      choice_cost_.push_back((is_twist_.back() || IsControlName(name) ? 20.0F : 0.0F) +
                             (figure.patches[node].vertices == 0 ? 0.2F : 0.0F));
    }
  }

  // `end` may be the chain's length, for a limb that has no hand or foot.
  std::optional<LimbFit> Try(int upper, int lower, int end) const {
    const bool has_end = end < count_;
    LimbFit fit{.nodes = {NodeAt(upper), NodeAt(lower), has_end ? NodeAt(end) : kNoNode}};
    for (std::size_t i = 0; i < fit.nodes.size(); ++i) {
      if (search_.known[i] != kNoNode && search_.known[i] != fit.nodes[i]) return std::nullopt;
    }
    fit.end = has_end ? At(end) : EstimateLimbEnd(figure_, NodeAt(upper), NodeAt(lower));
    const float upper_length = glm::distance(At(upper), At(lower));
    const float lower_length = glm::distance(At(lower), fit.end);
    if (std::min(upper_length, lower_length) < search_.min_length) return std::nullopt;
    fit.length = upper_length + lower_length;

    const bool is_arm = search_.kind == LimbKind::kArm;
    const float lead = glm::distance(search_.midline, At(upper)) / fit.length;
    fit.cost = Oddness(lower_length / upper_length, 0.95F, 0.42F) +
               (is_arm ? Oddness(lead, 0.34F, 0.6F) : Oddness(lead, 0.14F, 0.8F)) +
               SkippingCost(upper, lower, At(lower)) + SkippingCost(lower, end, fit.end) +
               (has_end ? EndCost(end, fit.length) : 5);
    fit.cost += choice_cost_[upper] + choice_cost_[lower] + (has_end ? choice_cost_[end] : 0);
    return fit;
  }

 private:
  int NodeAt(int place) const { return search_.chain[place]; }
  Vec3 At(int place) const { return figure_.skeleton.Position(NodeAt(place)); }

  // A node within a segment is likely a helper if it is at an end, or a twist bone if on the line.
  float SkippingCost(int from, int to, const Vec3& end) const {
    const float length = glm::distance(At(from), end);
    float cost = 0;
    for (int place = from + 1; place < to; ++place) {
      const float along = measure::FractionAlong(At(from), end, At(place));
      const float gap = std::min(glm::distance(At(place), At(from)), glm::distance(At(place), end));
      if (gap < 0.02F * length || is_twist_[place]) continue;
      const float off_line = measure::DistanceToSegment(At(from), end, At(place)) / length;
      cost += (along > 0.4F && along < 0.7F ? 0.7F : 1.5F) + Square(off_line / 0.08F);
    }
    return cost;
  }

  // What lies beyond a wrist or an ankle is short, and fingers fan out from a wrist.
  float EndCost(int end, float limb_length) const {
    const float beyond = figure_.reach[NodeAt(end)] / limb_length;
    const bool fans_out =
        search_.kind == LimbKind::kArm && LivingChildren(figure_, NodeAt(end)) >= 3;
    return Square(std::max(0.0F, beyond - 0.45F) / 0.2F) - (fans_out ? 3.0F : 0.0F);
  }

  const Figure& figure_;
  const LimbSearch& search_;
  int count_;
  std::vector<bool> is_twist_;      // For each place in the chain.
  std::vector<float> choice_cost_;  // Of taking it for a bone.
};

}  // namespace

std::optional<LimbKind> LimbOf(Bone bone) {
  if (bone >= Bone::kUpperLegL && bone <= Bone::kToeR) return LimbKind::kLeg;
  if (!SideOf(bone) || bone == Bone::kEyeL || bone == Bone::kEyeR) return std::nullopt;
  return LimbKind::kArm;
}

std::vector<int> MainChain(const Figure& figure, int first) {
  const Skeleton& skeleton = figure.skeleton;
  std::vector<int> chain = {first};
  while (chain.size() < kLongestChain) {
    int best = kNoNode;
    float best_score = 0;
    for (const int child : skeleton.Children(chain.back())) {
      if (!figure.may_be_bone[child] || IsControlName(figure.names[child])) continue;
      const float length = skeleton.Distance(chain.back(), child) + figure.reach[child];
      const auto tips = static_cast<float>(std::min(figure.living_tips[child], 5));
      const float score = length * (figure.IsLiving(child) ? 1 + 0.3F * tips : 0.5F);
      if (score <= best_score) continue;
      best = child;
      best_score = score;
    }
    if (best == kNoNode) break;
    chain.push_back(best);
  }
  return chain;
}

std::optional<LimbFit> FitLimb(const Figure& figure, const LimbSearch& search) {
  const LimbFitter fitter(figure, search);
  const int count = static_cast<int>(search.chain.size());
  const int first = std::max(0, count - 2 * static_cast<int>(kLongestChain));
  std::optional<LimbFit> best;
  for (int upper = first; upper < count; ++upper) {
    for (int lower = upper + 1; lower < count; ++lower) {
      for (int end = lower + 1; end <= count; ++end) {
        const std::optional<LimbFit> fit = fitter.Try(upper, lower, end);
        if (fit && (!best || fit->cost < best->cost)) best = fit;
      }
    }
  }
  if (!best || best->nodes[2] == kNoNode || search.known[2] != kNoNode) return best;
  const bool is_arm = search.kind == LimbKind::kArm;
  if (figure.IsTip(best->nodes[2]) ||
      (is_arm && IsKnuckle(figure, best->nodes[2], best->nodes[1]))) {
    best->nodes[2] = kNoNode;
  }
  return best;
}

Vec3 EstimateLimbEnd(const Figure& figure, int upper, int lower) {
  const Skeleton& skeleton = figure.skeleton;
  const Vec3 joint = skeleton.Position(lower);
  const Vec3 above = joint - skeleton.Position(upper);
  const float upper_length = glm::length(above);

  std::vector<Vec3> ends;
  Vec3 middle(0);
  for (const int child : skeleton.Children(lower)) {
    const float length = skeleton.Distance(child, lower);
    if (!figure.may_be_bone[child] || length < 0.5F * upper_length || length > 2 * upper_length)
      continue;
    ends.push_back(skeleton.Position(child) - joint);
    middle += (ends.back() - middle) / static_cast<float>(ends.size());
  }
  if (!ends.empty()) {
    // Children that lie apart are knuckles, which are beyond the wrist.
    const bool spread = glm::distance(ends.front(), middle) > 0.02F * upper_length;
    return joint + middle * (spread ? 0.8F : 1.0F);
  }
  const Vec3 to_skin = figure.patches[lower].centre - joint;
  const bool has_skin =
      figure.patches[lower].vertices > 0 && glm::length(to_skin) > 0.25F * upper_length;
  return joint + 0.95F * (has_skin ? glm::normalize(to_skin) * upper_length : above);
}

}  // namespace sinew
