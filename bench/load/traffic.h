#ifndef SINEW_BENCH_LOAD_TRAFFIC_H_
#define SINEW_BENCH_LOAD_TRAFFIC_H_

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "sinew/v1/pose.pb.h"

namespace sinew::load {

// Every subscriber follows one whole room with one credit.
struct Traffic {
  int rooms = 1;
  int avatars = 1;  // In each room.
  int avatars_per_publisher = 1;
  int subscribers = 1;  // In each room.
  int rate_hz = 90;
  v1::PoseFormat format;
  std::function<void()> meanwhile;  // If given, it runs over and over while the figures are taken.

  static std::string RoomId(int room) { return "room" + std::to_string(room); }
  static std::string AvatarId(int avatar) { return "avatar" + std::to_string(avatar); }
};

struct Figures {
  // From just before the publisher's write to the pose being read at the subscriber.
  double p50_ms = 0;
  double p99_ms = 0;
  double delivered = 0;  // The share of the poses due that arrived.
  double cpu_cores = 0;  // Of the server.
  double resident_bytes = 0;
  double pose_bytes = 0;     // On the wire.
  double compact_bytes = 0;  // Of PoseFrame.compact.
};

// Publishers are spread evenly over the period, and each stream has a connection of its own.
Figures Drive(const std::string& address, pid_t server, const Traffic& traffic, double seconds);

double Quantile(std::vector<double> values, double share);

}  // namespace sinew::load

#endif  // SINEW_BENCH_LOAD_TRAFFIC_H_
