sinew_test(body_test FOLDERS . LINK sinew_solver sinew_mannequin sinew_import hwy::hwy)
# It poses every node in every frame, which unoptimised would take most of the tests' time.
set_source_files_properties(wearer.cc PROPERTIES COMPILE_OPTIONS -O1)
