#ifndef SINEW_TOOLS_SHEET_PROGRAM_SHOTS_H_
#define SINEW_TOOLS_SHEET_PROGRAM_SHOTS_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <vector>

#include "tools/mannequin/motion.h"
#include "tools/sheet/sheet.h"

namespace sinew {

// The listed frames, counted from 0, or else `count` of them spread evenly.
struct FrameChoice {
  std::vector<std::size_t> listed;
  std::size_t count = 0;
};

// From a pose recording, with the items, capsules and sockets that it holds.
absl::StatusOr<std::vector<Shot>> ShotsOfRecording(const std::string& path, const Model& model,
                                                   const FrameChoice& choice);

// Solves a generated motion, and marks what was tracked.
absl::StatusOr<std::vector<Shot>> ShotsOfMotion(Motion motion, std::shared_ptr<const Rig> rig,
                                                const FrameChoice& choice);

}  // namespace sinew

#endif  // SINEW_TOOLS_SHEET_PROGRAM_SHOTS_H_
