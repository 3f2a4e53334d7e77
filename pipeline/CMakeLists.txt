add_library(meshkiln_pipeline STATIC)
meshkiln_configure(meshkiln_pipeline)
meshkiln_precompile(meshkiln_pipeline)
meshkiln_add_tree(meshkiln_pipeline EXCEPT import/assimp/worker)
target_link_libraries(meshkiln_pipeline PUBLIC meshkiln::runtime meshkiln_base)

file(RELATIVE_PATH libexec_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/meshkiln)
set_source_files_properties(import/assimp/assimp.cpp PROPERTIES COMPILE_DEFINITIONS
                                                                MESHKILN_LIBEXEC_FROM_BIN="${libexec_from_bin}")

add_subdirectory(import/assimp/worker)
