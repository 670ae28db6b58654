#ifndef SINEW_BASE_FILES_READ_H_
#define SINEW_BASE_FILES_READ_H_

// The files that this process has read. Every reader in base/ notes its file and OutputFile asks,
// so no program has to list its inputs in order to keep them safe.

#include <filesystem>

namespace sinew {

void NoteFileRead(const std::filesystem::path& path);

// Whether `path` is a regular file that was read, under this or any other name.
bool WasFileRead(const std::filesystem::path& path);

}  // namespace sinew

#endif  // SINEW_BASE_FILES_READ_H_
