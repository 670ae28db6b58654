#ifndef SINEW_FORMATS_IMPORT_READERS_CONFINE_H_
#define SINEW_FORMATS_IMPORT_READERS_CONFINE_H_

#include "formats/import/include/sinew/import.h"

namespace sinew::import {

// Limits this process's memory and time, and leaves it no way to open a file or a socket. Returns
// whether the kernel also took the filter that denies all system calls but a few.
bool ConfineProcess(const ImportLimits& limits);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_READERS_CONFINE_H_
