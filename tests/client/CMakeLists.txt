sinew_test(client_test FOLDERS .
  LINK sinew_client sinew_convert sinew_mannequin sinew_recording absl::strings
  NEEDS sinew sinewd sinew_example_c sinew_example_cpp)

sinew_add_subfolders()
