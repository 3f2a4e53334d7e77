add_library(meshkiln_base STATIC)
meshkiln_configure(meshkiln_base)
meshkiln_precompile(meshkiln_base)
meshkiln_use_highway(meshkiln_base)
meshkiln_add_tree(meshkiln_base)
meshkiln_join_units(plumbing file json system text)
target_include_directories(meshkiln_base PUBLIC ${PROJECT_SOURCE_DIR} include)
find_library(MESHKILN_TINYEXR tinyexr REQUIRED)
target_link_libraries(meshkiln_base PRIVATE ${MESHKILN_TINYEXR})
target_link_libraries(meshkiln_base PUBLIC meshkiln_common_libraries)

# This includes itself once for each instruction set.
set_source_files_properties(encode/png_filter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
