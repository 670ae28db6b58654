#include "server/service/methods.h"

#include "server/common/log.h"
#include "sinew/names.h"

namespace sinew::server {
namespace {

class UnaryCall final : public OneRequestCall {
 public:
  UnaryCall(AdmissionPtr admission, Workers& workers, Methods::Task task)
      : OneRequestCall(std::move(admission)), workers_(workers), task_(std::move(task)) {}

 private:
  void OnRequest(std::string request) override {
    workers_.Post(
        [task = task_, held = admission(), request = std::move(request)] { task(*held, request); });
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
    absl::StatusOr<AdmissionPtr> admission = gate.Admit(call, authorization, rule);
    if (admission.ok()) return handle(*std::move(admission));
    LogRefusal("refused " + name + ": " + std::string(admission.status().message()));
    call->Finish(admission.status());
    return std::shared_ptr<CallHandler>();
  };
  methods_.push_back({kServiceName, name, accept});
}

void Methods::AddTask(const std::string& name, std::vector<Scope> any_of, Task task) {
  AddStream(name, {std::move(any_of)},
            [&workers = daemon_.workers, task = std::move(task)](AdmissionPtr admission) {
              return std::make_shared<UnaryCall>(std::move(admission), workers, task);
            });
}

}  // namespace sinew::server
