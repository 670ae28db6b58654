sinew_test(deploy_test FOLDERS . LINK sinew_client sinew_convert sinew_mannequin NEEDS sinewd)
