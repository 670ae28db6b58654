#include "solver/import/readers/collada.h"

#include <absl/strings/str_cat.h>

#include <pugixml.hpp>
#include <sstream>

#include "solver/import/readers/readers.h"

namespace sinew::import {

ColladaDocument PrepareCollada(std::string_view bytes) {
  // White space before a list of numbers makes assimp crash, or silently shifts the skin weights.
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(
      bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_trim_pcdata);
  if (!parsed) {
    throw Refusal(absl::StrCat("the Collada file is truncated or damaged at byte ", parsed.offset,
                               ": ", parsed.description()));
  }
  // What a rig has no use for cannot then be a reason to refuse it.
  pugi::xml_node root = document.child("COLLADA");
  for (const char* library : {"library_animations", "library_animation_clips", "library_images",
                              "library_effects", "library_materials"}) {
    while (root.remove_child(library)) {
    }
  }
  ColladaDocument prepared;
  for (const pugi::xpath_node& found : root.select_nodes("//node[@id]")) {
    const pugi::xml_node node = found.node();
    prepared.nodes[node.attribute("id").value()] = {
        .name = node.attribute("name").value(),
        .is_joint = std::string_view(node.attribute("type").value()) == "JOINT"};
  }
  std::ostringstream xml;
  document.save(xml, "", pugi::format_raw, pugi::encoding_utf8);
  prepared.xml = std::move(xml).str();
  return prepared;
}

}  // namespace sinew::import
