// Our own handling of Collada's XML. assimp's runs only in the confined child, and is left out.

#include "formats/import/readers/collada.h"
#include "formats/import/readers/model_builder.h"
#include "formats/import/readers/readers.h"
#include "tests/fuzz/fuzzer.h"

void sinew::fuzz::TryInput(std::string_view bytes) {
  try {
    const import::ColladaDocument document(bytes);
    document.Xml();
    import::ModelBuilder builder({});
    builder.AddNode({.name = "node-0"});
    builder.AddNode({.name = "node-1", .parent = 0});
    document.CompleteNodes(builder);
  } catch (const import::Refusal& refusal) {
    Require(!refusal.status().message().empty(), "a refusal names its cause");
  }
}
