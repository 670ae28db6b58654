// Our own handling of Collada's XML. assimp's runs only in the confined child, and is left out.

#include "formats/import/readers/collada.h"
#include "formats/import/readers/readers.h"
#include "tests/fuzz/fuzzer.h"

void sinew::fuzz::TryInput(std::string_view bytes) {
  try {
    const import::ColladaDocument document(bytes);
    document.Xml();
    Model model{.nodes = {{.name = "node-0", .scene_from_bind = glm::mat4(1)}, {.name = "node-1"}}};
    document.Complete(model);
  } catch (const import::Refusal& refusal) {
    Require(!refusal.status().message().empty(), "a refusal names its cause");
  }
}
