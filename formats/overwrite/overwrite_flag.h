#ifndef SINEW_FORMATS_OVERWRITE_OVERWRITE_FLAG_H_
#define SINEW_FORMATS_OVERWRITE_OVERWRITE_FLAG_H_

#include "base/command_line/command_line.h"
#include "base/output_file.h"

namespace sinew {

// --force, without which no program replaces a take or a model. What Sinew has solved from files
// can be made again, and needs no flag.
class OverwriteFlag {
 public:
  void Declare(Flags& flags);

  // Refuses at the start, before any work.
  Replacement Rule() const;
  // For an output that may well be the same as last time, which is then no loss.
  Replacement RuleUnlessSame() const;

 private:
  bool force_ = false;
};

}  // namespace sinew

#endif  // SINEW_FORMATS_OVERWRITE_OVERWRITE_FLAG_H_
