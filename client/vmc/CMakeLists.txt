find_package(PkgConfig REQUIRED)
pkg_check_modules(SINEW_LIBLO REQUIRED IMPORTED_TARGET liblo)

sinew_library(sinew_vmc FOLDERS .
  PUBLIC sinew_client sinew_command_line sinew_export
  PRIVATE sinew_import_base absl::strings PkgConfig::SINEW_LIBLO)
target_link_libraries(sinew PRIVATE sinew_child_program sinew_vmc)
