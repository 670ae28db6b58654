find_package(CLI11 CONFIG REQUIRED)

sinew_library(sinew_command_line FOLDERS .
  PUBLIC sinew_base
  PRIVATE CLI11::CLI11 absl::cord absl::strings)
target_compile_definitions(sinew_command_line PRIVATE SINEW_VERSION="${PROJECT_VERSION}")
# CLI11 compiles in half the time unoptimised, and it runs once.
set_source_files_properties(command_line.cc PROPERTIES COMPILE_OPTIONS -O0)
