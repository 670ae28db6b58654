#ifndef SINEW_TESTS_FUZZ_FUZZER_H_
#define SINEW_TESTS_FUZZ_FUZZER_H_

#include <cstdlib>
#include <iostream>
#include <string_view>

namespace sinew::fuzz {

// Each target defines this.
void TryInput(std::string_view bytes);

inline void Require(bool holds, const char* promise) {
  if (holds) return;
  std::cerr << "broken promise: " << promise << "\n";
  std::abort();
}

}  // namespace sinew::fuzz

#endif  // SINEW_TESTS_FUZZ_FUZZER_H_
