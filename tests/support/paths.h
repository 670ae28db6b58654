#ifndef SINEW_TESTS_SUPPORT_PATHS_H_
#define SINEW_TESTS_SUPPORT_PATHS_H_

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

namespace sinew::test {

std::filesystem::path SourcePath(const std::string& relative);
std::filesystem::path BuildPath(const std::string& relative);

// A file of the optional third-party data set: $SINEW_SHARED_DIR, else `shared` beside the clone.
std::filesystem::path SharedPath(const std::string& relative);

// False only where no data set is named and none lies beside the clone. One that is there but
// incomplete throws, so that its tests fail rather than skip.
bool HasSharedData();

// A new empty folder, removed with its content.
class ScratchDir {
 public:
  ScratchDir();
  ~ScratchDir();
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace sinew::test

#define SKIP_WITHOUT_SHARED()          \
  if (!::sinew::test::HasSharedData()) \
  GTEST_SKIP() << "needs the third-party data set in " << ::sinew::test::SharedPath("")

#endif  // SINEW_TESTS_SUPPORT_PATHS_H_
