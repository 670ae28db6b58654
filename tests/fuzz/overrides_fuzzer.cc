// Bone and axis overrides in JSON or XML, and the rig that they give.

#include "formats/overrides/overrides_file.h"
#include "tests/fuzz/fuzzer.h"
#include "tools/mannequin/mannequin.h"

void sinew::fuzz::TryInput(std::string_view bytes) {
  static const Model kSkeleton = MakeMannequin({.mesh = false});
  RigOptions options;
  if (ReadOverrides(std::string(bytes), options).ok())
    Rig::Create(kSkeleton, options).IgnoreError();
}
