# `run` in this folder builds and runs these. Other builds only tell the linter how they compile.
option(SINEW_FUZZ "Link the libFuzzer targets; needs Clang" OFF)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)

# sinew_fuzzer(<name> <library>...), for <name>_fuzzer.cc
function(sinew_fuzzer name)
  add_executable(${name}_fuzzer EXCLUDE_FROM_ALL ${name}_fuzzer.cc entry.cc)
  target_include_directories(${name}_fuzzer PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_fuzzer PRIVATE ${ARGN})
  if(SINEW_FUZZ)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  endif()
endfunction()

sinew_fuzzer(bvh sinew_import)
sinew_fuzzer(collada sinew_import_readers pugixml::pugixml)
sinew_fuzzer(compact_pose sinew_messages)
sinew_fuzzer(gltf sinew_import sinew_import_readers nlohmann_json::nlohmann_json)
sinew_fuzzer(import_reply sinew_import_common)
sinew_fuzzer(osc sinew_osc)
sinew_fuzzer(overrides sinew_mannequin sinew_overrides)
sinew_fuzzer(pmx sinew_import_readers)
sinew_fuzzer(recording sinew_recording)
sinew_fuzzer(tracking sinew_convert sinew_mannequin)

add_executable(fuzz_seeds EXCLUDE_FROM_ALL
  seeds.cc ../formats/import/figure.cc ../formats/import/figure_files.cc)
target_include_directories(fuzz_seeds PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz_seeds PRIVATE sinew_import_readers sinew_mannequin sinew_test_support
                      sinew_osc sinew_recording absl::str_format absl::strings nlohmann_json::nlohmann_json)

if(SINEW_FUZZ)
  # RapidJSON's empty stack adds to a null pointer that it only compares.
  target_compile_options(sinew_recording PRIVATE -fno-sanitize=pointer-overflow)
endif()
