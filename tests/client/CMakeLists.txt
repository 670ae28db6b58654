sinew_test(client_test FOLDERS .
  LINK sinew_client sinew_convert sinew_mannequin sinew_recording absl::strings
  NEEDS sinew sinewd)
