#ifndef SINEW_JOINT_NODES_H_
#define SINEW_JOINT_NODES_H_

// Which of a model's nodes a layout's joints are, in files whose names repeat.

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sinew/model.h"
#include "sinew/v1/pose.pb.h"

namespace sinew {

// What tells a node from the others of its name, as v1::Joint describes it.
struct Namesake {
  std::string_view below;  // Points into the nodes.
  int index = 0;
};

// One for each node; none where its name is unique.
std::vector<std::optional<Namesake>> FindNamesakes(std::span<const Node> nodes);

// For each joint, its index into `nodes`; -1 for one that the model lacks.
std::vector<int> NodesOfJoints(std::span<const Node> nodes, const v1::Layout& layout);

}  // namespace sinew

#endif  // SINEW_JOINT_NODES_H_
