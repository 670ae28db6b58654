#ifndef SINEW_TOOLS_SHEET_SUBJECT_H_
#define SINEW_TOOLS_SHEET_SUBJECT_H_

#include <vector>

#include "tools/sheet/canvas.h"
#include "tools/sheet/sheet.h"

namespace sinew {

// A model, ready to be drawn in any pose. The model and the rig, which may be null, outlive it.
class Subject {
 public:
  Subject(const Model& model, const Rig* rig);

  // Where the mesh's vertices are in a shot or, without a mesh, the nodes.
  std::vector<Vec3> Points(const Shot& shot) const;
  // Radians to the left of -Z in which the pelvis faces.
  float Heading(const Shot& shot) const;

  void DrawShadow(const std::vector<Vec3>& points, Canvas& canvas) const;
  void DrawMesh(const std::vector<Vec3>& points, Canvas& canvas) const;
  void DrawSkeleton(const Shot& shot, Canvas& canvas) const;
  bool has_mesh() const { return !model_.triangles.empty(); }

 private:
  const Model& model_;
  const Rig* rig_;
  std::vector<glm::mat4> node_from_scene_;
  std::vector<Colour> node_colours_;
  std::vector<bool> is_bone_;
};

}  // namespace sinew

#endif  // SINEW_TOOLS_SHEET_SUBJECT_H_
