#ifndef SINEW_TESTS_SOLVER_RIG_SKETCH_H_
#define SINEW_TESTS_SOLVER_RIG_SKETCH_H_

#include <functional>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "sinew/posing.h"
#include "sinew/rig.h"
#include "tools/mannequin/mannequin.h"

namespace sinew::test {

inline constexpr float kExact = 3e-4F;  // Metres.

// A skeleton that a test reshapes by name. Edits leave every other node where it is in the scene.
class Sketch {
 public:
  explicit Sketch(MannequinOptions options = {.mesh = false});

  Vec3 At(const std::string& name) const;

  Sketch& Add(const std::string& name, const std::string& parent, const Vec3& position);
  // Puts a new node between `child` and its parent.
  Sketch& InsertAbove(const std::string& child, const std::string& name, const Vec3& position);
  // Hangs its children from its parent. A name without a side removes both twins.
  Sketch& Remove(const std::string& name);
  Sketch& RemoveFingers();
  Sketch& Reparent(const std::string& name, const std::string& parent);
  Sketch& Rename(const std::function<std::string(const std::string&)>& rename);
  // Moves the node and all below it about its own origin, in the scene's axes.
  Sketch& Turn(const std::string& name, const Quat& turn);
  Sketch& Move(const std::string& name, const Vec3& shift);
  // Gives every node random axes and a random even scale, sometimes mirrored, without moving it.
  Sketch& RandomiseAxes(std::mt19937& random);

  // `armature` becomes a root above everything, and so turns and scales the whole figure.
  Model Build(const Node& armature = {.name = "armature"}) const;

 private:
  struct Part {
    std::string name;
    std::string parent;
    Vec3 position{0};
    Quat rotation = kNoRotation;
    float scale = 1;
  };

  Part& Find(const std::string& name);
  bool IsAtOrBelow(const std::string& name, const std::string& top) const;

  std::vector<Part> parts_;
};

// Throws if the model is refused.
std::shared_ptr<const Rig> MustCreate(const Model& model, const RigOptions& options = {});

// The same model with names that say nothing, and without its humanoid table.
Model Scrambled(Model model);

// Adds the eight corners of a box, in the scene, that the node alone moves.
void AddSkinBox(Model& model, const std::string& name, const Vec3& centre, const Vec3& half);
// Adds a box round every joint but the root, reaching half way to its first child.
Model WithBlockySkin(Model model);

int NodeNamed(const Model& model, const std::string& name);
// The name of the bone's node; empty if it is absent.
std::string MappedName(const Rig& rig, Bone bone);

Quat Turned(float degrees, const Vec3& axis);
Quat RandomRotation(std::mt19937& random);
// Infinite, so that no maximum hides it, if either is not finite.
float DegreesBetween(const Vec3& a, const Vec3& b);

// World from node for every node, as a renderer would work it out from a pose.
std::vector<glm::mat4> Render(const Rig& rig, const Pose& pose);
std::vector<glm::mat4> Render(const Rig& rig, const NormalisedPose& pose);
Vec3 PlaceOf(const Rig& rig, const std::vector<glm::mat4>& rendered, Bone bone);
// From the joint of the bone's parent to its own.
Vec3 SegmentTo(const Rig& rig, const std::vector<glm::mat4>& rendered, Bone bone);

// The most, in metres, by which a bone's node is from the Humanoid's joint in random poses.
float WorstDriveError(const Rig& rig, std::mt19937& random);
float DriveError(const Model& model);

}  // namespace sinew::test

#endif  // SINEW_TESTS_SOLVER_RIG_SKETCH_H_
