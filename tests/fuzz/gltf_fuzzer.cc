// The GLB container, the packer, the glTF and VRM reader, and the rig measured from the result.

#include <nlohmann/json.hpp>

#include "formats/import/common/glb.h"
#include "formats/import/pack_gltf.h"
#include "formats/import/readers/readers.h"
#include "sinew/rig.h"
#include "tests/fuzz/fuzzer.h"

void sinew::fuzz::TryInput(std::string_view bytes) {
  if (!bytes.starts_with("glTF") && !bytes.starts_with('{')) return;
  const auto model = import::ParseModel(bytes, {.max_bytes = 1 << 18, .max_vertices = 10'000});
  if (model.ok()) Rig::Create(*model).IgnoreError();
  const auto chunks = import::SplitGltf(bytes);
  if (!chunks.ok()) return;
  auto document = import::ParseGltfJson(chunks->json);
  if (!document.ok()) return;
  const auto packed = import::PackGltf(*std::move(document), chunks->binary, std::nullopt);
  Require(!packed.ok() || import::SplitGltf(*packed).ok(), "a packed model is a GLB");
}
