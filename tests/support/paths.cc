#include "tests/support/paths.h"

#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

namespace sinew::test {

namespace fs = std::filesystem;

fs::path SourcePath(const std::string& relative) { return fs::path(SINEW_SOURCE_DIR) / relative; }

fs::path BuildPath(const std::string& relative) { return fs::path(SINEW_BINARY_DIR) / relative; }

fs::path SharedPath(const std::string& relative) {
  const char* chosen = std::getenv("SINEW_SHARED_DIR");
  return (chosen != nullptr ? fs::path(chosen) : SourcePath("../shared")) / relative;
}

bool HasSharedData() {
  if (fs::exists(SharedPath("README.md"))) return true;
  if (std::getenv("SINEW_SHARED_DIR") == nullptr && !fs::exists(SharedPath(""))) return false;
  throw std::runtime_error("the third-party data set lacks " + SharedPath("README.md").string());
}

ScratchDir::ScratchDir() {
  std::string pattern = fs::temp_directory_path() / "sinew-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), pattern);
  }
  path_ = pattern;
}

ScratchDir::~ScratchDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace sinew::test
