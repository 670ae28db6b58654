sinew_program(sinew_compact FOLDERS .
  LINK sinew_command_line sinew_poses sinew_recording glm::glm absl::str_format)
