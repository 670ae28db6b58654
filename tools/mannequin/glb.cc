#include <glm/matrix.hpp>

#include "formats/glb/glb_builder.h"
#include "tools/mannequin/figure.h"

namespace sinew {
namespace {

using Json = nlohmann::json;
using mannequin::Surface;

Json MaterialJson(const char* name, const Vec3& colour, float roughness, bool glows = false) {
  return {{"name", name},
          {"emissiveFactor", ToGltf(glows ? colour : Vec3(0))},
          {"pbrMetallicRoughness",
           {{"baseColorFactor", {colour.r, colour.g, colour.b, 1}},
            {"metallicFactor", 0},
            {"roughnessFactor", roughness}}}};
}

std::vector<Vec3> SmoothNormals(const Surface& surface) {
  std::vector<Vec3> normals(surface.vertices.size(), Vec3(0));
  for (const auto& corners : surface.triangles) {
    const Vec3 first = surface.vertices[corners[0]].position;
    const Vec3 area = glm::cross(surface.vertices[corners[1]].position - first,
                                 surface.vertices[corners[2]].position - first);
    for (const std::uint32_t corner : corners) normals[corner] += area;
  }
  for (Vec3& normal : normals) normal = glm::normalize(normal);
  return normals;
}

// Returns its node.
int AddMesh(const mannequin::Surfaces& surfaces, int skin, GlbBuilder& glb) {
  glb.document()["materials"] = {MaterialJson("shell", {0.8F, 0.78F, 0.74F}, 0.45F),
                                 MaterialJson("trim", {0.17F, 0.19F, 0.24F}, 0.55F),
                                 MaterialJson("visor", {0.01F, 0.012F, 0.02F}, 0.15F),
                                 MaterialJson("eyes", {0.3F, 0.9F, 1}, 0.3F, true)};
  Json primitives;
  for (const Surface& surface : surfaces) {
    Json primitive =
        glb.AddSkinnedPrimitive(surface.vertices, surface.triangles, SmoothNormals(surface));
    primitive["material"] = primitives.size();
    primitives.push_back(primitive);
  }
  const int mesh = glb.Append("meshes", {{"primitives", primitives}});
  return glb.AddNode({{"name", "mannequin"}, {"mesh", mesh}, {"skin", skin}}, -1);
}

}  // namespace

std::string MakeMannequinGlb(const MannequinOptions& options) {
  const mannequin::Figure figure = mannequin::MakeFigure(options);
  GlbBuilder glb;
  glb.AddNodes(figure.nodes);
  std::vector<glm::mat4> inverse_binds;
  for (const Node& node : figure.nodes) {
    inverse_binds.push_back(glm::inverse(*node.scene_from_bind));
    inverse_binds.back()[3][3] = 1;
  }
  const int skin = glb.AddSkin(inverse_binds);
  glb.document()["skins"][skin]["skeleton"] = 0;
  Json roots = Json::array({0});
  if (options.mesh) roots.push_back(AddMesh(figure.surfaces, skin, glb));
  glb.document()["scene"] = glb.Append("scenes", {{"nodes", roots}});
  return glb.Finish().value();
}

}  // namespace sinew
