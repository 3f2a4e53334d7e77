# The libFuzzer program, which scripts/fuzz builds and runs. Instrumented code is slow to compile, so only the readers
# are compiled here. The rest comes from the archives of the ordinary build in the folder MESHKILN_FUZZ.
add_executable(meshkiln_fuzz)
meshkiln_configure(meshkiln_fuzz)
target_compile_options(meshkiln_fuzz PRIVATE -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(meshkiln_fuzz PRIVATE -fsanitize=fuzzer,address,undefined LINKER:--allow-multiple-definition)

set(folders core json image import import/fbx import/mmd import/gltf/read import/gltf/check import/gltf/convert validate)
list(TRANSFORM folders PREPEND ../../pipeline/)
meshkiln_add_folders(meshkiln_fuzz ${folders} ../../batch/options)

set(files batch/job/job_file.cpp batch/render/panorama.cpp batch/run/manifest.cpp batch/world/world_file.cpp
          pipeline/bake/unbake.cpp)
list(TRANSFORM files PREPEND ../../)
list(APPEND files model_readers.cpp settings_readers.cpp program/main.cpp)
set_source_files_properties(${files} PROPERTIES UNITY_GROUP single_files)
target_sources(meshkiln_fuzz PRIVATE ${files} program/mutator.cpp)
target_compile_definitions(meshkiln_fuzz PRIVATE MESHKILN_VERSION="${PROJECT_VERSION}")
target_include_directories(meshkiln_fuzz PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/renderer/include)

find_package(PkgConfig REQUIRED)
pkg_check_modules(FUZZ_LIBRARIES REQUIRED stb libisal libjpeg libwebp libwebpmux libhwy tbb fmt)
find_package(meshoptimizer REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(draco REQUIRED)
foreach(layer batch renderer pipeline)
  target_link_libraries(meshkiln_fuzz PRIVATE ${MESHKILN_FUZZ}/${layer}/libmeshkiln_${layer}.a)
endforeach()
# Draco comes last, as its archive holds other versions of tinygltf and stb_image.
target_include_directories(meshkiln_fuzz SYSTEM PRIVATE ${FUZZ_LIBRARIES_INCLUDE_DIRS})
target_link_libraries(meshkiln_fuzz PRIVATE meshkiln::runtime ${FUZZ_LIBRARIES_LINK_LIBRARIES} ${GIF_ARCHIVE}
                                            meshoptimizer::meshoptimizer TinyGLTF::TinyGLTF draco::draco_static)
