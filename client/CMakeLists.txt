find_package(gRPC CONFIG REQUIRED GLOBAL)

sinew_library(sinew_poses FOLDERS poses PUBLIC sinew_messages PRIVATE glm::glm)
# GCC warns of file-local types in a class once their file is included in a unity batch.
set_source_files_properties(poses/pose_buffer.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

sinew_library(sinew_client FOLDERS library
  PUBLIC sinew_messages sinew_poses
  PRIVATE gRPC::grpc++ absl::strings absl::str_format)

if(NOT SINEW_BUILD_PROGRAMS)
  return()
endif()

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

sinew_library(sinew_daemon_flags FOLDERS daemon_flags
  PUBLIC sinew_client sinew_command_line
  PRIVATE sinew_recording)

sinew_program(sinew FOLDERS cli
  LINK sinew_daemon_flags sinew_convert sinew_import sinew_recording sinew_token
       absl::strings absl::str_format absl::time)

sinew_add_subfolders()
