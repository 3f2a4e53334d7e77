# A walking creature in 256 KB of flash, from a header and from a blob. docs/firmware.md says how to build and run it.
cmake_minimum_required(VERSION 3.22)
project(firmware LANGUAGES CXX)

add_subdirectory(../.. meshkiln)  # Or find_package(meshkiln REQUIRED).

set(fitting --clip Walk --compact --fit-vertices 1700 --pack-indices off)
meshkiln_add_model(creature MODEL ../creature.glb OPTIONS ${fitting})
meshkiln_add_model(creature_blob MODEL ../creature.glb FORMAT blob OPTIONS ${fitting})

add_compile_options(-O2 -Wall -Wextra -Werror -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections
                    -ffp-contract=off)  # Without contraction into FMA, frames have the host's very pixels.
add_link_options(-nostdlib -Wl,--gc-sections -T ${CMAKE_CURRENT_SOURCE_DIR}/board.ld)
link_libraries(m c gcc)

add_executable(from_header from_header.cpp board.cpp)
target_link_libraries(from_header PRIVATE creature)

add_executable(from_blob from_blob.cpp board.cpp)
target_link_libraries(from_blob PRIVATE creature_blob)
get_target_property(blob creature_blob MESHKILN_OUTPUT)
set_source_files_properties(from_blob.cpp PROPERTIES COMPILE_DEFINITIONS "BLOB_PATH=\"${blob}\"" OBJECT_DEPENDS ${blob})
