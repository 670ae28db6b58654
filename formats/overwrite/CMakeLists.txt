sinew_library(sinew_overwrite FOLDERS .
  PUBLIC sinew_base sinew_command_line
  PRIVATE sinew_import_common)
