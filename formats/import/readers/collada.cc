#include "formats/import/readers/collada.h"

#include <absl/strings/str_cat.h>

#include <map>
#include <set>
#include <sstream>
#include <vector>

#include "formats/import/readers/readers.h"

namespace sinew::import {
namespace {

// By the id, sid or name with which a skin may call it; -1 where that is ambiguous.
using ColladaJoints = std::map<std::string, int>;

// The text of the array behind one of a skin's inputs.
std::istringstream SkinArray(const pugi::xml_node& skin, const char* semantic) {
  const std::string url = skin.child("joints")
                              .find_child_by_attribute("semantic", semantic)
                              .attribute("source")
                              .value();
  const pugi::xml_node source =
      skin.find_child_by_attribute("source", "id", url.substr(url.find('#') + 1).c_str());
  const pugi::xml_node array = source.find_child([](const pugi::xml_node& child) {
    return std::string_view(child.name()).ends_with("_array");
  });
  return std::istringstream(array.child_value());
}

// Its matrices start from the space into which the bind shape matrix takes the mesh.
Skin ReadColladaSkin(const pugi::xml_node& element, const ColladaJoints& joints) {
  std::istringstream names = SkinArray(element, "JOINT");
  std::istringstream numbers = SkinArray(element, "INV_BIND_MATRIX");
  Skin skin;
  for (std::string name; names >> name;) {
    glm::mat4 matrix(1);
    for (int i = 0; i < 16; ++i) numbers >> matrix[i % 4][i / 4];
    const auto found = joints.find(name);
    if (!numbers || found == joints.end() || found->second < 0) continue;
    skin.joints.push_back(found->second);
    skin.joint_from_mesh.push_back(matrix);
  }
  return skin;
}

}  // namespace

ColladaDocument::ColladaDocument(std::string_view bytes) {
  // White space before a list of numbers makes assimp crash, or silently shifts the skin weights.
  const pugi::xml_parse_result parsed = document_.load_buffer(
      bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_trim_pcdata);
  if (!parsed) {
    throw Refusal(absl::StrCat("the Collada file is truncated or damaged at byte ", parsed.offset,
                               ": ", parsed.description()));
  }
  // What a rig has no use for cannot then be a reason to refuse it.
  pugi::xml_node root = document_.child("COLLADA");
  for (const char* library : {"library_animations", "library_animation_clips", "library_images",
                              "library_effects", "library_materials"}) {
    while (root.remove_child(library)) {
    }
  }
  // This matrix is optional, but without it assimp shrinks the mesh to a point.
  for (const pugi::xpath_node& skin : root.select_nodes("//skin[not(bind_shape_matrix)]")) {
    skin.node().prepend_child("bind_shape_matrix").text() = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1";
  }
  // assimp leaves a node that has only a name unnamed.
  std::size_t invented = 0;
  for (const pugi::xpath_node& found : root.select_nodes("//node[not(@id) and not(@sid)]")) {
    found.node().append_attribute("id") = absl::StrCat("nodes[", invented++, "]").c_str();
  }
}

std::string ColladaDocument::Xml() const {
  std::ostringstream xml;
  document_.save(xml, "", pugi::format_raw, pugi::encoding_utf8);
  return std::move(xml).str();
}

void ColladaDocument::CompleteNodes(ModelBuilder& builder) const {
  std::map<std::string, pugi::xml_node> elements;
  for (const pugi::xpath_node& found : document_.select_nodes("//node")) {
    const pugi::xml_node element = found.node();
    elements[element.attribute("id").as_string(element.attribute("sid").value())] = element;
  }
  ColladaJoints joints;
  for (int index = 0; index < std::ssize(builder.model().nodes); ++index) {
    Node& node = builder.model().nodes[index];
    const pugi::xml_node element = elements[node.name];
    if (const std::string name = element.attribute("name").value(); !name.empty()) node.name = name;
    if (std::string_view(element.attribute("type").value()) == "JOINT") node.is_joint = true;
    if (node.has_mesh) continue;
    for (const char* key : {"id", "sid", "name"}) {
      int& listed = joints.try_emplace(element.attribute(key).value(), index).first->second;
      if (listed != index) listed = -1;
    }
  }
  std::set<std::string> used;
  for (const pugi::xpath_node& found : document_.select_nodes("//instance_controller")) {
    used.insert(found.node().attribute("url").value());
  }
  std::vector<Skin> skins;
  for (const pugi::xpath_node& skin : document_.select_nodes("//controller/skin")) {
    if (!used.contains(absl::StrCat("#", skin.node().parent().attribute("id").value()))) continue;
    skins.push_back(ReadColladaSkin(skin.node(), joints));
  }
  builder.BindSkins(skins);
}

}  // namespace sinew::import
