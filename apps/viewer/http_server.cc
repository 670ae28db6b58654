#include "apps/viewer/http_server.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <httplib.h>
#include <openssl/crypto.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <string_view>

#include "sinew/import.h"

namespace sinew::viewer {
namespace {

constexpr char kLoopback[] = "127.0.0.1";
constexpr char kPlainText[] = "text/plain; charset=utf-8";
constexpr int kHttpThreads = 16;  // Each open page holds one while it waits for poses.

// Nothing loads from elsewhere, whatever a model refers to, and no other page may frame this one.
constexpr char kContentPolicy[] =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; "
    "img-src 'self' blob: data:; connect-src 'self' blob: data:; worker-src blob:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

// Any port will do, so that the page also works through a forwarded one.
bool IsLoopbackHost(std::string_view host) {
  const std::size_t port = host.find_last_not_of("0123456789");
  if (port != std::string_view::npos && host[port] == ':') host = host.substr(0, port);
  return host == kLoopback || host == "localhost" || host == "[::1]";
}

// Host gives away a site that points its own name at loopback; Origin and Sec-Fetch-Site give away
// one that calls loopback by its address. A link from anywhere may open the page itself.
bool IsFromOwnPage(const httplib::Request& request, const std::string& page_path) {
  const std::string host = request.get_header_value("Host");
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  if (!IsLoopbackHost(host)) return false;
  if (request.has_header("Origin")) return request.get_header_value("Origin") == "http://" + host;
  return site.empty() || site == "none" || site == "same-origin" || request.path == page_path;
}

std::string NewSecretPath() {
  std::random_device random;
  return absl::StrFormat("/%08x%08x%08x%08x", random(), random(), random(), random());
}

// The time that it takes does not tell how much of a guess was right.
bool StartsWithSecret(const std::string& path, const std::string& secret) {
  return path.size() >= secret.size() &&
         CRYPTO_memcmp(path.data(), secret.data(), secret.size()) == 0;
}

int HttpStatus(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kNotFound:
      return 404;
    case absl::StatusCode::kPermissionDenied:
    case absl::StatusCode::kUnauthenticated:
      return 403;
    case absl::StatusCode::kUnavailable:
    case absl::StatusCode::kDeadlineExceeded:
      return 503;
    default:
      return 400;
  }
}

void Respond(const Route& route, const httplib::Request& request, httplib::Response& response) {
  absl::StatusOr<std::string> body = route.answer({request.params, request.body});
  if (!body.ok()) {
    response.status = HttpStatus(body.status().code());
    response.set_content(std::string(body.status().message()), kPlainText);
    return;
  }
  if (body->empty()) return;
  // httplib would spend seconds compressing a plain body, which gains nothing on loopback.
  const auto bytes = std::make_shared<std::string>(*std::move(body));
  response.set_content_provider(
      bytes->size(), route.content_type,
      [bytes](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        return offset <= bytes->size() && length <= bytes->size() - offset &&
               sink.write(bytes->data() + offset, length);
      });
}

httplib::Server::HandlerResponse RefuseStrangers(const std::string& page_path,
                                                 const httplib::Request& request,
                                                 httplib::Response& response) {
  const bool knows_secret = StartsWithSecret(request.path, page_path);
  if (knows_secret && IsFromOwnPage(request, page_path)) {
    return httplib::Server::HandlerResponse::Unhandled;
  }
  response.status = 403;
  response.set_content(knows_secret ? "Only the viewer's own page, on loopback, may call it."
                                    : "Open the address that sinew view printed when it started.",
                       kPlainText);
  return httplib::Server::HandlerResponse::Handled;
}

}  // namespace

std::string Request::Parameter(const std::string& name) const {
  const auto found = query.find(name);
  return found == query.end() ? "" : found->second;
}

HttpServer::HttpServer(std::vector<Route> routes)
    : secret_path_(NewSecretPath()),
      routes_(std::move(routes)),
      server_(std::make_unique<httplib::Server>()) {
  server_->new_task_queue = [] { return new httplib::ThreadPool(kHttpThreads); };
  // One request a connection: httplib would take the unread body of a refused request for the
  // next request, with whatever Host and Origin its sender wrote there.
  server_->set_keep_alive_max_count(1);
  server_->set_keep_alive_timeout(1);
  server_->set_tcp_nodelay(true);
  server_->set_payload_max_length(ImportLimits().max_bytes);
  // httplib's default, SO_REUSEPORT, would let two viewers share a port unawares.
  server_->set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  });
  server_->set_default_headers({{"Content-Security-Policy", kContentPolicy},
                                {"Cross-Origin-Resource-Policy", "same-origin"},
                                {"Referrer-Policy", "same-origin"},
                                {"X-Content-Type-Options", "nosniff"},
                                {"Cache-Control", "no-store"}});
  server_->set_pre_routing_handler(std::bind_front(RefuseStrangers, secret_path_ + "/"));
  for (const Route& route : routes_) {
    const httplib::Server::Handler handler = std::bind_front(Respond, std::cref(route));
    if (route.method == Method::kGet) server_->Get(secret_path_ + route.path, handler);
    if (route.method == Method::kPost) server_->Post(secret_path_ + route.path, handler);
  }
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(int port, std::vector<Route> routes) {
  std::unique_ptr<HttpServer> self(new HttpServer(std::move(routes)));
  httplib::Server& server = *self->server_;
  if (port == 0) self->port_ = server.bind_to_any_port(kLoopback);
  if (port != 0 && server.bind_to_port(kLoopback, port)) self->port_ = port;
  if (self->port_ <= 0) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", kLoopback, ":", port, ": ", std::strerror(errno)));
  }
  self->listener_ = std::thread([&server] { server.listen_after_bind(); });
  // A stop that came before this point would be lost.
  while (!server.is_running()) std::this_thread::yield();
  return self;
}

HttpServer::~HttpServer() {
  server_->stop();
  if (listener_.joinable()) listener_.join();
}

std::string HttpServer::url() const {
  return absl::StrCat("http://", kLoopback, ":", port_, secret_path_, "/");
}

}  // namespace sinew::viewer
