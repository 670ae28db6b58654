#include "apps/cli/progress_bar.h"

#include <gtest/gtest.h>

namespace sinew::test {
namespace {

TEST(ProgressBar, ShowsTheShareDoneAndTheTimeLeft) {
  EXPECT_EQ(DescribeProgress("Solving", 0.25, 3),
            "Solving [######------------------]  25%, 9 s left");
  EXPECT_EQ(DescribeProgress("Solving", -1, 3), "Solving [------------------------]   0%");
}

}  // namespace
}  // namespace sinew::test
