// What the daemon reads from its confined child.

#include "formats/import/common/wire.h"
#include "tests/fuzz/fuzzer.h"

void sinew::fuzz::TryInput(std::string_view bytes) {
  const absl::StatusOr<Model> model = import::DecodeReply(bytes, {});
  Require(!model.ok() || import::DecodeReply(import::EncodeReply(model), {}).ok(),
          "a model that was accepted is accepted again");
}
