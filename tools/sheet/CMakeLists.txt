find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

sinew_library(sinew_contact_sheet FOLDERS .
  PUBLIC sinew_solver
  PRIVATE PkgConfig::stb absl::strings)

sinew_executable(sinew_sheet FOLDERS program
  LINK sinew_contact_sheet sinew_command_line sinew_convert sinew_import sinew_mannequin
       sinew_overwrite sinew_recording absl::strings absl::str_format)
