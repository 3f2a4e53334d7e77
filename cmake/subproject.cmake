# Inside another project, the runtime needs nothing, and the rest is built only when it is used: a library by linking
# it, the program by meshkiln_add_model(). A library whose own needs are not installed is an error only to a project
# that links it, and CMake's message then names what is missing.

# Sets OUT to whether each of the headers that follow is installed. A bar separates alternatives.
function(_meshkiln_has_headers out)
  set(${out} TRUE PARENT_SCOPE)
  foreach(header IN LISTS ARGN)
    unset(found)
    string(REPLACE "|" ";" names ${header})
    find_file(found NAMES ${names} NO_CACHE)
    if(NOT found)
      set(${out} FALSE PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

function(_meshkiln_add_missing name needs)
  add_library(meshkiln::${name} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(meshkiln::${name} INTERFACE meshkiln::${name}_needs_${needs})
endfunction()

_meshkiln_has_headers(has_renderer hwy/highway.h tbb/tbb.h "embree4/rtcore.h|embree3/rtcore.h")
_meshkiln_has_headers(has_all assimp/scene.h bullet/btBulletDynamicsCommon.h draco/draco_features.h expat.h
                      fast_float/fast_float.h fmt/core.h gif_lib.h isa-l.h jpeglib.h meshoptimizer.h
                      nlohmann/json.hpp pugixml.hpp stb/stb_image.h tiffio.h tiny_gltf.h tinyexr.h utf8proc.h webp/mux.h
                      zstd.h)
find_package(PkgConfig QUIET)

if(has_renderer)
  add_subdirectory(renderer EXCLUDE_FROM_ALL)
else()
  _meshkiln_add_missing(renderer libembree-dev_libhwy-dev_and_libtbb-dev)
endif()

if(has_renderer AND has_all AND PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
  add_custom_target(meshkiln_helpers)
  include(cmake/libraries.cmake)
  foreach(layer base pipeline staging tasks)
    add_subdirectory(${layer} EXCLUDE_FROM_ALL)
  endforeach()
  # The program that holds this code is the other project's, and may lie anywhere.
  target_compile_definitions(meshkiln_base PRIVATE MESHKILN_HELPER_FOLDER="${PROJECT_BINARY_DIR}")
else()
  _meshkiln_add_missing(library scripts_packages-build.txt)
  _meshkiln_add_missing(batch scripts_packages-build.txt)
endif()
