#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <assimp/config.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <bit>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <new>
#include <tuple>

#include "base/text.h"
#include "formats/import/readers/collada.h"
#include "formats/import/readers/model_builder.h"
#include "formats/import/readers/readers.h"

namespace sinew::import {
namespace {

glm::mat4 ToGlm(const aiMatrix4x4& matrix) { return glm::transpose(glm::make_mat4(&matrix.a1)); }

// assimp spells out each part of an FBX transform as a node of its own.
bool IsPivot(const aiNode& node) { return absl::StrContains(node.mName.C_Str(), "_$AssimpFbx$_"); }

// Such a pivot moves a node's mesh, but neither the node nor its children.
bool IsGeometricPivot(const aiNode& node) {
  return absl::StrContains(node.mName.C_Str(), "_$AssimpFbx$_Geometric");
}

// assimp gives every corner of every face a vertex of its own.
void WeldCorners(Mesh& mesh) {
  const auto content = [&](std::uint32_t vertex) {
    const Vec3& at = mesh.positions[vertex];
    return std::tuple(std::bit_cast<std::array<std::uint32_t, 3>>(std::array{at.x, at.y, at.z}),
                      mesh.influences[vertex].joints, mesh.influences[vertex].weights);
  };
  std::map<decltype(content(0)), std::uint32_t> first_with;
  for (auto& triangle : mesh.triangles) {
    for (std::uint32_t& corner : triangle) {
      if (corner >= mesh.positions.size()) continue;  // The builder refuses it.
      corner = first_with.try_emplace(content(corner), corner).first->second;
    }
  }
}

class AssimpScene {
 public:
  AssimpScene(const aiScene& scene, const ImportLimits& limits) : scene_(&scene), builder_(limits) {
    AddNodes();
  }

  ModelBuilder& builder() { return builder_; }

  // Adds skins and meshes to the nodes.
  Model Read() && {
    std::vector<Skin> skins;
    skins.reserve(instances_.size());
    for (const Instance& instance : instances_) skins.push_back(ReadSkin(instance));
    builder_.BindSkins(skins);
    for (std::size_t i = 0; i < instances_.size(); ++i) AddMesh(instances_[i], skins[i]);
    return std::move(builder_.model());
  }

 private:
  struct Instance {
    const aiMesh* mesh;
    int node;
    glm::mat4 scene_from_mesh;
  };
  struct PendingNode {
    const aiNode* source;
    int parent = -1;
    glm::mat4 pivots{1};
    glm::mat4 geometry{1};
  };

  // The root is assimp's own, and holds only its idea of the unit.
  void AddNodes() {
    std::vector<PendingNode> waiting;
    const auto visit_children = [&](PendingNode next) {
      const aiNode& source = *next.source;
      for (unsigned i = source.mNumChildren; i-- > 0;) {
        next.source = source.mChildren[i];
        waiting.push_back(next);
      }
    };
    visit_children({scene_->mRootNode});
    while (!waiting.empty()) {
      PendingNode next = waiting.back();
      waiting.pop_back();
      const glm::mat4 local = ToGlm(next.source->mTransformation);
      if (!IsPivot(*next.source)) {
        next = {next.source, AddNode(next, local)};
      } else if (!IsGeometricPivot(*next.source)) {
        next.pivots *= local;
      } else if (!absl::EndsWith(next.source->mName.C_Str(), "Inverse")) {
        next.geometry *= local;
      }
      visit_children(next);
    }
  }

  int AddNode(const PendingNode& next, const glm::mat4& local) {
    const aiNode& source = *next.source;
    Node node{.name = source.mName.C_Str(), .parent = next.parent};
    SetLocalMatrix(next.pivots * local, node);
    const int index = builder_.AddNode(std::move(node));
    named_[source.mName.C_Str()].push_back(index);
    for (unsigned i = 0; i < source.mNumMeshes; ++i) {
      builder_.model().nodes[index].has_mesh = true;
      instances_.push_back({scene_->mMeshes[source.mMeshes[i]], index,
                            builder_.scene_from_node(index) * next.geometry});
    }
    return index;
  }

  // Bones name their nodes, and names repeat: take the one that is no mesh and lies nearest.
  int FindJoint(const aiBone& bone, const glm::vec4& bound_at) {
    const auto found = named_.find(bone.mName.C_Str());
    if (found == named_.end()) return -1;
    return std::ranges::min(found->second, {}, [&](int node) {
      return std::pair(builder_.model().nodes[node].has_mesh,
                       glm::distance(builder_.scene_from_node(node)[3], bound_at));
    });
  }

  Skin ReadSkin(const Instance& instance) {
    Skin skin{.scene_from_mesh_node = instance.scene_from_mesh};
    for (unsigned i = 0; i < instance.mesh->mNumBones; ++i) {
      const aiBone& bone = *instance.mesh->mBones[i];
      const glm::mat4 joint_from_mesh = ToGlm(bone.mOffsetMatrix);
      const int joint =
          FindJoint(bone, instance.scene_from_mesh * glm::inverse(joint_from_mesh)[3]);
      if (joint < 0) {
        throw Refusal(absl::StrCat("a skin names a bone '", bone.mName.C_Str(), "' with no node"));
      }
      skin.joints.push_back(joint);
      skin.joint_from_mesh.push_back(joint_from_mesh);
    }
    return skin;
  }

  void AddMesh(const Instance& instance, const Skin& skin) {
    const aiMesh& source = *instance.mesh;
    Mesh mesh{.node = instance.node, .scene_from_mesh = instance.scene_from_mesh, .skin = &skin};
    for (unsigned i = 0; i < source.mNumVertices; ++i) {
      mesh.positions.push_back(glm::make_vec3(&source.mVertices[i].x));
    }
    mesh.influences.resize(source.mNumVertices);
    for (unsigned joint = 0; joint < source.mNumBones; ++joint) {
      const aiBone& bone = *source.mBones[joint];
      for (unsigned i = 0; i < bone.mNumWeights; ++i) {
        mesh.influences.at(bone.mWeights[i].mVertexId).Add(joint, bone.mWeights[i].mWeight);
      }
    }
    for (unsigned i = 0; i < source.mNumFaces; ++i) {
      const aiFace& face = source.mFaces[i];
      for (unsigned corner = 2; corner < face.mNumIndices; ++corner) {
        mesh.triangles.push_back(
            {face.mIndices[0], face.mIndices[corner - 1], face.mIndices[corner]});
      }
    }
    WeldCorners(mesh);
    builder_.AddMesh(mesh);
  }

  const aiScene* scene_;
  ModelBuilder builder_;
  std::map<std::string, std::vector<int>> named_;
  std::vector<Instance> instances_;
};

// The scene is never freed: assimp frees a bone twice if a skin lists it twice, and this process
// ends with its one model.
const aiScene& LoadScene(std::string_view bytes, const char* suffix, const char* title) {
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  // An FBX bone without weights still has its bind pose; a Collada one would get a false one.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, std::string_view(suffix) != "fbx");
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  // assimp's own folding of pivots misplaces nodes that have a geometric transform.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
  for (const char* unused :
       {AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, AI_CONFIG_IMPORT_FBX_READ_MATERIALS,
        AI_CONFIG_IMPORT_FBX_READ_TEXTURES, AI_CONFIG_IMPORT_FBX_READ_CAMERAS,
        AI_CONFIG_IMPORT_FBX_READ_LIGHTS}) {
    importer.SetPropertyBool(unused, false);
  }
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, suffix);
  if (scene != nullptr && scene->mRootNode != nullptr) return *importer.GetOrphanedScene();
  if (absl::StrContains(importer.GetErrorString(), "bad_alloc")) throw std::bad_alloc();
  throw Refusal(absl::StrCat(
      "the ", title, " file is truncated, damaged or too old: ", importer.GetErrorString()));
}

// assimp knows an FBX bone by its name alone, and drops the weights of the second of a name, such
// as a finger that is called the same on both hands. So each node's "Model" tag becomes a number,
// which assimp keeps as a part of the name. The tag's length stays, as a binary file's offsets
// need.
constexpr std::string_view kNodeTag = "Model";
constexpr int kMostNodeNumbers = 100'000;

void NumberFbxNodes(bool is_binary, std::string& bytes) {
  const std::string_view mark = is_binary ? std::string_view("\0\1Model", 7) : "\"Model::";
  std::size_t at = bytes.find(mark);
  for (int number = 0; at != std::string::npos && number < kMostNodeNumbers; ++number) {
    bytes.replace(at + mark.find(kNodeTag), kNodeTag.size(),
                  absl::StrCat(absl::Dec(number, absl::kZeroPad5)));
    at = bytes.find(mark, at);
  }
}

void DropNodeNumber(std::string& name) {
  const std::size_t digits = name.find_first_not_of("0123456789");
  if (digits == kNodeTag.size() && name.substr(digits, 2) == "::") name.erase(0, digits + 2);
}

}  // namespace

Model ReadFbx(std::string_view bytes, const ImportLimits& limits) {
  const bool is_binary = bytes.starts_with("Kaydara");
  std::string numbered = is_binary ? std::string(bytes) : DecodeText(bytes);
  NumberFbxNodes(is_binary, numbered);
  const aiScene& scene = LoadScene(numbered, "fbx", "FBX");
  Model model = AssimpScene(scene, limits).Read();
  for (Node& node : model.nodes) DropNodeNumber(node.name);
  model.format = "fbx";
  float centimetres = 1;
  if (scene.mMetaData != nullptr) scene.mMetaData->Get("UnitScaleFactor", centimetres);
  model.metres_per_unit = centimetres / 100;
  return model;
}

Model ReadCollada(std::string_view bytes, const ImportLimits& limits) {
  const ColladaDocument document(bytes);
  const aiScene& scene = LoadScene(document.Xml(), "dae", "Collada");
  AssimpScene reader(scene, limits);
  document.CompleteNodes(reader.builder());
  Model model = std::move(reader).Read();
  model.format = "collada";
  model.metres_per_unit = scene.mRootNode->mTransformation.a1;
  return model;
}

}  // namespace sinew::import
