# How meshkiln's own targets are declared.

set(CMAKE_CXX_EXTENSIONS OFF)

find_program(MESHKILN_CCACHE ccache)
if(MESHKILN_CCACHE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${MESHKILN_CCACHE})
endif()

# Applies the project's language level, warnings and sanitizers to TARGET.
function(meshkiln_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Contraction into FMA would make pixels and emitted bytes depend on the compiler and the processor.
  target_compile_options(${target} PRIVATE -ffp-contract=off)
  if(MESHKILN_LIBRARY)
    # Nothing of ours is replaced at run time, so calls stay direct.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
  if(MESHKILN_WERROR)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror)
  endif()
  if(MESHKILN_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${MESHKILN_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=${MESHKILN_SANITIZE})
  endif()
endfunction()

# Links Highway to TARGET. All code must be compiled for the same instruction sets, as it shares one dispatcher.
function(meshkiln_use_highway target)
  find_package(hwy REQUIRED)
  target_link_libraries(${target} PRIVATE hwy::hwy)
  # Kernels keep vectors in structs, which rules out the sets whose width is not known when compiling.
  set(disabled_sets "HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV")
  if(MESHKILN_SANITIZE OR MESHKILN_QUICK)
    # Instrumented kernels are slow to compile, and all sets share one source.
    string(APPEND disabled_sets "|HWY_SSE4|HWY_AVX3")
  endif()
  target_compile_definitions(${target} PRIVATE "HWY_DISABLED_TARGETS=(${disabled_sets})")
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    # Highway's NEON asks for this extension, and g++ cannot inline its vectors' constructors into those of a struct
    # unless all code has it. No kernel uses its instructions.
    target_compile_options(${target} PRIVATE -march=armv8-a+crypto)
  endif()
endfunction()

# With MESHKILN_PCH, precompiles for TARGET the library headers that most units parse, and those that follow.
function(meshkiln_precompile target)
  if(MESHKILN_PCH)
    target_precompile_headers(${target} PRIVATE <algorithm> <cmath> <filesystem> <functional> <map> <optional> <set>
                              <span> <fmt/format.h> <nlohmann/json.hpp> <tbb/parallel_for.h> ${ARGN})
  endif()
endfunction()

# Adds the .cpp files directly inside each of the folders that follow to TARGET. With MESHKILN_UNITY a folder is one
# translation unit, so file-local names must differ within a folder.
function(meshkiln_add_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${MESHKILN_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()

# As meshkiln_add_folders, for the current source folder and every folder below it, but for those named after EXCEPT.
function(meshkiln_add_tree target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" EXCEPT)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(TRANSFORM sources PREPEND "./")
  list(TRANSFORM sources REPLACE "/[^/]*$" "")
  list(REMOVE_DUPLICATES sources)
  foreach(folder IN LISTS arg_EXCEPT)
    list(REMOVE_ITEM sources ./${folder})
  endforeach()
  meshkiln_add_folders(${target} ${sources})
endfunction()

# Makes one unit, called NAME, of the sources at any depth in the folders that follow. Every unit pays for the same
# library headers and templates, in the compiler and in clang-tidy, so a few large ones build much sooner than many.
function(meshkiln_join_units name)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB_RECURSE sources ${ARGN})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
endfunction()
