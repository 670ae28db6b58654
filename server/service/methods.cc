#include "server/service/methods.h"

#include "server/common/log.h"
#include "sinew/names.h"

namespace sinew::server {
namespace {

class UnaryCall final : public OneRequestCall {
 public:
  UnaryCall(VisitPtr visit, Workers& workers, Methods::Task task)
      : OneRequestCall(std::move(visit)), workers_(workers), task_(std::move(task)) {}

 private:
  void OnRequest(std::string request) override {
    workers_.Post(
        [task = task_, held = visit(), request = std::move(request)] { task(*held, request); });
  }

  Workers& workers_;
  const Methods::Task task_;
};

}  // namespace

void OneRequestCall::OnMessage(std::string_view message) {
  if (!std::exchange(has_request_, true)) OnRequest(std::string(message));
}

void OneRequestCall::OnEndOfMessages() {
  if (!has_request_) call().Finish(absl::InvalidArgumentError("the call holds no request"));
}

void Methods::AddStream(const std::string& name, Rule rule, Handle handle) {
  const auto accept = [&gate = daemon_.gate, name, rule = std::move(rule),
                       handle = std::move(handle)](const std::shared_ptr<Call>& call,
                                                   const std::string& authorization) {
    absl::StatusOr<VisitPtr> visit = gate.Admit(call, authorization, rule);
    if (visit.ok()) return handle(*std::move(visit));
    LogInfo("refused " + name + ": " + std::string(visit.status().message()));
    call->Finish(visit.status());
    return std::shared_ptr<CallHandler>();
  };
  methods_.push_back({kServiceName, name, accept});
}

void Methods::AddTask(const std::string& name, std::vector<Scope> any_of, Task task) {
  AddStream(name, {std::move(any_of)},
            [&workers = daemon_.workers, task = std::move(task)](VisitPtr visit) {
              return std::make_shared<UnaryCall>(std::move(visit), workers, task);
            });
}

}  // namespace sinew::server
