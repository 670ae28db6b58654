#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "sinew/action.h"
#include "sinew/import.h"
#include "tests/solver/rig/sketch.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/status.h"

namespace sinew::test {
namespace {

struct LabelledModel {
  std::string name;
  Model model;
  nlohmann::json labels;
};

std::vector<LabelledModel> LabelledModels(bool humanoid) {
  const std::string suffix = ".bones.json";
  std::vector<LabelledModel> models;
  for (const auto& entry : std::filesystem::directory_iterator(SharedPath("rigs"))) {
    const std::string path = entry.path();
    if (!path.ends_with(suffix)) continue;
    const nlohmann::json labels = nlohmann::json::parse(ReadFile(path));
    if (labels["humanoid"] != humanoid) continue;
    const std::filesystem::path file = path.substr(0, path.size() - suffix.size());
    models.push_back({file.filename(), ImportModelFile(file).value(), labels});
  }
  return models;
}

// The bones of the body for which `rig`, made from the model under any names, has a wrong node.
std::string WrongBones(const Rig& rig, const LabelledModel& labelled) {
  const auto name_of = [&](Bone bone) {
    return rig.NodeOf(bone) ? labelled.model.nodes[*rig.NodeOf(bone)].name : "";
  };
  const nlohmann::json others = labelled.labels.value("also_accept", nlohmann::json::object());
  std::string wrong;
  for (const Bone bone : kBones) {
    if (bone > Bone::kToeR) break;
    const std::string key(BoneName(bone));
    std::vector<std::string> accepted = others.value(key, std::vector<std::string>());
    accepted.push_back(labelled.labels["bones"].value(key, ""));
    const auto takes_it = [&](Bone other) { return name_of(other) == accepted.back(); };
    const bool is_spare = bone >= Bone::kSpine && bone <= Bone::kNeck;
    if (is_spare && std::ranges::any_of(kBones, takes_it)) accepted.emplace_back();
    if (std::ranges::count(accepted, name_of(bone)) == 0) wrong += key + "=" + name_of(bone) + " ";
  }
  return wrong;
}

TEST(RealRigs, MapAsLabelledWithAndWithoutNames) {
  SKIP_WITHOUT_SHARED();
  for (const LabelledModel& labelled : LabelledModels(true)) {
    EXPECT_EQ(WrongBones(*MustCreate(labelled.model), labelled), "") << labelled.name;
    const auto nameless = Rig::Create(Scrambled(labelled.model));
    const std::string wrong = nameless.ok() ? WrongBones(**nameless, labelled) : "refused";
    EXPECT_EQ(wrong, "") << labelled.name << " without names";
  }
}

TEST(RealRigs, AnimalsAndStatuesAreRefused) {
  SKIP_WITHOUT_SHARED();
  const std::vector<LabelledModel> models = LabelledModels(false);
  EXPECT_FALSE(models.empty());
  for (const LabelledModel& labelled : models) {
    EXPECT_TRUE(IsRefused(Rig::Create(labelled.model), "not a humanoid")) << labelled.name;
    EXPECT_TRUE(IsRefused(Rig::Create(Scrambled(labelled.model)), "not a humanoid"))
        << labelled.name;
  }
}

float WorstLimbDegrees(const Rig& rig, const Rig& reference) {
  float worst = 0;
  for (const Action& action : Actions()) {
    if (action.origin != RoleOrigin::kNeutral) continue;
    for (int step = 0; step < (action.period_seconds > 0 ? 8 : 1); ++step) {
      const double seconds = action.period_seconds * step / 8.0;
      const std::vector<glm::mat4> got = Render(rig, PoseFromAction(rig, action, seconds));
      const std::vector<glm::mat4> wanted =
          Render(reference, PoseFromAction(reference, action, seconds));
      for (const Bone left : {Bone::kForearmL, Bone::kHandL, Bone::kLowerLegL, Bone::kFootL}) {
        for (const Side side : kSides) {
          const Bone end = OnSide(left, side);
          if (!rig.NodeOf(end)) continue;
          worst = std::max(
              worst, DegreesBetween(SegmentTo(rig, got, end), SegmentTo(reference, wanted, end)));
        }
      }
    }
  }
  return worst;
}

TEST(RealRigs, FollowTheHumanoidExactlyAndAgreeOnEveryAction) {
  SKIP_WITHOUT_SHARED();
  const auto mannequin = MustCreate(MakeMannequin({.mesh = false}));
  std::mt19937 random(5);
  float worst_degrees = 0;
  float worst_metres = 0;
  for (const LabelledModel& labelled : LabelledModels(true)) {
    const auto rig = MustCreate(labelled.model);
    const float degrees = WorstLimbDegrees(*rig, *mannequin);
    const float metres = WorstDriveError(*rig, random);
    EXPECT_LT(degrees, 1) << labelled.name;
    EXPECT_LT(metres, 5e-4F) << labelled.name;
    EXPECT_GT(rig->eye_height(), 0.8F) << labelled.name;
    EXPECT_LT(rig->eye_height(), 2) << labelled.name;
    worst_degrees = std::max(worst_degrees, degrees);
    worst_metres = std::max(worst_metres, metres);
  }
  std::cout << "at most " << worst_degrees << " degrees and " << 1000 * worst_metres << " mm\n";
}

}  // namespace
}  // namespace sinew::test
