#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/substitute.h>

#include <cstdint>
#include <functional>

#include "tests/formats/import/figure_text.h"

namespace sinew::test {
namespace {

using absl::StrAppend;
using absl::Substitute;

template <typename... Values>
void AppendBytes(std::string& bytes, const Values&... values) {
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
}

// Calls `open` and `close` as a nested listing of the joints needs them.
void VisitNested(const std::function<void(int)>& open, const std::function<void()>& close,
                 std::vector<int> waiting = {0}) {
  while (!waiting.empty()) {
    const int joint = waiting.back();
    waiting.pop_back();
    if (joint < 0) {
      close();
      continue;
    }
    open(joint);
    waiting.push_back(-1);
    for (int child = JointCount() - 1; child > joint; --child) {
      if (Figure()[child].parent == joint) waiting.push_back(child);
    }
  }
}

constexpr const char* kColladaText = R"(<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="shape"><mesh>
<source id="at"><float_array id="at-array" count="9">$0$1</float_array><technique_common>
<accessor source="#at-array" count="3" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="corners"><input semantic="POSITION" source="#at"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#corners" offset="0"/><p>$00 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_controllers><controller id="skin"><skin source="#shape">
<source id="joints"><Name_array id="joints-array" count="$2">$0$3</Name_array><technique_common>
<accessor source="#joints-array" count="$2"><param name="JOINT" type="name"/></accessor>
</technique_common></source>
<source id="binds"><float_array id="binds-array" count="$4">$0$5</float_array><technique_common>
<accessor source="#binds-array" count="$2" stride="16"><param name="TRANSFORM" type="float4x4"/>
</accessor></technique_common></source>
<source id="weights"><float_array id="weights-array" count="1">1</float_array><technique_common>
<accessor source="#weights-array" count="1"><param name="WEIGHT" type="float"/></accessor>
</technique_common></source>
<joints><input semantic="JOINT" source="#joints"/><input semantic="INV_BIND_MATRIX" source="#binds"/>
</joints><vertex_weights count="3"><input semantic="JOINT" source="#joints" offset="0"/>
<input semantic="WEIGHT" source="#weights" offset="1"/><vcount>$01 1 1</vcount><v>$0$6</v>
</vertex_weights></skin></controller></library_controllers>
<library_visual_scenes><visual_scene id="scene">$7<node id="Body">
<instance_controller url="#skin"><skeleton>#node-0</skeleton></instance_controller></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene></COLLADA>)";

constexpr const char* kGltfText = R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[$0,$1]}],
"nodes":[$2{"name":"Body","mesh":0,"skin":0}],"skins":[{"joints":[$3],"inverseBindMatrices":3}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}]}],
"accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":3},
{"bufferView":0,"byteOffset":12,"componentType":5121,"type":"VEC4","count":3},
{"bufferView":0,"byteOffset":16,"componentType":5121,"normalized":true,"type":"VEC4","count":3},
{"bufferView":1,"componentType":5126,"type":"MAT4","count":$1}],
"bufferViews":[{"buffer":0,"byteLength":60,"byteStride":20},{"buffer":0,"byteOffset":60,"byteLength":$4}],
"buffers":[{"byteLength":$5,"uri":"data:application/octet-stream;base64,$6"}]})";

std::string BvhFrame(const BvhStyle& style, const std::vector<int>& order, int frame) {
  Transform motion{{0.1F * static_cast<float>(frame), 0, 0}};
  if (style.lying) motion = motion * Transform{{0, 0.08F, 0.95F}, AboutX(-90)};
  motion = Transform{.orientation = style.file_from_world} * motion;
  const Quat zero_from_world = style.turn_zero_pose ? style.file_from_world : kNoRotation;
  const auto file_from_joint = [&](int joint) {
    const std::string& name = Figure()[joint].name;
    const bool bent = frame > 0 && (name == "LeftForeArm" || name == "LeftHand");
    return motion.orientation * glm::angleAxis(glm::radians(bent ? -90.0F : 0), Vec3(0, 1, 0)) *
           (style.bone_aligned ? SceneFromFigureJoint(joint).orientation
                               : glm::conjugate(zero_from_world));
  };
  std::string row = Listed((motion * Figure()[0].position) * style.units_per_metre, " ");
  for (const int joint : order) {
    const int parent = Figure()[joint].parent;
    const glm::dmat3 turn = glm::mat3_cast(glm::normalize(
        glm::dquat((parent < 0 ? kNoRotation : glm::conjugate(file_from_joint(parent))) *
                   file_from_joint(joint))));
    // Z first, so that what is left stays well defined where Y is a right angle.
    const double z = std::atan2(turn[0][1], turn[0][0]);
    const glm::dmat3 rest = glm::mat3_cast(glm::angleAxis(-z, glm::dvec3(0, 0, 1))) * turn;
    const Vec3 zyx(z, std::atan2(-rest[0][2], rest[0][0]), std::atan2(-rest[2][1], rest[1][1]));
    StrAppend(&row, " ", Listed(glm::degrees(zyx), " "));
  }
  return row + "\n";
}

}  // namespace

std::string FigureGltf() {
  const int count = JointCount();
  std::string bytes;
  for (int corner = 0; corner < 3; ++corner) {
    AppendBytes(bytes, SkinCorner(corner), FigureIndex(kSkinnedJoints[corner]), 255);
  }
  std::string nodes;
  std::vector<int> joints;
  for (int joint = 0; joint < count; ++joint) {
    AppendBytes(bytes, MatrixOf(Inverse(SceneFromFigureJoint(joint))));
    joints.push_back(count - 1 - joint);
    std::vector<int> children;
    for (int child = 0; child < count; ++child) {
      if (Figure()[child].parent == joint) children.push_back(count - 1 - child);
    }
    const auto [at, turn] = ParentFromFigureJoint(joint);
    nodes.insert(
        0, Substitute(R"({"name":"$0","translation":[$1],"rotation":[$2,$3],"children":[$4]},)",
                      Figure()[joint].name, Listed(at), Listed(Vec3(turn.x, turn.y, turn.z)),
                      turn.w, absl::StrJoin(children, ",")));
  }
  return Substitute(kGltfText, count - 1, count, nodes, absl::StrJoin(joints, ","), 64 * count,
                    bytes.size(), absl::Base64Escape(bytes));
}

std::string FigureCollada(const std::string& padding) {
  const Transform z_up{.orientation = AboutX(90)};
  const auto rows = [](const Transform& transform) {
    return Listed(glm::transpose(MatrixOf(transform, 100)), " ");
  };
  std::string corners;
  std::string influences;
  for (int corner = 0; corner < 3; ++corner) {
    StrAppend(&corners, Listed(z_up * SkinCorner(corner) * 100.0F, " "), " ");
    StrAppend(&influences, FigureIndex(kSkinnedJoints[corner]), " 0 ");
  }
  std::string names;
  std::string binds;
  for (int joint = 0; joint < JointCount(); ++joint) {
    StrAppend(&names, "joint", joint, " ");
    StrAppend(&binds, rows(Inverse(z_up * SceneFromFigureJoint(joint))), " ");
  }
  std::string nodes;
  VisitNested(
      [&](int joint) {
        nodes += Substitute(
            R"(<node id="node-$0" sid="joint$0" name="$1" type="JOINT"><matrix>$2</matrix>)", joint,
            Figure()[joint].name,
            rows((joint == 0 ? z_up : Transform()) * ParentFromFigureJoint(joint)));
      },
      [&] { nodes += "</node>\n"; });
  return Substitute(kColladaText, padding, corners, JointCount(), names, 16 * JointCount(), binds,
                    influences, nodes);
}

std::string FigurePmx() {
  std::string bytes = "PMX ";
  const auto add_text = [&](const std::string& text) {
    AppendBytes(bytes, static_cast<int>(text.size()));
    bytes += text;
  };
  const auto place = [](const Vec3& metres) { return metres * Vec3(1, 1, -1) / 0.08F; };
  // Version; UTF-8, no extra UVs and four-byte indices; four empty texts.
  AppendBytes(bytes, 2.0F, std::array<char, 9>{8, 1, 0, 4, 4, 4, 4, 4, 4}, 0, 0, 0, 0, 3);
  for (int corner = 0; corner < 3; ++corner) {  // Place, normal, UV, one bone, edge.
    AppendBytes(bytes, place(SkinCorner(corner)), Vec3(0, 0, 1), 0.0F, 0.0F, '\0',
                FigureIndex(kSkinnedJoints[corner]), 1.0F);
  }
  // One triangle, no texture, and one plain material.
  AppendBytes(bytes, 3, 0, 1, 2, 0, 1, 0, 0, std::array<char, 65>{}, -1, -1, '\0', '\1', '\0', 0,
              3);
  AppendBytes(bytes, JointCount() + 1);
  for (const FigureJoint& joint : Figure()) {
    add_text(joint.name);
    AppendBytes(bytes, 0, place(joint.position), joint.parent, 0, std::uint16_t{0}, Vec3(0));
  }
  add_text("LeftUpLegD");
  const int thigh = FigureIndex("LeftUpLeg");
  AppendBytes(bytes, 0, place(Figure()[thigh].position), 0, 0, std::uint16_t{0x100}, Vec3(0), thigh,
              1.0F);
  AppendBytes(bytes, 0, 0, 0, 0);  // Morphs, display frames, rigid bodies and their joints.
  return bytes;
}

std::string FigureBvh(const BvhStyle& style) {
  std::string text = "HIERARCHY\n";
  std::vector<int> order;
  VisitNested(
      [&](int joint) {
        const int parent = Figure()[joint].parent;
        Vec3 offset = Figure()[joint].position - Figure()[std::max(parent, 0)].position;
        if (style.turn_zero_pose) offset = style.file_from_world * offset;
        if (style.bone_aligned) offset = ParentFromFigureJoint(joint).position;
        text += Substitute("$0 $1\n{\nOFFSET $2\nCHANNELS $3 Zrotation Yrotation Xrotation\n",
                           parent < 0 ? "ROOT" : "JOINT", Figure()[joint].name,
                           Listed(offset * style.units_per_metre, " "),
                           parent < 0 ? "6 Xposition Yposition Zposition" : "3");
        order.push_back(joint);
      },
      [&] { text += "}\n"; });
  text += "MOTION\nFrames: 3\nFrame Time: 0.02\n";
  for (int frame = 0; frame < 3; ++frame) text += BvhFrame(style, order, frame);
  return text;
}

}  // namespace sinew::test
