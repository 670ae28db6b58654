#ifndef SINEW_BENCH_LOAD_WIRE_H_
#define SINEW_BENCH_LOAD_WIRE_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace sinew::load {

// A bidirectional call on a connection of its own. Any thread may write.
class Stream {
 public:
  virtual ~Stream() = default;
  // False, with nothing sent, while the call is starting or an earlier write is under way.
  virtual bool TryWrite(std::string_view message) = 0;
};

// Many streams on one thread, so that the generator takes little from what it measures.
class Wire {
 public:
  struct Events {
    std::function<void(Stream& stream, std::string_view message)> on_message;
    std::function<void(Stream& stream)> on_writable;
  };

  static std::unique_ptr<Wire> Create(std::string address);
  virtual ~Wire() = default;  // Cancels its streams.
  virtual Stream& Open(const std::string& method, Events events) = 0;
};

}  // namespace sinew::load

#endif  // SINEW_BENCH_LOAD_WIRE_H_
