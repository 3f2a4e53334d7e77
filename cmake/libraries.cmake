# The libraries that base/ and pipeline/ call.

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)

# Those that are always shared.
add_library(meshkiln_common_libraries INTERFACE)
target_link_libraries(meshkiln_common_libraries INTERFACE fmt::fmt nlohmann_json::nlohmann_json TBB::tbb PkgConfig::stb
                      PkgConfig::isal meshoptimizer::meshoptimizer TinyGLTF::TinyGLTF ${CMAKE_DL_LIBS})

# Those that few runs need. A program links their archives, which cost a run nothing until they are used; a shared
# library cannot, as the archives are not position-independent. Draco's holds other versions of tinygltf and stb_image,
# so these come after the ones above.
foreach(kind STATIC SHARED)
  add_library(meshkiln_${kind}_libraries INTERFACE)
  foreach(name gif webpmux webp jpeg expat z zstd utf8proc draco)
    find_library(MESHKILN_${kind}_${name} lib${name}${CMAKE_${kind}_LIBRARY_SUFFIX} REQUIRED)
    target_link_libraries(meshkiln_${kind}_libraries INTERFACE ${MESHKILN_${kind}_${name}})
  endforeach()
endforeach()
# libwebp 1.3 and later keep this part apart.
find_library(MESHKILN_STATIC_sharpyuv libsharpyuv.a)
if(MESHKILN_STATIC_sharpyuv)
  target_link_libraries(meshkiln_STATIC_libraries INTERFACE ${MESHKILN_STATIC_sharpyuv})
endif()

# Ends the link line of TARGET, a program or a shared library, with the STATIC or SHARED kind of those.
function(meshkiln_use_libraries target kind)
  add_library(${target}_libraries INTERFACE)
  target_link_libraries(${target}_libraries INTERFACE meshkiln_base meshkiln_${kind}_libraries)
  target_link_libraries(${target} PRIVATE ${target}_libraries)
endfunction()
