#ifndef SINEW_APPS_CLI_VERB_H_
#define SINEW_APPS_CLI_VERB_H_

// A verb of `sinew` is a Command in a file of this folder, which registers itself:
//
//   const Registered<RigAddVerb> kRigAdd("rig add", "Register a model", "sinew rig add me.vrm");

#include <memory>
#include <vector>

#include "base/command_line/command_line.h"

namespace sinew {

class VerbRegistration {
 public:
  using Factory = std::unique_ptr<Command> (*)();

  VerbRegistration(Usage usage, Factory factory) noexcept;

  // Every registered verb, in the order of their names.
  static std::vector<Verb> MakeAll();

 private:
  Usage usage_;
  Factory factory_;
  const VerbRegistration* previous_;
};

template <typename CommandType>
struct Registered : VerbRegistration {
  Registered(const char* name, const char* summary, const char* example) noexcept
      : VerbRegistration({name, summary, example}, []() -> std::unique_ptr<Command> {
          return std::make_unique<CommandType>();
        }) {}
};

}  // namespace sinew

#endif  // SINEW_APPS_CLI_VERB_H_
