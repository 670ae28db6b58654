#include "base/command_line/command_line.h"

#include <absl/strings/cord.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <map>
#include <type_traits>

#include "base/command_line/config_file.h"

namespace sinew {
namespace {

constexpr int kExitFailed = 1;
constexpr int kExitWrongUsage = 2;
constexpr const char* kUsageMark = "sinew/wrong-usage";

// Every value is taken as text and converted here, which keeps CLI11's templates to one type.
template <typename Number>
Number ParseNumber(const Flag& flag, const std::string& text) {
  constexpr bool kWhole = std::is_integral_v<Number>;
  char* end = nullptr;
  errno = 0;
  Number value{};
  if constexpr (kWhole) {
    value = std::strtoll(text.c_str(), &end, 10);
  } else {
    value = std::strtod(text.c_str(), &end);
  }
  const auto real = static_cast<double>(value);
  if (text.empty() || *end != '\0' || errno != 0 || !std::isfinite(real)) {
    throw CLI::ValidationError(flag.name,
                               "'" + text + "' is not a " + (kWhole ? "whole number" : "number"));
  }
  if (flag.range && (real < flag.range->first || real > flag.range->second)) {
    std::ostringstream cause;
    cause << text << " is not between " << flag.range->first << " and " << flag.range->second;
    throw CLI::ValidationError(flag.name, cause.str());
  }
  return value;
}

struct Store {
  void operator()(bool* target) const { *target = CLI::detail::to_flag_value(texts.back()) > 0; }
  void operator()(std::string* target) const { *target = texts.back(); }
  void operator()(std::vector<std::string>* target) const { *target = texts; }
  template <typename Number>
  void operator()(Number* target) const {
    *target = ParseNumber<Number>(*flag, texts.back());
  }
  template <typename Value>
  void operator()(std::optional<Value>* target) const {
    (*this)(&target->emplace());
  }

  const Flag* flag;
  std::vector<std::string> texts;
};

std::string DefaultText(const FlagTarget& target) {
  std::ostringstream text;
  if (const auto* value = std::get_if<std::string*>(&target)) text << **value;
  if (const auto* value = std::get_if<std::int64_t*>(&target)) text << **value;
  if (const auto* value = std::get_if<double*>(&target)) text << **value;
  return text.str();
}

void AddFlag(CLI::App& app, const Flag& flag) {
  if (const auto* target = std::get_if<bool*>(&flag.target)) {
    app.add_flag(flag.name, **target, flag.help);
    return;
  }
  const auto store = [flag](const std::vector<std::string>& texts) {
    std::visit(Store{&flag, texts}, flag.target);
    return true;
  };
  const bool positional = !flag.name.starts_with('-');
  CLI::Option* option = app.add_option(flag.name, store, flag.help)->required(flag.required);
  if (!positional) option->type_name(flag.value_name.empty() ? "VALUE" : flag.value_name);
  if (!flag.required) option->default_str(DefaultText(flag.target));
  if (std::holds_alternative<std::vector<std::string>*>(flag.target)) {
    option->expected(1, -1)->allow_extra_args(positional)->take_all();
  }
  if (!flag.choices.empty()) option->check(CLI::IsMember(flag.choices));
  if (!flag.environment.empty()) option->envname(flag.environment);
}

void Describe(CLI::App& app, const Usage& usage) {
  app.description(usage.summary);
  app.footer("Example:\n  " + absl::StrReplaceAll(usage.example, {{"\n", "\n  "}}));
}

// CLI11's own reader takes an IPv6 address for a list, and cuts a path at its first space.
class ConfigFormat : public CLI::ConfigBase {
 public:
  explicit ConfigFormat(const CLI::App& app) : app_(&app) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& text) const override {
    const std::string& path = app_->get_config_ptr()->results().back();
    const absl::StatusOr<std::vector<ConfigLine>> lines = ReadConfigLines(text);
    if (!lines.ok()) throw CLI::ConfigError(absl::StrCat(path, ": ", lines.status().message()));
    std::vector<CLI::ConfigItem> settings;
    for (const auto& [number, flag, value] : *lines) {
      if (app_->get_option_no_throw("--" + flag) == nullptr) {
        throw CLI::ConfigError(absl::StrCat(path, ": line ", number, ": '", flag, "' is no flag"));
      }
      const auto known = std::ranges::find(settings, flag, &CLI::ConfigItem::name);
      CLI::ConfigItem& setting = known == settings.end() ? settings.emplace_back() : *known;
      setting.name = flag;
      setting.inputs.push_back(value);
    }
    return settings;
  }

 private:
  const CLI::App* app_;
};

void DeclareFlags(CLI::App& app, Command& command) {
  Flags flags;
  command.Declare(flags);
  for (const Flag& flag : flags.all()) AddFlag(app, flag);
  if (flags.allows_config_file()) {
    app.set_config("--config", "", "A file of `flag = value` lines")->type_name("FILE");
    app.config_formatter(std::make_shared<ConfigFormat>(app));
  }
}

void StartApp(CLI::App& app, const Usage& usage) {
  app.name(usage.name);
  app.set_version_flag("--version", std::string(usage.name) + " " SINEW_VERSION);
  app.get_formatter()->column_width(34);
  Describe(app, usage);
}

// An exit code if the program has nothing more to do.
std::optional<int> Parse(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    std::string words = app.get_name();
    for (const CLI::App* level = &app; !level->get_subcommands().empty();) {
      level = level->get_subcommands().front();
      words += " " + level->get_name();
    }
    const std::vector<std::string> extra = app.remaining(true);
    std::cerr << words << ": "
              << (extra.empty() ? error.what() : "'" + extra.front() + "' was not expected")
              << "\nSee '" << words << " --help'.\n";
    return kExitWrongUsage;
  }
  return std::nullopt;
}

int Execute(const Usage& program, Command& command) {
  absl::Status status;
  try {
    status = command.Run();
  } catch (const std::exception& error) {
    status = absl::InternalError(error.what());
  }
  if (status.ok() && !std::cout.flush()) status = absl::DataLossError("cannot write the output");
  if (status.ok()) return EXIT_SUCCESS;
  std::cerr << program.name << ": " << status.message() << '\n';
  return status.GetPayload(kUsageMark) ? kExitWrongUsage : kExitFailed;
}

// The first word of "rig add" becomes a group, described by the verbs that it holds.
CLI::App* AddVerb(CLI::App& app, std::map<std::string, CLI::App*>& groups,
                  const std::string& words) {
  const std::size_t space = words.find(' ');
  if (space == std::string::npos) return app.add_subcommand(words);
  const std::string first = words.substr(0, space);
  const std::string second = words.substr(space + 1);
  CLI::App*& group = groups[first];
  if (group == nullptr) {
    group = app.add_subcommand(first, second)->require_subcommand(1);
  } else {
    group->description(group->get_description() + " | " + second);
  }
  return group->add_subcommand(second);
}

}  // namespace

absl::Status UsageError(std::string_view message) {
  absl::Status status = absl::InvalidArgumentError(std::string(message));
  status.SetPayload(kUsageMark, absl::Cord());
  return status;
}

void Warn(std::string_view message) {
  std::cerr << std::string(program_invocation_short_name) + ": warning: " + std::string(message) +
                   '\n';
}

int RunProgram(const Usage& usage, Command& command, int argc, char** argv) {
  CLI::App app;
  StartApp(app, usage);
  DeclareFlags(app, command);
  if (const std::optional<int> code = Parse(app, argc, argv)) return *code;
  return Execute(usage, command);
}

int RunVerbs(const Usage& usage, std::span<Verb> verbs, int argc, char** argv) {
  CLI::App app;
  StartApp(app, usage);
  std::map<std::string, CLI::App*> groups;
  std::map<const CLI::App*, Command*> commands;
  for (const Verb& verb : verbs) {
    CLI::App* parser = AddVerb(app, groups, verb.usage.name);
    Describe(*parser, verb.usage);
    DeclareFlags(*parser, *verb.command);
    commands[parser] = verb.command.get();
    if (parser->get_parent() != &app) {
      parser->get_parent()->footer(parser->get_parent()->get_subcommand(0)->get_footer());
    }
  }
  app.require_subcommand(1);
  if (const std::optional<int> code = Parse(app, argc, argv)) return *code;
  const CLI::App* chosen = &app;
  while (!commands.contains(chosen)) chosen = chosen->get_subcommands().front();
  return Execute(usage, *commands[chosen]);
}

}  // namespace sinew
