# Static, so that they cost nothing at start-up.
find_library(GIF_ARCHIVE libgif.a REQUIRED)
find_library(WEBP_ARCHIVE libwebp.a REQUIRED)
find_library(WEBP_MUX_ARCHIVE libwebpmux.a REQUIRED)

add_library(meshkiln_batch STATIC)
add_library(meshkiln::batch ALIAS meshkiln_batch)
meshkiln_configure(meshkiln_batch)
meshkiln_precompile(meshkiln_batch)
meshkiln_use_highway(meshkiln_batch)
meshkiln_add_tree(meshkiln_batch)
target_compile_definitions(meshkiln_batch PRIVATE MESHKILN_VERSION="${PROJECT_VERSION}")
target_link_libraries(meshkiln_batch PUBLIC meshkiln_pipeline meshkiln::renderer
                      PRIVATE ${GIF_ARCHIVE} ${WEBP_MUX_ARCHIVE} ${WEBP_ARCHIVE})

# This includes itself once for each instruction set.
set_source_files_properties(encode/png_filter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
