// Which files an output may replace.

#include <filesystem>

#include "tests/client/support/fixtures.h"

namespace sinew::test {
namespace {

class Overwriting : public testing::Test {
 public:
  Outcome SolveTo(const std::string& output, Command more = {}) const {
    more.insert(more.begin(), {"solve", "--rig", model, "--input", take, "--output", output});
    return RunSinew(more);
  }

  ScratchDir scratch;
  std::string model = WriteFile(scratch / "model.glb", SmallModel());
  std::string take = WriteFile(scratch / "take.jsonl", WaveRecording(2));
};

TEST_F(Overwriting, NeverReplacesAFileThatWasReadUnderAnyName) {
  const std::string overrides = WriteFile(scratch / "overrides.json", "{}");
  const std::string state = WriteFile(scratch / "state.json", "{}");
  std::filesystem::create_symlink(take, scratch / "soft");
  std::filesystem::create_hard_link(take, scratch / "hard");
  for (const std::string& read : {model, overrides, state, scratch / "soft", scratch / "hard"}) {
    const std::string before = ReadFile(read);
    EXPECT_TRUE(ExitedWith(SolveTo(read, {"--overrides", overrides, "--state", state, "--force"}),
                           1, "would replace the input"));
    EXPECT_EQ(ReadFile(read), before);
  }
  EXPECT_TRUE(ExitedWith(RunSinew({"pose", model, "--action", "walk", "--overrides", overrides,
                                   "--output", overrides, "--force"}),
                         1, "would replace the input"));
}

TEST_F(Overwriting, KeepsAnInputThatCameThroughTheShell) {
  for (const char* script : {R"("$0" solve --rig "$1" --input - --output "$2" --force < "$2")",
                             R"("$0" solve --rig "$1" --input "$2" --output - >> "$2")",
                             R"(cat "$2" | "$0" solve --rig "$1" --input - --output "$2")"}) {
    EXPECT_EQ(RunToEnd({"sh", "-c", script, Program("sinew"), model, take}).status, 1) << script;
    EXPECT_EQ(ReadFile(take), WaveRecording(2));
  }
}

TEST_F(Overwriting, SolvesAgainOntoItsOwnOutput) {
  for (const char* name : {"out.jsonl", "out.glb", "out.bvh", "out.vrma"}) {
    ASSERT_TRUE(Succeeded(SolveTo(WriteFile(scratch / name, ""))));
    const std::string first = ReadFile(scratch / name);
    EXPECT_TRUE(Succeeded(SolveTo(scratch / name, {"--scale", "2"})));
    EXPECT_NE(ReadFile(scratch / name), first) << name;
  }
}

TEST_F(Overwriting, ReplacesOtherTakesAndModelsOnlyByForce) {
  for (const auto& [name, content] : {std::pair<const char*, std::string>{"a.glb", SmallModel()},
                                      {"a.jsonl", WaveRecording(5)},
                                      {"b.jsonl", "# second try\r\n" + WaveRecording(5)},
                                      {"a.bvh", "# mine\nHIERARCHY\nROOT Hips\n"}}) {
    const std::string path = WriteFile(scratch / name, content);
    EXPECT_TRUE(ExitedWith(SolveTo(path), 1, "--force"));
    EXPECT_EQ(ReadFile(path), content);
    EXPECT_TRUE(Succeeded(SolveTo(path, {"--force"})));
    EXPECT_NE(ReadFile(path), content);
  }
}

using OverwritingLive = WithDaemon;

TEST_F(OverwritingLive, WatchKeepsAModelAndEveryEarlierTake) {
  const std::string model = WriteFile(scratch / "me.glb", SmallModel());
  const auto watch = [&](const std::string& path) {
    return daemon.Sinew({"watch", "me", "--output", path, "--frames=1"});
  };
  EXPECT_TRUE(ExitedWith(watch(model), 1, "--force"));
  EXPECT_EQ(ReadFile(model), SmallModel());
  for (const char* name : {"take.jsonl", "take.glb", "take.bvh", "take.vrma"}) {
    const std::string path = scratch / name;
    ASSERT_TRUE(Succeeded(watch(path)));
    EXPECT_TRUE(ExitedWith(watch(path), 1, "--force"));
    EXPECT_TRUE(
        ExitedWith(RunSinew({"pose", model, "--action", "walk", "--output", path}), 1, "--force"));
  }
  EXPECT_TRUE(Succeeded(daemon.Sinew({"watch", "me", "--output", model, "--frames=1", "--force"})));
  EXPECT_NE(ReadFile(model), SmallModel());
}

TEST_F(OverwritingLive, DownloadReplacesOnlyTheSameModel) {
  const std::string same = WriteFile(scratch / "same.glb", SmallModel());
  const std::string other = WriteFile(scratch / "other.glb", SmallModel() + "    ");
  EXPECT_TRUE(Succeeded(daemon.Sinew({"rig", "download", rig, "--output", same})));
  EXPECT_TRUE(ExitedWith(daemon.Sinew({"rig", "download", rig, "--output", other}), 1, "--force"));
  EXPECT_NE(ReadFile(other), SmallModel());
  EXPECT_TRUE(Succeeded(daemon.Sinew({"rig", "download", rig, "--output", other, "--force"})));
  EXPECT_EQ(ReadFile(other), SmallModel());
}

}  // namespace
}  // namespace sinew::test
