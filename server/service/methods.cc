#include "server/service/methods.h"

#include "server/base/log.h"
#include "sinew/names.h"

namespace sinew::server {
namespace {

// Hands the first message on, and ignores any others.
class OneRequest final : public CallHandler {
 public:
  OneRequest(VisitPtr visit, std::function<void(VisitPtr, std::string)> take)
      : visit_(std::move(visit)), take_(std::move(take)) {}

  void OnMessage(std::string_view message) override {
    if (visit_) take_(std::exchange(visit_, nullptr), std::string(message));
  }
  void OnEndOfMessages() override {
    if (visit_) visit_->call->Finish(NoRequest());
  }

 private:
  VisitPtr visit_;
  std::function<void(VisitPtr, std::string)> take_;
};

}  // namespace

absl::Status NoRequest() { return absl::InvalidArgumentError("the call holds no request"); }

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
  const auto post = [&workers = daemon_.workers, task = std::move(task)](VisitPtr visit,
                                                                         std::string request) {
    workers.Post(
        [task, visit = std::move(visit), request = std::move(request)] { task(*visit, request); });
  };
  AddStream(name, {std::move(any_of)}, [post](VisitPtr visit) {
    return std::make_shared<OneRequest>(std::move(visit), post);
  });
}

}  // namespace sinew::server
