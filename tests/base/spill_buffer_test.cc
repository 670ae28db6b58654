#include "base/spill_buffer.h"

#include <gtest/gtest.h>

#include "tests/support/paths.h"
#include "tests/support/status.h"

namespace sinew::test {
namespace {

constexpr std::size_t kPieceBytes = 3'000'000;

TEST(SpillBuffer, GivesBackWhatWentToDiskAndLeavesNoFile) {
  const ScratchDir scratch;
  SpillBuffer buffer(scratch.path());
  for (const char letter : {'a', 'b', 'c'}) {
    ASSERT_TRUE(IsOk(buffer.Append(std::string(kPieceBytes, letter))));
  }
  std::string read(kPieceBytes + 2, '\0');
  ASSERT_TRUE(IsOk(buffer.ReadAt(kPieceBytes - 1, read)));
  EXPECT_TRUE(read == 'a' + std::string(kPieceBytes, 'b') + 'c');
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

TEST(SpillBuffer, HoldsOnlyAFewMegabytesWithoutAFolder) {
  const ScratchDir scratch;
  SpillBuffer buffer(scratch / "absent");
  EXPECT_TRUE(IsOk(buffer.Append(std::string(kPieceBytes, 'a'))));
  EXPECT_TRUE(IsRefused(buffer.Append(std::string(kPieceBytes, 'b')), "absent"));
}

}  // namespace
}  // namespace sinew::test
