#ifndef SINEW_BASE_COMMAND_LINE_COMMAND_LINE_H_
#define SINEW_BASE_COMMAND_LINE_COMMAND_LINE_H_

// What every program shares: flags, --help with an example, --version, and the exit codes
// 0 (done), 1 (refused input or a failed call) and 2 (wrong usage).

#include <absl/status/status.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace sinew {

// Where a flag's value goes. What it holds beforehand is the default. A bool takes no value.
using FlagTarget =
    std::variant<bool*, std::string*, std::int64_t*, double*, std::optional<std::string>*,
                 std::optional<std::int64_t>*, std::optional<double>*, std::vector<std::string>*>;

struct Flag {
  Flag& Required() {
    required = true;
    return *this;
  }
  // What the help calls the value, such as "FILE".
  Flag& ValueName(std::string text) {
    value_name = std::move(text);
    return *this;
  }
  Flag& OneOf(std::vector<std::string> words) {
    choices = std::move(words);
    return *this;
  }
  // Both ends are allowed. NaN never is, with or without a range.
  Flag& Between(double low, double high) {
    range = {low, high};
    return *this;
  }
  // An environment variable that stands in for the flag.
  Flag& OrEnvironment(std::string variable) {
    environment = std::move(variable);
    return *this;
  }

  std::string name;
  FlagTarget target;
  std::string help;
  bool required = false;
  std::string value_name;
  std::vector<std::string> choices;
  std::optional<std::pair<double, double>> range;
  std::string environment;
};

class Flags {
 public:
  // A name such as "--rig" is an option, and one such as "MODEL" a positional argument.
  Flag& Add(std::string name, FlagTarget target, std::string help) {
    return flags_.emplace_back(Flag{std::move(name), target, std::move(help)});
  }
  // Adds `--config FILE`, whose lines are `flag = value`. The command line wins over the file.
  void AllowConfigFile() { allows_config_file_ = true; }

  const std::deque<Flag>& all() const { return flags_; }
  bool allows_config_file() const { return allows_config_file_; }

 private:
  std::deque<Flag> flags_;
  bool allows_config_file_ = false;
};

// A program, or one verb of a program. Its members hold the values of its flags.
class Command {
 public:
  virtual ~Command() = default;
  virtual void Declare(Flags& flags) = 0;
  // An error goes to standard error, and the program exits 1, or 2 for a UsageError.
  virtual absl::Status Run() = 0;
};

struct Usage {
  const char* name;     // Of a program, or the words of a verb: "solve", "rig add".
  const char* summary;  // One line.
  const char* example;  // One or more command lines.
};

struct Verb {
  Usage usage;
  std::unique_ptr<Command> command;
};

// For flags that parse, but make no sense together.
absl::Status UsageError(std::string_view message);

// Prints "<program>: warning: <message>" to standard error.
void Warn(std::string_view message);

// Each parses the command line, runs the command and returns the exit code for main().
int RunProgram(const Usage& usage, Command& command, int argc, char** argv);
int RunVerbs(const Usage& usage, std::span<Verb> verbs, int argc, char** argv);

}  // namespace sinew

#endif  // SINEW_BASE_COMMAND_LINE_COMMAND_LINE_H_
