// Takes that are interrupted, joined or badly timed.

#include <absl/strings/numbers.h>

#include <filesystem>

#include "formats/recording/recording.h"
#include "tests/client/support/fixtures.h"

namespace sinew::test {
namespace {

constexpr std::int64_t kOneSecondNs = 1'000'000'000;

// A wave whose frames from `first` to `last` are later by `seconds`.
std::string ShiftedWave(int frames, int first, int last, std::int64_t seconds) {
  std::string text;
  for (int i = 0; i < frames; ++i) {
    v1::TrackingFrame frame = WaveFrame(i);
    if (i >= first && i <= last) frame.set_time_ns(frame.time_ns() + (seconds * kOneSecondNs));
    text += ToJson(frame) + "\n";
  }
  return text;
}

double NumberAfter(const std::string& text, const std::string& label) {
  const std::size_t start = text.find(label) + label.size();
  double number = -1;
  return absl::SimpleAtod(text.substr(start, text.find('\n', start) - start), &number) ? number
                                                                                       : -1;
}

double SecondsOfBvh(const std::string& path) {
  const std::string text = ReadFile(path);
  return (NumberAfter(text, "Frames:") - 1) * NumberAfter(text, "Frame Time:");
}

class TakeFiles : public testing::Test {
 public:
  Outcome Solve(const std::string& tracking, const std::string& output) const {
    return RunSinew({"solve", "--rig", model, "--input", WriteFile(scratch / "in", tracking),
                     "--output", output});
  }

  ScratchDir scratch;
  std::string model = WriteFile(scratch / "model.glb", SmallModel());
  std::string bvh = scratch / "out.bvh";
};

TEST_F(TakeFiles, APauseKeepsItsLengthInAnAnimation) {
  ASSERT_TRUE(Succeeded(Solve(ShiftedWave(19, 10, 19, 15), bvh)));
  EXPECT_NEAR(SecondsOfBvh(bvh), 15.2, 0.02);
  EXPECT_NEAR(NumberAfter(ReadFile(bvh), "Frame Time:"), 1.0 / 90, 1e-4);
}

TEST_F(TakeFiles, AStrayTimeOrAJoinNeitherFreezesNorStretchesATake) {
  for (const std::string& tracking :
       {ShiftedWave(90, 20, 20, 7200), ShiftedWave(90, 20, 20, 60), ShiftedWave(90, 45, 90, 7200),
        WaveRecording(45) + WaveRecording(45)}) {
    ASSERT_TRUE(Succeeded(Solve(tracking, scratch / "poses.jsonl")));
    const std::vector<v1::PoseUpdate> poses = ReadPoses(scratch / "poses.jsonl");
    ASSERT_EQ(poses.size(), 91);
    EXPECT_NE(ToJson(poses[90].frame().right_hand()), ToJson(poses[70].frame().right_hand()));
    ASSERT_TRUE(Succeeded(Solve(tracking, bvh)));
    EXPECT_NEAR(SecondsOfBvh(bvh), 1, 0.1);
  }
}

TEST_F(TakeFiles, ARecordingInTheWrongUnitReplacesNothing) {
  std::string tracking;
  for (int i = 0; i < 20; ++i) {
    v1::TrackingFrame frame = WaveFrame(i);
    frame.set_time_ns(frame.time_ns() / 1'000'000);
    tracking += ToJson(frame) + "\n";
  }
  EXPECT_TRUE(ExitedWith(Solve(tracking, WriteFile(bvh, "earlier")), 1, "in: line 2: 'time_ns'"));
  EXPECT_EQ(ReadFile(bvh), "earlier");
  // Before it looks for a daemon.
  EXPECT_TRUE(ExitedWith(RunSinew({"replay", scratch / "in", "--avatar", "me", "--server",
                                   "unix:" + (scratch / "none")}),
                         1, "milliseconds"));
}

TEST_F(TakeFiles, ACaptureMayComeThroughAPipe) {
  ASSERT_TRUE(Succeeded(Solve(WaveRecording(5), bvh)));
  const Outcome piped =
      RunToEnd({"sh", "-c", R"(cat "$2" | "$0" solve --rig "$1" --input - --output - --points 6)",
                Program("sinew"), model, bvh});
  ASSERT_TRUE(Succeeded(piped));
  EXPECT_EQ(
      piped.out,
      RunSinew({"solve", "--rig", model, "--input", bvh, "--output", "-", "--points", "6"}).out);
}

class LiveTakes : public WithDaemon {
 public:
  // A limit on the size of files stands in for a disk that fills.
  Outcome WatchUntilFull(const std::string& output, std::size_t most_bytes) {
    constexpr std::size_t kUlimitBlockBytes = 512;
    EXPECT_TRUE(Succeeded(daemon.Sinew({"avatar", "play", "me", "walk"})));
    Command command = daemon.SinewCommand({"watch", "me", "--output", output});
    command.insert(command.begin(), {"sh", "-c", R"(ulimit -f "$0" && exec "$@")",
                                     std::to_string(most_bytes / kUlimitBlockBytes)});
    return RunToEnd(command);
  }
};

TEST_F(LiveTakes, ReplayDoesNotWaitForAStrayTimeOrAnotherSitting) {
  for (const std::string& tracking : {ShiftedWave(20, 5, 5, 500), ShiftedWave(20, 10, 20, 3000)}) {
    EXPECT_TRUE(
        Succeeded(daemon.Sinew({"replay", WriteFile(scratch / "in", tracking), "--avatar", "me"})));
  }
}

TEST_F(LiveTakes, AKilledWatchLeavesATakeThatConverts) {
  ASSERT_TRUE(Succeeded(daemon.Sinew({"avatar", "play", "me", "walk"})));
  const std::string output = scratch / "take.glb";
  const std::string spool = output + ".jsonl";
  Process watch(daemon.SinewCommand({"watch", "me", "--output", output}));
  ASSERT_TRUE(WaitUntil([&] { return ReadLines(spool).size() > 10; }));
  watch.Stop(SIGKILL);
  const std::string kept = ReadFile(spool);

  EXPECT_TRUE(ExitedWith(daemon.Sinew({"watch", "me", "--output", output, "--frames", "1"}), 0,
                         "unfinished take"));
  EXPECT_EQ(ReadFile(spool), kept);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 2);

  const Command convert = {"convert", spool, "--output", scratch / "saved.bvh"};
  ASSERT_TRUE(Succeeded(RunSinew(convert)));
  EXPECT_GT(NumberAfter(ReadFile(scratch / "saved.bvh"), "Frames:"), 1);
  EXPECT_TRUE(Succeeded(RunSinew(convert)));
  EXPECT_TRUE(ExitedWith(RunSinew({"convert", spool, "--output", output}), 1, "--force"));
}

TEST_F(LiveTakes, ATakeOutlastsAnAnimationThatCannotBeWritten) {
  const std::string output = scratch / "take.vrma";
  std::filesystem::create_symlink("/dev/full", output);
  const Outcome watched = daemon.Sinew({"watch", "me", "--output", output, "--frames", "1"});
  EXPECT_TRUE(ExitedWith(watched, 1, "No space"));
  EXPECT_TRUE(ExitedWith(watched, 1, "kept in " + output + ".jsonl"));
  EXPECT_TRUE(Succeeded(RunSinew({"convert", output + ".jsonl", "--output", scratch / "b.vrma"})));
}

TEST_F(LiveTakes, ADiskThatFillsEndsTheTakeWithItsAnimation) {
  const std::string output = scratch / "take.bvh";
  const Outcome watched = WatchUntilFull(output, 64 << 10);
  EXPECT_TRUE(ExitedWith(watched, 1, "File too large"));
  EXPECT_TRUE(ExitedWith(watched, 1, "up to here is in " + output));
  EXPECT_GT(NumberAfter(ReadFile(output), "Frames:"), 5);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST_F(LiveTakes, ADiskWithNoRoomForTheAnimationKeepsATakeThatConverts) {
  const std::string output = scratch / "take.glb";
  const std::string spool = output + ".jsonl";
  const Outcome watched = WatchUntilFull(output, SmallModel().size());
  EXPECT_TRUE(ExitedWith(watched, 1, "File too large"));
  EXPECT_TRUE(ExitedWith(watched, 1, "kept in " + spool));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
  ASSERT_TRUE(Succeeded(RunSinew({"convert", spool, "--output", scratch / "saved.bvh"})));
  EXPECT_GT(NumberAfter(ReadFile(scratch / "saved.bvh"), "Frames:"), 1);
}

TEST_F(LiveTakes, WatchNamesADamagedModelInsteadOfWaitingForPoses) {
  daemon.Stop();
  std::filesystem::remove_all(daemon.state_dir() + "/sinew-models");
  daemon.Restart();
  EXPECT_TRUE(ExitedWith(daemon.Sinew({"watch", "me", "--output", "-"}), 1, "is damaged"));
}

TEST_F(LiveTakes, ACompressedCaptureRegistersAsARigThatCanBeWorn) {
  const std::string capture = scratch / "walk.bvh";
  ASSERT_TRUE(Succeeded(RunSinew({"pose", WriteFile(scratch / "model.glb", SmallModel()),
                                  "--action", "walk", "--output", capture})));
  ASSERT_TRUE(Succeeded(RunToEnd({"xz", "-1", capture})));
  const Outcome added = daemon.Sinew({"rig", "add", capture + ".xz"});
  ASSERT_TRUE(Succeeded(added));
  const std::string id = added.out.substr(0, added.out.find('\n'));
  EXPECT_TRUE(Succeeded(daemon.Sinew({"avatar", "add", "figure", "--rig", id})));
  EXPECT_EQ(client.DownloadRig(id).value().chunk(), ReadFile(capture + ".xz"));
}

}  // namespace
}  // namespace sinew::test
