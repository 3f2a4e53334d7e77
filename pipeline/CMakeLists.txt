find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

add_library(meshkiln_pipeline STATIC)
meshkiln_configure(meshkiln_pipeline)
meshkiln_precompile(meshkiln_pipeline)
meshkiln_add_tree(meshkiln_pipeline)
target_include_directories(meshkiln_pipeline PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(meshkiln_pipeline PUBLIC meshkiln::runtime fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)

# Baking and shaping.
find_package(meshoptimizer REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
target_link_libraries(meshkiln_pipeline PRIVATE meshoptimizer::meshoptimizer PkgConfig::stb)

# Importers. Libraries that few models need are linked statically, where they cost a run nothing until they are used.
find_package(TinyGLTF REQUIRED)
find_package(draco REQUIRED)
pkg_check_modules(IMAGE_CODECS REQUIRED IMPORTED_TARGET stb libisal)
find_library(JPEG_ARCHIVE libjpeg.a REQUIRED)
find_library(WEBP_ARCHIVE libwebp.a REQUIRED)
# Draco's archive holds other versions of tinygltf and stb_image. Ours must come before it on the link line, so no other
# target may name them.
target_link_libraries(meshkiln_pipeline PUBLIC PkgConfig::IMAGE_CODECS)
target_link_libraries(meshkiln_pipeline PRIVATE TinyGLTF::TinyGLTF ${JPEG_ARCHIVE}
                                                ${WEBP_ARCHIVE} draco::draco_static)

file(RELATIVE_PATH libexec_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/meshkiln)
set_source_files_properties(import/assimp/assimp.cpp PROPERTIES COMPILE_DEFINITIONS
                                                                MESHKILN_LIBEXEC_FROM_BIN="${libexec_from_bin}")
