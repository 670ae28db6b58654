sinew_library(sinew_base FOLDERS .
  PUBLIC absl::status absl::statusor
  PRIVATE absl::cleanup absl::strings absl::str_format)

sinew_add_subfolders()
