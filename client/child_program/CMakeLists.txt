sinew_library(sinew_child_program FOLDERS . PUBLIC absl::statusor PRIVATE absl::strings)
