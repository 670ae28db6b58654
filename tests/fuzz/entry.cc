#include <cstddef>
#include <cstdint>

#include "tests/fuzz/fuzzer.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sinew::fuzz::TryInput({reinterpret_cast<const char*>(data), size});
  return 0;
}
