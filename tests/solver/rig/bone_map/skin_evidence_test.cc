// Nameless joints that only the skin round them tells apart.

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/solver/rig/sketch.h"

namespace sinew::test {
namespace {

// A blocky skin, but none for the nodes whose names start with any of `bare`.
Model SkinnedExcept(const Sketch& sketch, const std::vector<std::string>& bare) {
  Model model = WithBlockySkin(sketch.Build());
  std::erase_if(model.vertices, [&](const Vertex& vertex) {
    return std::ranges::any_of(bare, [&](const std::string& start) {
      return model.nodes[vertex.nodes[0]].name.starts_with(start);
    });
  });
  return model;
}

// The true name of the node that is taken for the bone when the names are hidden.
std::string FoundNameless(const Model& model, Bone bone) {
  const std::optional<int> node = MustCreate(Scrambled(model))->NodeOf(bone);
  return node ? model.nodes[*node].name : "";
}

Sketch FacelessFigure() { return Sketch().RemoveFingers().Remove("eye").Remove("jaw"); }

// Over the neck come `head`, with skin of this half size, and the leaf `top`, with the skull's.
Model WithSkullOnALeaf(const Vec3& half, bool marks_ends) {
  Sketch sketch = FacelessFigure();
  const Vec3 head = sketch.At("head");
  sketch.Add("top", "head", head + Vec3(0, 0.06F, 0));
  for (const std::string limb : {"hand_l", "hand_r", "toe_l", "toe_r"}) {
    if (marks_ends) sketch.Add("marker_" + limb, limb, sketch.At(limb) + Vec3(0, 0, -0.04F));
  }
  Model model = SkinnedExcept(sketch, {"marker", "head", "top"});
  AddSkinBox(model, "head", head + Vec3(0, 0.03F, 0), half);
  for (int i = 0; i < 3; ++i) AddSkinBox(model, "top", head + Vec3(0, 0.16F, 0), Vec3(0.1F));
  return model;
}

TEST(SkinEvidence, AnEndMarkerThatWasGivenTheSkullIsNotTheHead) {
  const Model model = WithSkullOnALeaf({0.08F, 0.03F, 0.09F}, true);
  EXPECT_EQ(FoundNameless(model, Bone::kHead), "head");
  EXPECT_EQ(FoundNameless(model, Bone::kNeck), "neck");
}

TEST(SkinEvidence, ALeafOverASecondNeckBoneIsTheHead) {
  EXPECT_EQ(FoundNameless(WithSkullOnALeaf({0.05F, 0.03F, 0.06F}, true), Bone::kHead), "top");
  // Even in a scarf, if no other branch ends in a marker.
  EXPECT_EQ(FoundNameless(WithSkullOnALeaf({0.08F, 0.03F, 0.09F}, false), Bone::kHead), "top");
}

// The spine is a bare joint at the hips, which are this far from the thighs to the arms, and a
// chest.
Model WithBareJointAtTheHips(float share) {
  Sketch sketch = FacelessFigure().Remove("spine").Remove("upper_chest").Remove("hips");
  const Vec3 hips(0, glm::mix(sketch.At("upper_leg_l").y, sketch.At("upper_arm_l").y, share), 0);
  sketch.InsertAbove("chest", "hips", hips).InsertAbove("chest", "waist", hips);
  sketch.Reparent("upper_leg_l", "hips").Reparent("upper_leg_r", "hips");
  return SkinnedExcept(sketch, {"waist"});
}

TEST(SkinEvidence, ABareJointAtHipsThatLieAtTheWaistIsTheSpine) {
  const Model model = WithBareJointAtTheHips(0.33F);
  EXPECT_EQ(FoundNameless(model, Bone::kHips), "hips");
  EXPECT_EQ(FoundNameless(model, Bone::kSpine), "waist");
  EXPECT_EQ(FoundNameless(model, Bone::kChest), "chest");
}

TEST(SkinEvidence, ABareJointAtLowHipsIsAHelper) {
  EXPECT_EQ(FoundNameless(WithBareJointAtTheHips(0.1F), Bone::kSpine), "chest");
}

// The toes move nothing, and the feet's skin ends this far ahead of them.
Model WithBareToes(const Sketch& sketch, float overhang) {
  Model model = SkinnedExcept(sketch, {"toe", "foot", "marker"});
  for (const std::string side : {"_l", "_r"}) {
    const Vec3 heel = sketch.At("foot" + side) + Vec3(0, 0, 0.05F);
    const Vec3 front = sketch.At("toe" + side) - Vec3(0, 0, overhang);
    AddSkinBox(model, "foot" + side, 0.5F * (heel + front),
               0.5F * glm::abs(front - heel) + Vec3(0.04F, 0, 0));
  }
  return model;
}

TEST(SkinEvidence, ABareJointAtTheBallOfTheFootIsTheToe) {
  const Model model = WithBareToes(FacelessFigure(), 0.07F);
  EXPECT_EQ(FoundNameless(model, Bone::kToeL), "toe_l");
  EXPECT_EQ(FoundNameless(model, Bone::kToeR), "toe_r");
}

TEST(SkinEvidence, ABareLeafThatMayMarkTheEndOfTheFootIsNoToe) {
  Sketch sketch = FacelessFigure();
  EXPECT_EQ(FoundNameless(WithBareToes(sketch, 0.01F), Bone::kToeL), "");
  sketch.Add("marker", "head", sketch.At("head") + Vec3(0, 0.2F, 0));
  EXPECT_EQ(FoundNameless(WithBareToes(sketch, 0.07F), Bone::kToeL), "");
}

}  // namespace
}  // namespace sinew::test
