sinew_library(sinew_rig_flags FOLDERS .
  PUBLIC sinew_command_line sinew_convert sinew_overrides
  PRIVATE sinew_import absl::strings absl::str_format)
