#include "tests/support/files.h"

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "base/files.h"

namespace sinew::test {

std::string ReadFile(const std::string& path) { return ReadWholeFile(path).value_or(""); }

std::vector<std::string> ReadLines(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line) && !file.eof();) lines.push_back(line);
  return lines;
}

std::string WriteFile(const std::string& path, std::string_view content) {
  std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
  std::ofstream file(path, std::ios::binary);
  if (!(file << content << std::flush)) throw std::runtime_error("cannot write " + path);
  return path;
}

}  // namespace sinew::test
