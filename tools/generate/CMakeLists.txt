sinew_program(sinew_generate FOLDERS .
  LINK sinew_command_line sinew_convert sinew_mannequin sinew_overwrite sinew_recording)

# What sinew-demo plays. It is not installed, so they stay out of share/.
set(folder "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/demo")
set(files "${folder}/mannequin.glb")
set(commands COMMAND sinew_generate --force --model ${files})
foreach(motion IN ITEMS reach swordplay walk wave)
  list(APPEND files "${folder}/${motion}.jsonl")
  list(APPEND commands
       COMMAND sinew_generate --force --loop --motion ${motion}
               --tracking "${folder}/${motion}.jsonl")
endforeach()
add_custom_command(OUTPUT ${files}
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}" ${commands}
  DEPENDS sinew_generate COMMENT "Generating the demo's model and motions" VERBATIM)
add_custom_target(demo_files DEPENDS ${files})
add_dependencies(sinew-demo demo_files)
