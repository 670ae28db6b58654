sinew_library(sinew_recording FOLDERS .
  PUBLIC sinew_base sinew_messages
  PRIVATE absl::strings)
