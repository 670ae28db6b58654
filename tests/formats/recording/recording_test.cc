#include "formats/recording/recording.h"

#include <absl/strings/str_replace.h>
#include <google/protobuf/util/json_util.h>

#include <bit>
#include <cmath>
#include <random>

#include "base/status_macros.h"
#include "tests/client/support/fixtures.h"

namespace sinew::test {
namespace {

constexpr const char* kTwoLines = R"({"time_ns":"1","left_hand":{"wrist":{"position":{"y":1.5}}}})"
                                  "\n"
                                  R"({"time_ns":"2","head":{"orientation":{"w":1}}})"
                                  "\n";

// The recording as it would be written again, with its warnings after it.
absl::StatusOr<std::string> Reread(const std::string& content) {
  const ScratchDir scratch;
  ASSIGN_OR_RETURN(auto reader, RecordingReader::Open(WriteFile(scratch / "in.jsonl", content)));
  std::string text;
  for (v1::TrackingFrame frame;;) {
    ASSIGN_OR_RETURN(const bool more, reader.Next(frame));
    if (!more) break;
    text += ToJson(frame) + "\n";
  }
  for (const std::string& warning : reader.warnings()) text += warning.substr(warning.find(": "));
  return text;
}

std::string AsUtf16(const std::string& ascii) {
  std::string text = "\xFF\xFE";
  for (const char letter : ascii) text += {letter, '\0'};
  return text;
}

TEST(Recording, ReadsTheSameHoweverItWasSaved) {
  const std::string plain = kTwoLines;
  const auto with = [&](const char* from, const char* to) {
    return absl::StrReplaceAll(plain, {{from, to}});
  };
  for (const std::string& variant :
       {plain, with("\n", "\r\n"), with("\n", "\r"), "\xEF\xBB\xBF" + plain,
        with("\n", "\n\n \t\n"), with("time_ns", "timeNs"), with("left_hand", "leftHand"),
        with("\"2\"", "2.0"), with("1.5", "\"15e-1\""), with("{\"time", R"({"hips":null, "time)"),
        plain.substr(0, plain.size() - 1), AsUtf16(with("\n", "\r\n")),
        plain + std::string(9, '\0')}) {
    EXPECT_EQ(Reread(variant).value_or("refused"), plain) << variant;
  }
}

TEST(Recording, SkipsALastLineCutAnywhere) {
  const std::string plain = kTwoLines;
  const std::string third = ToJson(WaveFrame(0));
  for (std::size_t length = 1; length < third.size(); ++length) {
    EXPECT_EQ(Reread(plain + third.substr(0, length)).value_or("refused"),
              plain + ": line 3 is cut off, and was skipped");
  }
}

TEST(Recording, WarnsOfUnknownFields) {
  EXPECT_EQ(Reread(R"({"time_ns":"1","tail":{"x":[1,{"time_ns":2}]}})").value_or("refused"),
            "{\"time_ns\":\"1\"}\n: skipped the unknown field TrackingFrame.tail");
}

TEST(Recording, NamesTheLineOfAnyOtherFault) {
  const std::string plain = kTwoLines;
  EXPECT_TRUE(IsRefused(Reread(plain + "{\"time_ns\n" + plain), "line 3: not JSON"));
  EXPECT_TRUE(IsRefused(Reread(plain + "\r\nhello\n"), "line 4: not JSON"));
  EXPECT_TRUE(IsRefused(Reread(plain + R"({"head":{"position":{"x":"far"}}})"),
                        "line 3: 'head.position.x' must be a number"));
  EXPECT_TRUE(IsRefused(Reread(R"({"time_ns":1e30})"), "'time_ns' must be a whole number"));
  EXPECT_TRUE(IsRefused(Reread(R"({"left_hand":{"joints":{}}})"), "must be a list"));
  EXPECT_TRUE(IsRefused(Reread("[1]"), "line 1: it must be a JSON object"));
  EXPECT_TRUE(IsRefused(Reread(R"({"layout":{}})"), "another kind of file"));
  EXPECT_TRUE(IsRefused(Reread(std::string(100'000, '[')), "line 1"));
}

TEST(Json, ReadsNonFiniteNumbersBareOrQuoted) {
  v1::Vector3 vector;
  ASSERT_TRUE(IsOk(FromJson(R"({"x":NaN,"y":-Infinity,"z":"Infinity"})", vector)));
  EXPECT_EQ(ToJson(vector), R"({"x":"NaN","y":"-Infinity","z":"Infinity"})");
}

TEST(Json, RefusesHalfASurrogatePair) {
  v1::Expression expression;
  EXPECT_TRUE(IsRefused(FromJson(R"({"name":"\ude00"})", expression), "name"));
  ASSERT_TRUE(IsOk(FromJson(R"({"name":"\ud83d\ude00"})", expression)));
  EXPECT_EQ(expression.name(), "\U0001F600");
}

TEST(Json, RefusesTextCutInsideACharacter) {
  const std::string whole = "{\"name\":\"a long name, off the stack \U0001F600";
  for (std::size_t missing = 1; missing <= 3; ++missing) {
    v1::Expression expression;
    const absl::Status status = FromJson(whole.substr(0, whole.size() - missing), expression);
    EXPECT_EQ(status.code(), absl::StatusCode::kDataLoss);
    EXPECT_TRUE(IsRefused(status, "Invalid encoding"));
  }
}

TEST(Json, AgreesWithProtobufsOwnConverter) {
  v1::PoseFrame frame;
  std::mt19937 random(7);
  while (frame.rotations_size() < 2000) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    if (std::isnormal(value)) frame.add_rotations(value);
  }
  frame.set_time_ns(INT64_MIN);
  frame.set_sequence(UINT64_MAX);
  frame.set_discontinuities(UINT32_MAX);
  frame.set_compact(std::string("\0\xFF\xFE?>", 5));
  frame.set_tracking_lost(true);
  frame.mutable_left_hand()->set_source(v1::HAND_SOURCE_AIM);
  frame.add_expressions()->set_name("\"quoted\"\\\n\t\x01 é 笑");
  frame.mutable_tracking()->mutable_left_hand()->set_trigger(0);

  v1::PoseFrame theirs;
  v1::PoseFrame ours;
  std::string their_text;
  ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(ToJson(frame), &theirs).ok());
  ASSERT_TRUE(google::protobuf::util::MessageToJsonString(frame, &their_text).ok());
  EXPECT_EQ(theirs.SerializeAsString(), frame.SerializeAsString());
  for (const std::string& text : {their_text, ToJson(frame), ToPrettyJson(frame)}) {
    ASSERT_TRUE(IsOk(FromJson(text, ours)));
    EXPECT_EQ(ours.SerializeAsString(), frame.SerializeAsString());
  }
}

TEST(OutputFile, AsksAgainAboutAFileThatAppearedMeanwhile) {
  const ScratchDir scratch;
  const auto refuse = [](const std::string& /*path*/) { return absl::AlreadyExistsError("taken"); };
  const auto file = OutputFile::Create(scratch / "out", {.check = refuse}).value();
  WriteFile(scratch / "out", "another's");
  EXPECT_TRUE(IsRefused(file->Commit(), "taken"));
  EXPECT_EQ(ReadFile(scratch / "out"), "another's");
}

TEST(OutputFile, ReplacesNothingUntilItIsCommitted) {
  const ScratchDir scratch;
  const std::string path = WriteFile(scratch / "out", "earlier");
  EXPECT_TRUE(IsOk(OutputFile::Create(path).value()->Write("abandoned")));
  EXPECT_EQ(std::filesystem::file_size(path), 7);  // To read it would protect it.
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);

  std::filesystem::create_symlink(path, scratch / "link");
  EXPECT_TRUE(IsOk(WriteWholeFile(scratch / "link", "later")));
  EXPECT_EQ(ReadFile(path), "later");
  EXPECT_TRUE(IsRefused(WriteWholeFile(scratch / "link", "last"), "would replace the input"));
  EXPECT_TRUE(IsRefused(WriteWholeFile(scratch / "no/folder", ""), "No such file"));
  EXPECT_TRUE(IsRefused(WriteWholeFile("/dev/full", "x"), "No space"));
}

}  // namespace
}  // namespace sinew::test
