add_library(meshkiln_pipeline STATIC)
meshkiln_configure(meshkiln_pipeline)
meshkiln_precompile(meshkiln_pipeline)
meshkiln_add_tree(meshkiln_pipeline EXCEPT import/assimp/worker motion/bullet)
target_link_libraries(meshkiln_pipeline PUBLIC meshkiln::runtime meshkiln_base)

add_subdirectory(import/assimp/worker)
add_subdirectory(motion/bullet)
