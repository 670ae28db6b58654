sinew_program(sinew_generate FOLDERS .
  LINK sinew_command_line sinew_convert sinew_mannequin sinew_recording)
