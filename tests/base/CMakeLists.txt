sinew_test(base_test FOLDERS . LINK sinew_command_line sinew_token)
