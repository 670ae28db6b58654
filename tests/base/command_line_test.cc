#include "base/command_line/command_line.h"

#include <gtest/gtest.h>

#include <array>
#include <string>

namespace sinew::test {
namespace {

struct Numbers : Command {
  void Declare(Flags& flags) override {
    flags.Add("--count", &count, "");
    flags.Add("--share", &share, "").Between(0, 1);
    flags.Add("--name", &name, "");
  }
  absl::Status Run() override { return absl::OkStatus(); }

  int Parse(std::string flag, std::string value) {
    std::string program = "numbers";
    std::array<char*, 3> words = {program.data(), flag.data(), value.data()};
    return RunProgram({"numbers", "", ""}, *this, words.size(), words.data());
  }

  std::int64_t count = 0;
  std::optional<double> share;
  std::optional<std::string> name;
};

TEST(CommandLine, ReadsDecimalNumbersAndEmptyText) {
  Numbers numbers;
  EXPECT_EQ(numbers.Parse("--count", "010"), 0);
  EXPECT_EQ(numbers.count, 10);
  EXPECT_EQ(numbers.Parse("--share", "0.25"), 0);
  EXPECT_EQ(numbers.share, 0.25);
  EXPECT_EQ(numbers.Parse("--name", ""), 0);
  EXPECT_EQ(numbers.name, "");
}

TEST(CommandLine, RefusesWhatIsNoNumberInRange) {
  for (const char* text : {"", "1.5", "many", "99999999999999999999"}) {
    EXPECT_EQ(Numbers().Parse("--count", text), 2) << text;
  }
  for (const char* text : {"", "nan", "inf", "1.5", "0,5"}) {
    EXPECT_EQ(Numbers().Parse("--share", text), 2) << text;
  }
}

}  // namespace
}  // namespace sinew::test
