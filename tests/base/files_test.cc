#include "base/files.h"

#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/status.h"

namespace sinew::test {
namespace {

TEST(Files, AreReadUpToTheLimit) {
  const ScratchDir scratch;
  const std::string path = WriteFile(scratch / "file", "abc");
  EXPECT_EQ(ReadWholeFile(path, 3).value_or(""), "abc");
  EXPECT_TRUE(IsRefused(ReadWholeFile(path, 2), "limit of 2 bytes"));
  EXPECT_TRUE(IsRefused(ReadWholeFile("/dev/zero", 2), "limit of 2 bytes"));
  EXPECT_TRUE(IsRefused(ReadSmallFile("key", path + "s"), "key " + path + "s: No such file"));
}

TEST(SocketLock, HasOneHolderAndLeavesNothing) {
  const ScratchDir scratch;
  auto first = SocketLock::Take(scratch / "socket");
  ASSERT_TRUE(IsOk(first));
  EXPECT_TRUE(absl::IsAlreadyExists(SocketLock::Take(scratch / "socket").status()));
  first->reset();
  EXPECT_TRUE(IsOk(SocketLock::Take(scratch / "socket")));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

}  // namespace
}  // namespace sinew::test
