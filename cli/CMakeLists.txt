find_package(CLI11 REQUIRED)

add_executable(meshkiln)
add_executable(meshkiln::meshkiln ALIAS meshkiln)
meshkiln_configure(meshkiln)
meshkiln_add_tree(meshkiln)
# CLI11 is slow to compile and only main.cpp includes it.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MESHKILN_SANITIZE AND NOT MESHKILN_QUICK)
  set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
set_target_properties(meshkiln PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(meshkiln PRIVATE MESHKILN_VERSION="${PROJECT_VERSION}")
target_link_libraries(meshkiln PRIVATE meshkiln_tasks CLI11::CLI11)
meshkiln_use_libraries(meshkiln STATIC)
add_dependencies(meshkiln meshkiln_helpers)

# Called by this name, the program runs the subcommand of that name.
add_custom_command(TARGET meshkiln POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E create_symlink meshkiln $<TARGET_FILE_DIR:meshkiln>/gltf2cpp)
add_custom_command(TARGET meshkiln POST_BUILD
                   COMMAND meshkiln reference man -o ${PROJECT_BINARY_DIR}/meshkiln.1
                   COMMAND meshkiln reference bash -o ${PROJECT_BINARY_DIR}/meshkiln.bash VERBATIM)
