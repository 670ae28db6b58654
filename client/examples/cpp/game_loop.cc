// A game loop: registers a model, equips a sword, sends tracking and reads poses.
// Usage: sinew_example_cpp MODEL     (SINEW_SERVER names the daemon)

#include <fstream>
#include <iostream>
#include <iterator>
#include <thread>

#include "sinew/client.h"
#include "sinew/pose_buffer.h"

int main(int argc, char** argv) try {
  std::ifstream file(argc == 2 ? argv[1] : "", std::ios::binary);
  if (!file) throw std::runtime_error("usage: sinew_example_cpp MODEL");
  const sinew::Client client = sinew::Client::Create().value();
  const sinew::v1::Rig rig = client.RegisterRig({std::istreambuf_iterator(file), {}}).value();
  sinew::v1::Avatar avatar;
  avatar.set_temporary(true);  // It goes when this program does.
  avatar = client.CreateAvatar("cpp-player", rig.name(), avatar).value();
  avatar = client.Equip(avatar.name(), "right_hand", "sword").value();

  const sinew::PoseBuffer poses;
  const auto subscription = client.Subscribe(sinew::SelectAvatar(avatar.name()), poses.handler());
  const auto publisher = client.Publish();
  sinew::v1::TrackingFrame tracking;
  tracking.mutable_head()->mutable_position()->set_y(1.65F);
  tracking.mutable_head()->mutable_orientation()->set_w(1);
  sinew::SampledPose pose;
  for (int drawn = 0; drawn < 45; std::this_thread::sleep_for(std::chrono::milliseconds(11))) {
    tracking.set_time_ns(
        std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
    publisher->Send(avatar.name(), tracking);
    if (!poses.Sample(avatar.name(), pose) || pose.frame.tracking_lost()) continue;
    // Here a game would give pose.frame's rotations to the nodes that pose.layout names.
    const sinew::v1::Vector3& sword = pose.frame.items(0).position();
    std::cout << pose.layout->joints_size() << " joints, sword at " << sword.x() << ' ' << sword.y()
              << ' ' << sword.z() << '\n';
    ++drawn;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
