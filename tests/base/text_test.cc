#include "base/text.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <string>
#include <vector>

#include "base/command_line/config_file.h"
#include "base/line_reader.h"
#include "base/token/token.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/status.h"

namespace sinew::test {
namespace {

std::string Utf16(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
  }
  return bytes;
}

std::vector<std::string> EverySaving(const std::string& utf8, const std::u16string& utf16) {
  return {utf8, "\xEF\xBB\xBF" + utf8, Utf16(u"\uFEFF" + utf16, false),
          Utf16(u"\uFEFF" + utf16, true)};
}

TEST(Text, IsTheSameHoweverItWasSaved) {
  for (const std::string& saved : EverySaving("é笑😀\r\n", u"é笑😀\r\n")) {
    EXPECT_EQ(DecodeText(saved), "é笑😀\r\n");
  }
  for (const std::string& saved : EverySaving("a", u"a")) EXPECT_EQ(DecodeText(saved), "a");
  for (const std::string& saved : EverySaving("", u"")) EXPECT_EQ(DecodeText(saved), "");
  EXPECT_EQ(DecodeText(Utf16(u"{}", false)), "{}");
}

TEST(Text, DamageSpoilsOnlyItsOwnCharacter) {
  EXPECT_EQ(DecodeText(Utf16({0xFEFF, 'a', 0xDC00, 'b'}, false) + "c"), "a\uFFFDb");
  EXPECT_EQ(DecodeText("caf\xE9 noir"), "caf\xE9 noir");
}

TEST(Text, NamesBecomeValidUtf8) {
  EXPECT_EQ(ToValidUtf8("é笑😀"), "é笑😀");
  EXPECT_EQ(ToValidUtf8("caf\xE9"), "café");
  EXPECT_EQ(ToValidUtf8("\xED\xA0\xA1"), "í\u00A0¡");
}

TEST(Text, ConfigFileIsTheSameHoweverItWasSaved) {
  const ScratchDir scratch;
  for (const std::string& saved : EverySaving("a = 1\r\nb = é\r\n", u"a = 1\r\nb = é\r\n")) {
    const auto lines = ReadConfigLines(WriteFile(scratch / "config", saved));
    ASSERT_TRUE(IsOk(lines));
    ASSERT_EQ(lines->size(), 2U);
    EXPECT_EQ(lines->front().flag + lines->front().value + lines->back().value, "a1é");
  }
}

TEST(Text, PemKeyIsNeverTakenForASecret) {
  const ScratchDir scratch;
  const std::string pem = "-----BEGIN PUBLIC KEY-----\r\nAAAA\r\n-----END PUBLIC KEY-----\r\n";
  for (const std::string& saved : EverySaving(pem, {pem.begin(), pem.end()})) {
    EXPECT_TRUE(IsRefused(TokenKey::Read(WriteFile(scratch / "key", saved)), "a PEM key must be"));
  }
}

TEST(Text, SecretKeepsItsBytes) {
  const ScratchDir scratch;
  const auto read = [&](const std::string& saved) {
    return TokenKey::Read(WriteFile(scratch / "key", saved)).value_or(TokenKey{}).material;
  };
  const std::string secret = "\xFF\xFE" + std::string(32, '\xD8');
  EXPECT_EQ(read(secret), secret);
  EXPECT_EQ(read("\xEF\xBB\xBF" + secret + "\r\n"), secret);
}

TEST(LineReader, GivesALineWhileThePipeIsOpen) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::string sent = "\xEF\xBB\xBFone\r\n\xEF\xBB\xBFtwo\n";
  ASSERT_EQ(write(ends[1], sent.data(), sent.size()), std::ssize(sent));
  const auto reader = LineReader::Open("/dev/fd/" + std::to_string(ends[0]));
  ASSERT_TRUE(IsOk(reader));
  std::string line;
  for (const char* wanted : {"one", "two"}) {
    EXPECT_TRUE((*reader)->Next(line).value_or(false));
    EXPECT_EQ(line, wanted);
  }
  for (const int end : ends) close(end);
  EXPECT_FALSE((*reader)->Next(line).value_or(true));
}

TEST(EscapeControls, LeavesTextAndEscapesWhatSteersATerminal) {
  EXPECT_EQ(EscapeControls("é 日本 🙂 a\\b"), "é 日本 🙂 a\\b");
  EXPECT_EQ(EscapeControls("\x1b[2J\r\n\x7f\xc2\x9b"), R"(\x1b[2J\x0d\x0a\u007f\u009b)");
  EXPECT_EQ(EscapeControls("a\n\r", "\n"), "a\n\\x0d");
  EXPECT_EQ(EscapeControls("\x9bz\xe2\x1b"), R"(\x9bz\xe2\x1b)");
}

}  // namespace
}  // namespace sinew::test
