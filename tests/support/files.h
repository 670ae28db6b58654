#ifndef SINEW_TESTS_SUPPORT_FILES_H_
#define SINEW_TESTS_SUPPORT_FILES_H_

#include <string>
#include <string_view>
#include <vector>

namespace sinew::test {

// The file's bytes; empty if it does not exist.
std::string ReadFile(const std::string& path);

// The file's finished lines, so that a file that is still being written can be read.
std::vector<std::string> ReadLines(const std::string& path);

// Replaces the file, making its folders. Returns `path`.
std::string WriteFile(const std::string& path, std::string_view content);

}  // namespace sinew::test

#endif  // SINEW_TESTS_SUPPORT_FILES_H_
