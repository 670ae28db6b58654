#ifndef SINEW_TESTS_XR_BRIDGE_MONADO_H_
#define SINEW_TESTS_XR_BRIDGE_MONADO_H_

#include <array>
#include <optional>
#include <string>

#include "sinew/geometry.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace sinew::test {

// What Monado's remote driver is told. A controller's grip, aim and wrist all take its pose.
struct RemoteDevices {
  struct Hand {
    Transform pose;
    bool controller = true;
    bool joints = false;
  };
  Transform head;
  std::array<Hand, 2> hands;
};

// A Monado service with no headset, in a network namespace of its own. It is unpacked on first use
// into $SINEW_MONADO_DIR, else into the user's cache folder. Needs the third-party data set.
class Monado {
 public:
  Monado();
  ~Monado() { Stop(); }
  Monado(const Monado&) = delete;
  Monado& operator=(const Monado&) = delete;

  void Start();
  void Stop();
  void Inject(const RemoteDevices& devices);

  // `command` as it must be started to reach this service, in `environment()`.
  Command AsClient(Command command) const;
  ProcessOptions environment(bool validate = true) const;

 private:
  std::string Tool(const std::string& name) const { return folder_ + "/bin/" + name; }

  std::string folder_;
  ScratchDir runtime_folder_;
  std::optional<Process> service_;
};

}  // namespace sinew::test

#endif  // SINEW_TESTS_XR_BRIDGE_MONADO_H_
