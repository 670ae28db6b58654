sinew_test(body_test FOLDERS . LINK sinew_solver sinew_mannequin)
