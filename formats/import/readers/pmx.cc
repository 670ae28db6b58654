// MikuMikuDance's PMX 2.0 and 2.1, as far as the bones. assimp's reader drops the place of a root
// bone, ignores bones that copy another's rotation, and reads past the end of a short file.

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/text.h"
#include "formats/import/readers/model_builder.h"
#include "formats/import/readers/readers.h"

namespace sinew::import {
namespace {

constexpr const char* kUtf16Mark = "\xFF\xFE";  // A PMX text is little-endian, and has no mark.

constexpr float kMetresPerMmdUnit = 0.08F;

enum PmxBoneFlag : std::uint16_t {
  kTailIsBone = 0x0001,
  kHasIk = 0x0020,
  kCopiesRotation = 0x0100,
  kCopiesTranslation = 0x0200,
  kHasFixedAxis = 0x0400,
  kHasLocalAxes = 0x0800,
  kHasExternalParent = 0x2000,
};

enum PmxSkinning : std::uint8_t { kOneBone, kTwoBones, kFourBones, kSpherical, kDualQuaternion };

struct PmxHeader {
  std::uint8_t is_utf8;
  std::uint8_t extra_vectors;
  // Bytes in an index of each kind.
  std::uint8_t vertex;
  std::uint8_t texture;
  std::uint8_t material;
  std::uint8_t bone;
};

struct PmxBone {
  std::string name;
  Vec3 position{0};
  int parent = -1;
  int twin = -1;  // The bone whose whole rotation it copies.
};

class PmxReader {
 public:
  PmxReader(std::string_view bytes, const ImportLimits& limits) : rest_(bytes), limits_(limits) {}

  std::vector<PmxBone> Read(Mesh& mesh) {
    ReadHeader();
    const std::size_t vertex_count = Count();
    if (vertex_count > limits_.max_vertices) {
      throw Refusal(PastLimit("vertices", limits_.max_vertices));
    }
    for (std::size_t i = 0; i < vertex_count; ++i) ReadVertex(mesh);
    for (std::size_t left = Count() / 3; left > 0; --left) {
      std::array<std::uint32_t, 3>& triangle = mesh.triangles.emplace_back();
      // Mirroring the model turns its faces inside out.
      for (const int corner : {0, 2, 1}) triangle[corner] = Unsigned(header_.vertex);
    }
    for (std::size_t textures = Count(); textures > 0; --textures) Take(Count());
    for (std::size_t materials = Count(); materials > 0; --materials) SkipMaterial();
    const std::size_t bone_count = Count();
    if (bone_count > limits_.max_nodes) throw Refusal(PastLimit("nodes", limits_.max_nodes));
    std::vector<PmxBone> bones(bone_count);
    for (PmxBone& bone : bones) bone = ReadBone();
    return bones;
  }

 private:
  std::string_view Take(std::size_t size) {
    if (size > rest_.size()) throw Refusal("the PMX file is truncated or damaged");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <typename T>
  T Value() {
    T value{};
    Take(sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
    return value;
  }

  std::size_t Count() { return Value<std::uint32_t>(); }

  std::uint32_t Unsigned(std::size_t size) {
    if (size == 1) return Value<std::uint8_t>();
    return size == 2 ? Value<std::uint16_t>() : Value<std::uint32_t>();
  }

  // All bits set means none.
  int BoneIndex() {
    const std::uint32_t index = Unsigned(header_.bone);
    const std::uint64_t none = (std::uint64_t{1} << (8 * header_.bone)) - 1;
    return index == none ? -1 : static_cast<int>(index);
  }

  Vec3 Position() { return Value<Vec3>() * Vec3(1, 1, -1); }  // The file is left-handed.

  std::string Text() {
    const std::string_view bytes = Take(Count());
    return header_.is_utf8 != 0 ? std::string(bytes) : DecodeText(kUtf16Mark + std::string(bytes));
  }

  void ReadHeader() {
    Take(8);
    const std::string_view globals = Take(Value<std::uint8_t>());
    if (globals.size() >= sizeof(header_)) std::memcpy(&header_, globals.data(), sizeof(header_));
    for (const int size : {header_.vertex, header_.texture, header_.bone}) {
      if (size != 1 && size != 2 && size != 4) throw Refusal("the PMX header is damaged");
    }
    for (int text = 0; text < 4; ++text) Take(Count());  // Its name and comment, in two languages.
  }

  void ReadVertex(Mesh& mesh) {
    mesh.positions.push_back(Position());
    Take(sizeof(float) * (3 + 2 + (4 * header_.extra_vectors)));  // Normal and UVs.
    const auto skinning = Value<std::uint8_t>();
    if (skinning > kDualQuaternion) throw Refusal("a PMX vertex has an unknown kind of skinning");
    std::array<int, 4> bones = {BoneIndex(), -1, -1, -1};
    std::array<float, 4> weights = {1, 0, 0, 0};
    if (skinning == kTwoBones || skinning == kSpherical) {
      bones[1] = BoneIndex();
      weights[0] = Value<float>();
      weights[1] = 1 - weights[0];
    } else if (skinning != kOneBone) {
      for (std::size_t i = 1; i < bones.size(); ++i) bones[i] = BoneIndex();
      weights = Value<std::array<float, 4>>();
    }
    if (skinning == kSpherical) Take(3 * sizeof(Vec3));
    Take(sizeof(float));  // Outline width.
    Influences& influences = mesh.influences.emplace_back();
    for (std::size_t i = 0; i < bones.size(); ++i) {
      if (bones[i] >= 0) influences.Add(bones[i], weights[i]);
    }
  }

  void SkipMaterial() {
    constexpr std::size_t kColourBytes = 65;
    Take(Count());
    Take(Count());
    Take(kColourBytes + header_.texture + header_.texture + 1);
    const bool has_built_in_toon = Value<std::uint8_t>() != 0;
    Take(has_built_in_toon ? 1 : header_.texture);
    Take(Count());  // A note.
    Count();        // Its share of the triangles.
  }

  PmxBone ReadBone() {
    PmxBone bone{.name = Text()};
    if (std::string english = Text(); bone.name.empty()) bone.name = std::move(english);
    bone.position = Position();
    bone.parent = BoneIndex();
    Count();  // The order of deformation.
    const auto flags = Value<std::uint16_t>();
    Take((flags & kTailIsBone) != 0 ? header_.bone : sizeof(Vec3));
    if ((flags & (kCopiesRotation | kCopiesTranslation)) != 0) {
      const int source = BoneIndex();
      if (Value<float>() == 1 && (flags & kCopiesRotation) != 0) bone.twin = source;
    }
    if ((flags & kHasFixedAxis) != 0) Take(sizeof(Vec3));
    if ((flags & kHasLocalAxes) != 0) Take(2 * sizeof(Vec3));
    if ((flags & kHasExternalParent) != 0) Count();
    if ((flags & kHasIk) != 0) SkipIk();
    return bone;
  }

  void SkipIk() {
    Take(header_.bone + 8);  // Target, iterations and step.
    for (std::size_t links = Count(); links > 0; --links) {
      BoneIndex();
      if (Value<std::uint8_t>() != 0) Take(2 * sizeof(Vec3));  // Angle limits.
    }
  }

  std::string_view rest_;
  ImportLimits limits_;
  PmxHeader header_{};
};

bool LiesBelow(const std::vector<PmxBone>& bones, int bone, int ancestor) {
  for (std::size_t steps = 0; bone >= 0 && steps <= bones.size(); ++steps) {
    if (bone == ancestor) return true;
    bone = bones[bone].parent;
  }
  return false;
}

// Models are skinned to a second set of leg bones that copy the animated ones from the same
// places. As children of those they move alike, without anyone evaluating the copy.
void HangTwinsFromTheirSources(std::vector<PmxBone>& bones) {
  for (int i = 0; i < std::ssize(bones); ++i) {
    const int twin = bones[i].twin;
    if (twin >= 0 && twin < std::ssize(bones) &&
        glm::distance(bones[twin].position, bones[i].position) < 0.01F &&
        !LiesBelow(bones, twin, i)) {
      bones[i].parent = twin;
    }
  }
}

// A file may list a bone before its parent. Returns each bone's node.
std::vector<int> AddPmxBones(const std::vector<PmxBone>& bones, ModelBuilder& builder) {
  std::vector<int> nodes(bones.size(), -1);
  for (int first = 0; first < std::ssize(bones); ++first) {
    std::vector<int> chain;
    for (int bone = first; bone >= 0 && nodes[bone] < 0; bone = bones[bone].parent) {
      if (chain.size() == bones.size()) throw Refusal("the PMX's bones form a cycle");
      chain.push_back(bone);
    }
    for (; !chain.empty(); chain.pop_back()) {
      const PmxBone& bone = bones[chain.back()];
      const bool is_root = bone.parent < 0;
      nodes[chain.back()] = builder.AddNode(
          {.name = bone.name,
           .parent = is_root ? -1 : nodes[bone.parent],
           .translation = bone.position - (is_root ? Vec3(0) : bones[bone.parent].position)});
    }
  }
  return nodes;
}

}  // namespace

Model ReadPmx(std::string_view bytes, const ImportLimits& limits) {
  Mesh mesh;
  std::vector<PmxBone> bones = PmxReader(bytes, limits).Read(mesh);
  if (std::ranges::any_of(bones,
                          [&](const auto& bone) { return bone.parent >= std::ssize(bones); })) {
    throw Refusal("a PMX bone has a parent that does not exist");
  }
  HangTwinsFromTheirSources(bones);

  ModelBuilder builder(limits);
  std::vector<Skin> skins = {{.joints = AddPmxBones(bones, builder)}};
  for (const int node : skins[0].joints) {
    skins[0].joint_from_mesh.push_back(glm::inverse(builder.scene_from_node(node)));
  }
  builder.BindSkins(skins);
  mesh.skin = skins.data();
  mesh.node = builder.AddNode({.name = "mesh"});
  builder.AddMesh(mesh);
  builder.model().format = "pmx";
  builder.model().metres_per_unit = kMetresPerMmdUnit;
  return std::move(builder.model());
}

}  // namespace sinew::import
