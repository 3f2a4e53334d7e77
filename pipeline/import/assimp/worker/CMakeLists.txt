# meshkiln-assimp, the only target that links assimp. meshkiln starts it for each file that needs it.
find_package(assimp REQUIRED)

add_executable(meshkiln-assimp)
meshkiln_configure(meshkiln-assimp)
meshkiln_precompile(meshkiln-assimp)
meshkiln_add_tree(meshkiln-assimp)
set_target_properties(meshkiln-assimp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(meshkiln-assimp PRIVATE meshkiln_pipeline assimp::assimp)
meshkiln_use_libraries(meshkiln-assimp STATIC)
if(MESHKILN_SANITIZE)
  target_compile_definitions(meshkiln-assimp PRIVATE MESHKILN_SANITIZED)
endif()
add_dependencies(meshkiln_helpers meshkiln-assimp)
