#ifndef SINEW_RIG_H_
#define SINEW_RIG_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/bone.h"
#include "sinew/geometry.h"
#include "sinew/model.h"

namespace sinew {

struct MeasuredRig;

// A node that poses drive.
struct Joint {
  std::string name;
  int node = -1;             // Index into Rig::nodes().
  std::optional<Bone> bone;  // None for a twist bone or a carried helper.
  int parent = -1;           // The nearest ancestor that is a joint; -1 for none.
  bool translates = false;
};

// How a bone was found. An earlier tier wins.
enum class BoneTier : std::uint8_t { kOverride, kTable, kPreset, kTopology, kStructure };
// "override", "vrm", "preset", "topology" or "structure".
std::string_view BoneTierName(BoneTier tier);

struct RigOptions {
  PerBone<std::string> bone_overrides{};  // Node names; an empty one leaves the bone to be found.
};

// Everything measured from a model. Immutable, so avatars and threads share it.
class Rig {
 public:
  // Refuses a model that is no humanoid, and says what is missing.
  static absl::StatusOr<std::shared_ptr<const Rig>> Create(const Model& model,
                                                           const RigOptions& options = {});
  ~Rig();
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  std::span<const Node> nodes() const;
  std::span<const Joint> joints() const;       // Parents come first.
  std::optional<int> NodeOf(Bone bone) const;  // Index into nodes().
  std::optional<BoneTier> TierOf(Bone bone) const;
  float metres_per_unit() const;
  float eye_height() const;  // Metres, standing.
  std::span<const std::string> warnings() const;

  // For the library's own use; the type is not installed.
  const MeasuredRig& measured() const { return *measured_; }

 private:
  explicit Rig(std::unique_ptr<const MeasuredRig> measured);

  std::unique_ptr<const MeasuredRig> measured_;
};

}  // namespace sinew

#endif  // SINEW_RIG_H_
