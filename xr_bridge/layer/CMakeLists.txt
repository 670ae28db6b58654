sinew_glob(sources .)
add_library(sinew_xr_layer MODULE ${sources})
target_include_directories(sinew_xr_layer PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(sinew_xr_layer PRIVATE sinew_xr_sampler Threads::Threads)
target_link_options(sinew_xr_layer PRIVATE
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
if(NOT SINEW_SANITIZERS)
  # A game may bring an older C++ library than ours, so the layer needs the C library alone.
  target_link_options(sinew_xr_layer PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
endif()

# The build folder is laid out as an installation, so that sinew-xr finds the layer in both.
set_target_properties(sinew_xr_layer PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/sinew")
configure_file(sinew_tracking.json
  "${PROJECT_BINARY_DIR}/share/openxr/1/api_layers/explicit.d/sinew_tracking.json" COPYONLY)
add_dependencies(sinew-xr sinew_xr_layer)
