find_package(CLI11 CONFIG REQUIRED)

sinew_library(sinew_command_line FOLDERS command_line
  PUBLIC absl::status
  PRIVATE CLI11::CLI11 absl::cord absl::strings)
target_compile_definitions(sinew_command_line PRIVATE SINEW_VERSION="${PROJECT_VERSION}")
# CLI11 compiles in half the time unoptimised, and it runs once.
set_source_files_properties(command_line/command_line.cc PROPERTIES COMPILE_OPTIONS -O0)

sinew_library(sinew_recording FOLDERS recording
  PUBLIC sinew_messages
  PRIVATE absl::strings absl::str_format)

if(TARGET sinew_import)
sinew_program(sinew FOLDERS cli
  LINK sinew_command_line sinew_convert sinew_import sinew_recording absl::strings absl::str_format)

endif()
sinew_add_subfolders()
