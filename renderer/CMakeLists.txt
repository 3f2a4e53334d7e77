find_package(TBB REQUIRED)

add_library(meshkiln_renderer STATIC)
add_library(meshkiln::renderer ALIAS meshkiln_renderer)
meshkiln_configure(meshkiln_renderer)
meshkiln_add_tree(meshkiln_renderer)
target_include_directories(meshkiln_renderer PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/base/include>
                                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
                           PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(meshkiln_renderer PUBLIC meshkiln::runtime PRIVATE TBB::tbb ${CMAKE_DL_LIBS})
# Only Embree's headers: the library is loaded when a frame is first traced.
find_path(MESHKILN_EMBREE_HEADERS NAMES embree4/rtcore.h embree3/rtcore.h REQUIRED)
target_include_directories(meshkiln_renderer SYSTEM PRIVATE ${MESHKILN_EMBREE_HEADERS})
meshkiln_use_highway(meshkiln_renderer)

# These include themselves once for each instruction set.
set(kernels film/resolve.cpp light/moments.cpp light/sky_filter.cpp material/shaders.cpp raster/setup.cpp
            raster/tile.cpp scene/texel_rows.cpp scene/vertices.cpp trace/paths.cpp trace/traced_film.cpp)
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(MESHKILN_SANITIZE)
  # Unoptimised kernels run too slowly, but the largest take minutes to optimise.
  target_compile_options(meshkiln_renderer PRIVATE -O1)
  set_source_files_properties(material/shaders.cpp raster/tile.cpp trace/paths.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
if(MESHKILN_QUICK)
  target_compile_options(meshkiln_renderer PRIVATE -O2)
endif()
if(MESHKILN_SANITIZE MATCHES address)
  # These checks would land on every vector that is passed to a function, and cost more than all the others.
  set_property(SOURCE ${kernels} APPEND PROPERTY COMPILE_OPTIONS
               -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr -fno-sanitize-address-use-after-scope)
endif()
target_compile_options(meshkiln_renderer PRIVATE -fno-math-errno -Wno-psabi)
# Tuned for any x86, g++ copies a struct of vectors 16 bytes at a time, and loading one whole then stalls.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(meshkiln_renderer PRIVATE -mtune=sapphirerapids)
endif()

# Writes HEADER, which includes each file of FOLDER and defines MACRO as the list of the TYPE that each has, in a
# namespace of the file's name.
function(meshkiln_list_plugins folder type header macro)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${folder}/*-inl.hpp)
  list(TRANSFORM files REPLACE "(.+)" "#include \"renderer/${folder}/\\1\"\n" OUTPUT_VARIABLE includes)
  list(TRANSFORM files REPLACE "-inl.hpp" "::${type}" OUTPUT_VARIABLE types)
  list(JOIN includes "" includes)
  list(JOIN types ", " types)
  file(CONFIGURE OUTPUT ${header} CONTENT "${includes}#define ${macro} ${types}\n")
endfunction()
meshkiln_list_plugins(material/modes Shader shading_modes-inl.hpp MESHKILN_MODE_SHADERS)
meshkiln_list_plugins(material/extensions Layer material_extensions-inl.hpp MESHKILN_EXTENSION_LAYERS)
