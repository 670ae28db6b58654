#ifndef SINEW_FORMATS_IMPORT_READERS_MODEL_BUILDER_H_
#define SINEW_FORMATS_IMPORT_READERS_MODEL_BUILDER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <glm/mat4x4.hpp>
#include <vector>

#include "formats/import/include/sinew/import.h"
#include "sinew/model.h"

namespace sinew::import {

struct Skin {
  std::vector<int> joints;                 // Indices into Model::nodes.
  std::vector<glm::mat4> joint_from_mesh;  // The inverse bind matrices; empty if the file has none.
  glm::mat4 scene_from_mesh_node{1};       // Of a node that uses the skin.
};

// The four strongest joints of a vertex, as indices into Skin::joints.
struct Influences {
  void Add(std::uint32_t joint, float weight);

  std::array<std::uint32_t, 4> joints{};
  std::array<float, 4> weights{};  // Falling.
};

struct Mesh {
  int node = 0;
  glm::mat4 scene_from_mesh{1};  // Places the vertices that no joint moves.
  const Skin* skin = nullptr;
  std::vector<Vec3> positions;
  std::vector<Influences> influences;  // One for each position, or empty.
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

// Sets translation, rotation and scale. A mirroring matrix gets a negative X scale.
void SetLocalMatrix(const glm::mat4& matrix, Node& node);

// Turns any format's nodes, skins and meshes into a Model. Throws a Refusal past a limit.
class ModelBuilder {
 public:
  explicit ModelBuilder(const ImportLimits& limits) : limits_(limits) {}

  int AddNode(Node node);  // Parents first. Returns its index.
  // Gives each joint its bind pose. Where skins disagree, the one with the most joints wins.
  void BindSkins(const std::vector<Skin>& skins);
  void AddMesh(const Mesh& mesh);  // Keeps only the vertices that its triangles use.
  void CheckVertexCount(std::size_t count) const;

  Model& model() { return model_; }
  const glm::mat4& scene_from_node(int node) const { return scene_from_node_[node]; }

 private:
  glm::mat4 SceneFromBoundMesh(const Skin& skin) const;

  ImportLimits limits_;
  Model model_;
  std::vector<glm::mat4> scene_from_node_;
  std::vector<std::size_t> depths_;
};

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_READERS_MODEL_BUILDER_H_
