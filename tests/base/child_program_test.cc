#include "base/child_program.h"

#include <gtest/gtest.h>

#include <thread>

#include "tests/support/status.h"
#include "tests/support/wait.h"

namespace sinew::test {
namespace {

absl::Status AwaitEnd(const ChildProgram& child) {
  EXPECT_TRUE(WaitUntil([&] { return child.ending().has_value(); }));
  return child.CheckRunning();
}

TEST(ChildProgram, NamesWhyItCannotStart) {
  EXPECT_TRUE(IsRefused(ChildProgram::Spawn({"/nowhere/x"}, {.close_other_files = true}),
                        "cannot start /nowhere/x: No such file"));
}

TEST(ChildProgram, GetsItsEnvironmentAndFolder) {
  const auto child = ChildProgram::Spawn({"sh", "-c", R"([ "$PWD" = / ] && exit "$CODE")"},
                                         {.environment = {{"CODE=7"}}, .directory = "/"});
  EXPECT_TRUE(IsRefused(AwaitEnd(*child.value()), "sh exited with status 7"));
}

TEST(ChildProgram, StopsThoughItsParentIgnoresTheSignal) {
  const auto before = std::signal(SIGTERM, SIG_IGN);
  const auto child = ChildProgram::Spawn({"sleep", "200"}, {});
  std::signal(SIGTERM, before);
  EXPECT_TRUE(IsOk(child.value()->CheckRunning()));
  EXPECT_EQ(child.value()->Stop().signal, SIGTERM);
}

TEST(ChildProgram, StaysUnderNohup) {
  const auto before = std::signal(SIGHUP, SIG_IGN);
  const auto child = ChildProgram::Spawn({"sh", "-c", "kill -HUP $$; exit 3"}, {});
  std::signal(SIGHUP, before);
  EXPECT_TRUE(IsRefused(AwaitEnd(*child.value()), "exited with status 3"));
}

TEST(ChildProgram, EndsWithTheThreadThatStartedIt) {
  std::unique_ptr<ChildProgram> child;
  std::thread([&] { child = ChildProgram::Spawn({"sleep", "200"}, {}).value(); }).join();
  EXPECT_TRUE(IsRefused(AwaitEnd(*child), "sleep was ended by signal 15"));
}

}  // namespace
}  // namespace sinew::test
