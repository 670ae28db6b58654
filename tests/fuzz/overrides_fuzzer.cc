// Bone and axis overrides in JSON or XML, and the rig that they give.

#include "client/rig_flags/overrides_file.h"
#include "solver/mannequin/mannequin.h"
#include "tests/fuzz/fuzzer.h"

void sinew::fuzz::TryInput(std::string_view bytes) {
  static const Model kSkeleton = MakeMannequin({.mesh = false});
  RigOptions options;
  if (ReadOverrides(std::string(bytes), options).ok())
    Rig::Create(kSkeleton, options).IgnoreError();
}
