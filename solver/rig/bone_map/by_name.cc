#include "solver/rig/bone_map/by_name.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "solver/rig/bone_map/presets.h"

namespace sinew {
namespace {

using NodesByName = std::map<std::pair<std::string, std::optional<Side>>, std::vector<int>>;

std::vector<std::string> Split(std::string_view text, char gap) {
  return absl::StrSplit(std::string(text), gap, absl::SkipEmpty());
}

// For each bone, its stems in the form "a|b".
PerBone<std::string> StemsOf(const NamePreset& preset) {
  PerBone<std::string> stems{};
  const auto set = [&](Bone bone, const std::string& stem) {
    stems[bone] = stem;
    if (SideOf(bone)) stems[OnSide(bone, kRight)] = stem;
  };
  const auto set_run = [&](Bone first, std::string_view run) {
    int index = static_cast<int>(first);
    for (const std::string& stem : Split(run, ' ')) {
      set(static_cast<Bone>(index), stem);
      index += SideOf(first) ? 2 : 1;
    }
  };
  set_run(Bone::kHips, preset.trunk);
  set_run(Bone::kShoulderL, preset.arm);
  set_run(Bone::kUpperLegL, preset.leg);
  set(Bone::kEyeL, Split(preset.face, ' ')[0]);
  set(Bone::kJaw, Split(preset.face, ' ')[1]);
  const std::vector<std::string> fingers = Split(preset.fingers, ' ');
  for (int finger = 0; finger < kFingerCount; ++finger) {
    const bool own_joints = finger == 0 && !preset.thumb_joints.empty();
    const auto joints = Split(own_joints ? preset.thumb_joints : preset.joints, ' ');
    for (int joint = 0; joint < kJointsPerFinger; ++joint) {
      set(FingerBone(kLeft, static_cast<Finger>(finger), joint),
          absl::StrReplaceAll(fingers[finger], {{"#", joints[joint] == "-" ? "" : joints[joint]}}));
    }
  }
  return stems;
}

// Of nodes with one name, the bone is the one that deforms the mesh or has the skeleton below it.
void SortByLikelihood(const Figure& figure, std::vector<int>& nodes) {
  std::ranges::stable_sort(nodes, std::greater(), [&](int node) {
    const Node& own = figure.skeleton.nodes()[node];
    return std::tuple(figure.may_be_bone[node], figure.weighted[node] && !own.has_mesh,
                      figure.skeleton.DescendantCount(node), own.is_joint);
  });
}

// Drops the leaves that lie off a parent or a sibling of their name which the skeleton goes on
// from. They are its collision volumes, and may hold all of its skin.
void DropVolumes(const Figure& figure, std::vector<int>& nodes) {
  constexpr std::size_t kMostNamesakes = 16;  // More are no bone and its volume.
  constexpr float kLeastOffset = 0.003F;      // Of the figure's extent; a bone's double has none.
  if (nodes.size() > kMostNamesakes) return;
  const Skeleton& skeleton = figure.skeleton;
  const std::vector<int> all = nodes;
  std::erase_if(nodes, [&](int leaf) {
    const int parent = skeleton.Parent(leaf);
    return skeleton.Children(leaf).empty() && std::ranges::any_of(all, [&](int bone) {
             const bool is_inner_sibling = skeleton.Parent(bone) == parent && parent != kNoNode &&
                                           !skeleton.Children(bone).empty();
             return (bone == parent || is_inner_sibling) &&
                    skeleton.Distance(bone, leaf) > kLeastOffset * figure.extent;
           });
  });
}

NodesByName IndexNames(const Figure& figure) {
  // Rigify's controls bear the same names as the bones that deform, which it marks.
  const auto deforms = [](const Node& node) { return node.name.starts_with("DEF-"); };
  bool only_marked = false;
  for (int node = 0; node < figure.skeleton.size(); ++node) {
    const ParsedName& name = figure.names[node];
    only_marked |= deforms(figure.skeleton.nodes()[node]) &&
                   (name.Stem() == "hand" || name.Stem() == "forearm");
  }
  NodesByName index;
  for (int node = 0; node < figure.skeleton.size(); ++node) {
    if (only_marked && !deforms(figure.skeleton.nodes()[node])) continue;
    const ParsedName& name = figure.names[node];
    if (!figure.may_be_bone[node]) continue;
    index[{name.Stem(), name.side}].push_back(node);
    if (const auto glued = WithGluedSide(name)) index[{glued->Stem(), glued->side}].push_back(node);
  }
  for (auto& [name, nodes] : index) {
    DropVolumes(figure, nodes);
    SortByLikelihood(figure, nodes);
  }
  return index;
}

// The likeliest free node of a name, and first of all one below the bone's parent.
int PickNode(const Figure& figure, const std::vector<int>& nodes, Bone bone, const BoneMap& map) {
  const std::optional<Bone> parent = map.MappedParent(bone);
  int picked = kNoNode;
  for (const int node : nodes) {
    if (map.BoneAt(node)) continue;
    if (!parent || figure.skeleton.IsAncestor(map[*parent], node)) return node;
    if (picked == kNoNode) picked = node;
  }
  return picked;
}

// Whether the node lies on the right side of the bones that are mapped above and below `bone`.
bool FitsBetweenMapped(const Skeleton& skeleton, Bone bone, int node, const BoneMap& map) {
  const std::optional<Bone> parent = map.MappedParent(bone);
  if (parent && !skeleton.IsAncestor(map[*parent], node)) return false;
  const bool is_in_spine = bone > Bone::kHips && bone < Bone::kHead;
  if (is_in_spine && map.Has(Bone::kHead) && !skeleton.IsAncestor(node, map[Bone::kHead])) {
    return false;
  }
  return std::ranges::none_of(kBones, [&](Bone other) {
    return ParentBone(other) == bone && skeleton.IsAncestor(map[other], node);
  });
}

void ApplyPreset(const Figure& figure, const NodesByName& index, const NamePreset& preset,
                 bool must_fit, BoneMap& map) {
  const PerBone<std::string> stems = StemsOf(preset);
  for (const Bone bone : kBones) {
    for (const std::string& stem : Split(stems[bone], '|')) {
      const auto found = index.find({stem, SideOf(bone)});
      if (map.Has(bone) || found == index.end()) continue;
      const int node = PickNode(figure, found->second, bone, map);
      if (must_fit && !FitsBetweenMapped(figure.skeleton, bone, node, map)) continue;
      map.Offer(bone, node, BoneTier::kPreset);
    }
  }
}

bool IsMiddleOfLimb(Bone bone) {
  return std::ranges::any_of(kSides, [&](Side side) {
    return bone == OnSide(Bone::kForearmL, side) || bone == OnSide(Bone::kLowerLegL, side);
  });
}

// Whether a bone of the spine is nearer to the hips than the one below it. Second Life folds four
// spare joints into its spine so.
bool DoublesBack(const Skeleton& skeleton, const BoneMap& map, Bone bone) {
  const std::optional<Bone> below = map.MappedParent(bone);
  return bone < Bone::kNeck && below && map.Has(Bone::kHips) &&
         skeleton.Distance(map[Bone::kHips], map[bone]) <
             0.5F * skeleton.Distance(map[Bone::kHips], map[*below]);
}

// The body counts for more than the fingers, and a limb for more than the trunk. Nodes that lie
// beside a limb and make no chain, as collision volumes do, count for nothing.
int PresetScore(const Skeleton& skeleton, const BoneMap& map) {
  int score = 0;
  for (const Bone bone : kBones) {
    if (!map.Has(bone)) continue;
    const std::optional<Bone> parent = map.MappedParent(bone);
    if ((parent && skeleton.IsAncestor(map[bone], map[*parent])) ||
        DoublesBack(skeleton, map, bone)) {
      score -= 100;
    } else if (bone >= Bone::kEyeL) {
      score += 1;
    } else if (!IsMiddleOfLimb(bone) || !parent || skeleton.IsAncestor(map[*parent], map[bone])) {
      score += SideOf(bone) ? 40 : 30;
    }
  }
  // Of two presets that differ in their spines, the one that reaches the top of this one.
  if (map.Has(Bone::kUpperChest) && map.Has(Bone::kNeck)) {
    score += skeleton.Parent(map[Bone::kNeck]) == map[Bone::kUpperChest] ? 1 : 0;
  }
  return score;
}

}  // namespace

absl::Status MapByOverrides(const Figure& figure, const PerBone<std::string>& names, BoneMap& map) {
  for (const Bone bone : kBones) {
    if (names[bone].empty()) continue;
    std::vector<int> nodes;
    for (int node = 0; node < figure.skeleton.size(); ++node) {
      if (figure.skeleton.Name(node) == names[bone]) nodes.push_back(node);
    }
    const std::string override_text = absl::StrCat("the override for ", std::string(BoneName(bone)),
                                                   " names '", names[bone], "'");
    if (nodes.empty()) {
      return absl::InvalidArgumentError(override_text + ", but the model has no such node");
    }
    SortByLikelihood(figure, nodes);
    if (!map.Offer(bone, PickNode(figure, nodes, bone, map), BoneTier::kOverride)) {
      return absl::InvalidArgumentError(absl::StrCat(override_text, ", which is also given for ",
                                                     std::string(BoneName(*map.BoneAt(nodes[0])))));
    }
  }
  return absl::OkStatus();
}

void MapByTable(const PerBone<std::optional<int>>& table, BoneMap& map) {
  for (const Bone bone : kBones) map.Offer(bone, table[bone].value_or(kNoNode), BoneTier::kTable);
}

void MapByPresets(const Figure& figure, BoneMap& map) {
  const NodesByName index = IndexNames(figure);
  std::vector<std::pair<int, const NamePreset*>> ranked;
  for (const NamePreset& preset : NamePresets()) {
    BoneMap alone;
    ApplyPreset(figure, index, preset, false, alone);
    ranked.emplace_back(PresetScore(figure.skeleton, alone), &preset);
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
  for (const auto& [score, preset] : ranked) {
    ApplyPreset(figure, index, *preset, preset != ranked.front().second, map);
  }
}

}  // namespace sinew
