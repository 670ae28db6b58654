#include <algorithm>
#include <string>
#include <vector>

#include "base/command_line/command_line.h"
#include "base/status_macros.h"
#include "bench/load/relay.h"
#include "bench/load/rows.h"
#include "sinew/import.h"
#include "tools/mannequin/mannequin.h"

namespace sinew::load {
namespace {

class LoadCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    std::vector<std::string> names;
    for (const Measurement& measurement : Measurements()) names.emplace_back(measurement.name);
    flags.Add("--only", &only_, "Take only these measurements").OneOf(names);
    flags.Add("--seconds", &seconds_, "Length of each round").Between(0.1, 30);
    flags.Add("--rounds", &rounds_, "Rounds of which the median is taken").Between(1, 99);
    flags.Add("--model", &model_, "The model whose registering is timed (default: the mannequin)")
        .ValueName("FILE");
    flags.Add("--relay", &relay_, "Be the bare relay, on this address").ValueName("ADDRESS");
  }

  absl::Status Run() override {
    if (!relay_.empty()) return RunRelay(relay_);
    ASSIGN_OR_RETURN(const std::string model,
                     model_.empty() ? MakeMannequinGlb() : ReadModelFile(model_));
    const Plan plan{seconds_, static_cast<int>(rounds_), model};
    PrintHeading();
    for (const Measurement& measurement : Measurements()) {
      if (only_.empty() || std::ranges::count(only_, measurement.name) > 0) {
        RETURN_IF_FAILED(measurement.run(plan));
      }
    }
    return absl::OkStatus();
  }

 private:
  std::vector<std::string> only_;
  double seconds_ = 2;
  std::int64_t rounds_ = 3;
  std::string model_;
  std::string relay_;
};

}  // namespace
}  // namespace sinew::load

int main(int argc, char** argv) {
  sinew::load::LoadCommand command;
  return sinew::RunProgram(
      {"sinew_load", "Measures sinewd under load beside a bare gRPC relay, and prints a table",
       "sinew_load --only one --rounds 9"},
      command, argc, argv);
}
