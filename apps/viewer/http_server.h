#ifndef SINEW_APPS_VIEWER_HTTP_SERVER_H_
#define SINEW_APPS_VIEWER_HTTP_SERVER_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

namespace httplib {
class Server;
}

namespace sinew::viewer {

struct Request {
  // Empty if the query has no such parameter.
  std::string Parameter(const std::string& name) const;

  const std::multimap<std::string, std::string>& query;
  const std::string& body;
};

enum class Method : std::uint8_t { kGet, kPost };

struct Route {
  Method method;
  std::string path;
  // Gives the response's body. An error's message goes to the page as plain text.
  std::function<absl::StatusOr<std::string>(const Request&)> answer;
  const char* content_type = "application/json";
};

// Serves routes on loopback, from threads of its own, under a secret path that only url() tells,
// since every user of the machine can reach the port. It refuses calls from other sites' pages.
class HttpServer {
 public:
  // Port 0 takes any that is free.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(int port, std::vector<Route> routes);
  // Waits for the calls in progress.
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  std::string url() const;

 private:
  explicit HttpServer(std::vector<Route> routes);

  const std::string secret_path_;  // A slash and the secret.
  std::vector<Route> routes_;
  std::unique_ptr<httplib::Server> server_;
  int port_ = 0;
  std::thread listener_;
};

}  // namespace sinew::viewer

#endif  // SINEW_APPS_VIEWER_HTTP_SERVER_H_
