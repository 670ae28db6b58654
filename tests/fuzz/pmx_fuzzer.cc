#include "formats/import/readers/readers.h"
#include "tests/fuzz/fuzzer.h"

void sinew::fuzz::TryInput(std::string_view bytes) {
  if (bytes.starts_with("PMX ")) import::ParseModel(bytes, {}).IgnoreError();
}
