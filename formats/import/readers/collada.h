#ifndef SINEW_FORMATS_IMPORT_READERS_COLLADA_H_
#define SINEW_FORMATS_IMPORT_READERS_COLLADA_H_

#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "formats/import/readers/model_builder.h"

namespace sinew::import {

// Makes up for the ways in which assimp misreads Collada.
class ColladaDocument {
 public:
  explicit ColladaDocument(std::string_view bytes);  // Throws a Refusal for bad XML.

  // The document in a form that assimp reads rightly.
  std::string Xml() const;

  // Adds what assimp drops from a model whose nodes it has named by their ids: the nodes' names,
  // which of them are joints, and the bind pose of every joint, with or without weights.
  void CompleteNodes(ModelBuilder& builder) const;

 private:
  pugi::xml_document document_;
};

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_READERS_COLLADA_H_
