#ifndef SINEW_TOOLS_SHEET_SHEET_H_
#define SINEW_TOOLS_SHEET_SHEET_H_

// Contact sheets: pictures of a posed model, for judging poses by eye. The left side is blue and
// the right orange, and the floor's lines are half a metre apart.

#include <absl/status/status.h>

#include <glm/mat4x4.hpp>
#include <span>
#include <string>
#include <vector>

#include "sinew/model.h"
#include "sinew/pose.h"
#include "sinew/rig.h"

namespace sinew {

// One moment. Everything is in the world.
struct Shot {
  std::string label;
  std::vector<glm::mat4> world_from_node;  // For each node of the model.
  std::vector<Capsule> solid_capsules;     // Such as an item.
  std::vector<Capsule> clear_capsules;     // Such as the body's shape; seen through the mesh.
  std::vector<Transform> markers;          // Axes: X red, Y green, Z blue.
};

// Degrees from the figure's front toward its left, and above level.
struct ViewAngle {
  float around = 0;
  float above = 8;
};

struct SheetOptions {
  std::vector<ViewAngle> views = {{-30}, {-90}};  // A row for each, with a column for each shot.
  std::string focus;           // A canonical bone or a node to look at closely; empty for all.
  float focus_radius = 0.18F;  // Metres shown around it.
  bool skeleton = false;       // Drawn over the mesh. A model with no mesh always shows it.
  int cell_pixels = 260;
  int max_columns = 6;
};

// Nodes with a pose's local transforms, whose scene goes into the world as root * (scale * point).
Shot ShotOf(std::span<const Node> nodes, const Transform& root, float scale,
            std::string label = "");
Shot ShotOf(const Rig& rig, const Pose& pose, std::string label = "");

// Writes a PNG file. Without a rig, the sides have one colour and the front is -Z.
absl::Status WriteSheet(const std::string& path, const Model& model, const Rig* rig,
                        std::span<const Shot> shots, const SheetOptions& options = {});

}  // namespace sinew

#endif  // SINEW_TOOLS_SHEET_SHEET_H_
