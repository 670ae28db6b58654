sinew_library(sinew_convert FOLDERS . PUBLIC sinew_messages sinew_solver PRIVATE absl::strings)
