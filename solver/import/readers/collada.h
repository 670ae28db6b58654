#ifndef SINEW_SOLVER_IMPORT_READERS_COLLADA_H_
#define SINEW_SOLVER_IMPORT_READERS_COLLADA_H_

#include <map>
#include <string>
#include <string_view>

namespace sinew::import {

struct ColladaNode {
  std::string name;
  bool is_joint = false;
};

struct ColladaDocument {
  std::string xml;
  std::map<std::string, ColladaNode> nodes;  // By id, which is what assimp calls a node.
};

// Rewrites a document into the subset that assimp reads rightly. Throws a Refusal for bad XML.
ColladaDocument PrepareCollada(std::string_view bytes);

}  // namespace sinew::import

#endif  // SINEW_SOLVER_IMPORT_READERS_COLLADA_H_
