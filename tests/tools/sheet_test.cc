#include <gtest/gtest.h>
#include <stb_image.h>

#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace sinew::test {
namespace {

// The topmost row of a square cell that shows the right side's orange; -1 if none does.
int TopOfRightSide(const std::string& path, int column) {
  int width = 0;
  int height = 0;
  stbi_uc* pixels = stbi_load(path.c_str(), &width, &height, nullptr, 3);
  int top = -1;
  for (int y = height - 1; y >= 0; --y) {
    for (int x = column * height; x < (column + 1) * height; ++x) {
      const stbi_uc* pixel = pixels + 3 * (y * width + x);
      if (pixel[0] > pixel[2] + 60) top = y;
    }
  }
  stbi_image_free(pixels);
  return top;
}

TEST(Sheet, ShowsARecordedWaveAsARaisedRightHand) {
  const ScratchDir scratch;
  const ProcessOptions there{.directory = scratch.path()};
  for (const Command& command : std::vector<Command>{
           {Program("sinew_generate"), "--model", "m.glb", "--tracking", "t.jsonl", "--motion",
            "wave"},
           {Program("sinew"), "solve", "--rig", "m.glb", "--input", "t.jsonl", "--output",
            "p.jsonl"},
           {Program("sinew_sheet"), "--rig", "m.glb", "--poses", "p.jsonl", "--frames", "0,81",
            "--views", "front", "--size", "200", "--output", "s.png"}}) {
    const Outcome outcome = RunToEnd(command, there);
    ASSERT_EQ(outcome.status, 0) << outcome;
  }
  const int waving = TopOfRightSide(scratch / "s.png", 1);
  EXPECT_GT(waving, 0);
  EXPECT_LT(waving, TopOfRightSide(scratch / "s.png", 0) - 10);
}

TEST(Sheet, NamesAFocusThatTheModelLacks) {
  const ScratchDir scratch;
  const Outcome outcome =
      RunToEnd({Program("sinew_sheet"), "--focus", "tail", "--output", scratch / "s.png"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_NE(outcome.err.find("no bone or node tail"), std::string::npos) << outcome;
}

}  // namespace
}  // namespace sinew::test
