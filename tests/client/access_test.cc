#include "tests/client/support/fixtures.h"

namespace sinew::test {
namespace {

// A daemon that asks for TLS in both directions, and for tokens.
class Guarded : public testing::Test {
 public:
  // One self-signed certificate serves as the authority, the daemon's and the client's.
  std::vector<std::string> MakeCredentials() const {
    EXPECT_TRUE(Succeeded(
        RunToEnd({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                  "-nodes", "-subj", "/CN=localhost", "-keyout", key, "-out", certificate})));
    return {"--tls-cert", certificate,   "--tls-key", key,           "--tls-client-ca",
            certificate,  "--token-key", secret,      "--deny-list", deny_list};
  }

  TlsOptions Tls() const {
    return {ReadFile(certificate), ReadFile(certificate), ReadFile(key), "localhost"};
  }

  std::string Token(Command flags) const {
    flags.insert(flags.begin(), {"token", "--key", secret, "--user", "guest"});
    const Outcome made = RunSinew(flags);
    EXPECT_TRUE(Succeeded(made));
    return made.out;
  }

  Outcome ListWith(const std::string& token, const std::string& room = "default") const {
    return daemon.Sinew({"avatar", "list", "--room", room, "--token-file",
                         WriteFile(scratch / "token", token), "--tls-ca", certificate, "--tls-cert",
                         certificate, "--tls-key", key, "--tls-name", "localhost"});
  }

  ScratchDir scratch;
  std::string secret = WriteFile(scratch / "secret", std::string(40, 's') + "\n");
  std::string deny_list = WriteFile(scratch / "denied", "");
  std::string key = scratch / "key.pem";
  std::string certificate = scratch / "certificate.pem";
  Daemon daemon{MakeCredentials()};
};

TEST_F(Guarded, TheCommandGetsInWithTlsAndItsOwnToken) {
  EXPECT_TRUE(Succeeded(ListWith(Token({}))));
  EXPECT_TRUE(
      Succeeded(ListWith("\xEF\xBB\xBF" + Token({"--room", "a", "--room", "b"}) + "\r\n", "b")));
  EXPECT_TRUE(ExitedWith(ListWith(Token({}), "arena"), 1, "arena"));
  EXPECT_TRUE(ExitedWith(ListWith(""), 1, "token"));
  EXPECT_TRUE(ExitedWith(daemon.Sinew({"avatar", "list"}), 1, "TLS"));
  EXPECT_TRUE(
      ExitedWith(daemon.Sinew({"avatar", "list", "--tls-ca", secret}), 1, "not a PEM file"));
  EXPECT_TRUE(
      ExitedWith(RunSinew({"token", "--key", secret, "--user", "a", "--lifetime", "7"}), 2, "30m"));
}

TEST_F(Guarded, ACommaNeverMakesAListOfRoomsOrARoomByMistake) {
  EXPECT_TRUE(ExitedWith(RunSinew({"token", "--key", secret, "--user", "a", "--room", "a,b"}), 2,
                         "once for each room"));
  EXPECT_TRUE(Succeeded(ListWith(Token({"--room", "rooms/a,b"}), "a,b")));
}

TEST_F(Guarded, AStreamOutlastsATokenThatIsRenewedInItsFile) {
  const std::string file = WriteFile(scratch / "token", Token({"--id", "first"}));
  const Client client =
      Client::Create({.address = daemon.address(), .tls = Tls(), .token_file = file}).value();
  Inbox inbox;
  const auto subscription = client.Subscribe(SelectAvatar("-"), inbox.handler());
  ASSERT_TRUE(WaitUntil([&] { return subscription->state().connected; }));

  WriteFile(file, Token({"--id", "second", "--scope", "administer"}));
  WriteFile(deny_list, "first");
  daemon.process().Signal(SIGHUP);
  ASSERT_TRUE(daemon.process().WaitForOutput("reloaded"));
  ASSERT_TRUE(IsOk(client.CreateAvatar("me", client.RegisterRig(SmallModel()).value().name())));
  EXPECT_TRUE(WaitUntil([&] { return client.GetStatus().value().avatars(0).subscribers() == 1; }));
  EXPECT_FALSE(subscription->state().ended);
}

TEST(Names, NoneSteersTheTerminal) {
  const Daemon daemon;
  const std::string name = "a\xc2\x9b\xe2\x80\xae";  // NOLINT(misc-misleading-bidirectional)
  const Client client = Client::Create({.address = daemon.address()}).value();
  const v1::Rig rig = client.RegisterRig(SmallModel(), "\x1b" + name).value();
  ASSERT_TRUE(IsOk(client.CreateAvatar(name, rig.name())));
  for (const Command& words : std::vector<Command>{{"rig", "list"},
                                                   {"avatar", "list", "--json"},
                                                   {"status"},
                                                   {"avatar", "get", name + "x"}}) {
    const Outcome outcome = daemon.Sinew(words);
    const std::string shown = outcome.out + outcome.err;
    EXPECT_NE(shown.find(R"(a\u009b\u202e)"), std::string::npos) << outcome;
    EXPECT_EQ(shown.find_first_of("\x1b\x9b\xae"), std::string::npos) << outcome;
  }
}

TEST_F(Guarded, ARefusedStreamEndsAndANewTokenWorks) {
  const Client client =
      Client::Create({.address = daemon.address(), .token = "forged", .tls = Tls()}).value();
  Inbox inbox;
  auto subscription = client.Subscribe(SelectAvatar("-"), inbox.handler());
  ASSERT_TRUE(WaitUntil([&] { return subscription->state().ended; }));
  EXPECT_TRUE(absl::IsUnauthenticated(subscription->state().error));

  client.SetToken(Token({"--scope", "subscribe"}));
  subscription = client.Subscribe(SelectAvatar("-"), inbox.handler());
  EXPECT_TRUE(WaitUntil([&] { return subscription->state().connected; }));
  EXPECT_TRUE(absl::IsPermissionDenied(client.RegisterRig(SmallModel()).status()));
}

}  // namespace
}  // namespace sinew::test
