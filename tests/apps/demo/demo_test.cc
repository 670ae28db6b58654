#include <gtest/gtest.h>

#include <filesystem>

#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace sinew::test {
namespace {

TEST(Demo, EndsByItselfWithAReportAndLeavesNothingBehind) {
  const ScratchDir scratch;
  const Outcome outcome = RunToEnd({Program("sinew-demo"), "--seconds", "0.2", "--port", "0"},
                                   {.environment = {"TMPDIR=" + scratch.path().string()}});
  ASSERT_EQ(outcome.status, 0) << outcome;
  for (const char* subscriber : {"Subscriber 1", "Subscriber 2"}) {
    const std::size_t start = outcome.out.find(subscriber);
    ASSERT_NE(start, std::string::npos) << outcome;
    EXPECT_LT(outcome.out.find("Hz, latency", start), outcome.out.find('\n', start)) << outcome;
  }
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

TEST(Demo, PrintsTheViewersAddressAndCleansUpAfterCtrlC) {
  if (SINEW_HAS_PAGE == 0) GTEST_SKIP() << "needs the viewer's page, which is built with npm";
  const ScratchDir scratch;
  Process demo({Program("sinew-demo"), "--port", "0"},
               {.environment = {"TMPDIR=" + scratch.path().string()}});
  ASSERT_TRUE(demo.WaitForOutput("Open http://127.0.0.1:")) << demo.err();
  EXPECT_EQ(demo.Stop(SIGINT), 0) << demo.err();
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

}  // namespace
}  // namespace sinew::test
