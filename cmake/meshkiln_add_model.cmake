# meshkiln_add_model(<name> MODEL <file> [FORMAT header|blob] [NAMESPACE <namespace>] [OPTIONS <argument>...])
#
# Converts <file> while building, to <name>.hpp or <name>.mkb, and makes a library <name>. Linking it puts that file's
# folder and the runtime on the include path. The library's MESHKILN_OUTPUT property is the file's full path.
# OPTIONS go to `meshkiln convert`; relative paths count from the current source folder.

set(MESHKILN_EXECUTABLE "" CACHE FILEPATH "A meshkiln that runs on the build machine, for meshkiln_add_model()")

# Builds the program from the source tree that this file lies in, once, and sets OUT to its path. As a project of its
# own it is optimised and runs on this machine, whatever the flags and the toolchain of the one that asks.
function(_meshkiln_build_program out)
  set(folder ${CMAKE_BINARY_DIR}/meshkiln_program)
  set(${out} ${folder}/meshkiln PARENT_SCOPE)
  if(NOT TARGET meshkiln_program)
    include(ExternalProject)
    ExternalProject_Add(
      meshkiln_program
      SOURCE_DIR ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/..
      BINARY_DIR ${folder}
      CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DMESHKILN_TESTS=OFF -DMESHKILN_LIBRARY=OFF
      BUILD_ALWAYS ON
      BUILD_BYPRODUCTS ${folder}/meshkiln
      USES_TERMINAL_BUILD ON
      INSTALL_COMMAND "")
  endif()
endfunction()

function(meshkiln_add_model name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MODEL;FORMAT;NAMESPACE" "OPTIONS")
  if(NOT arg_MODEL OR arg_UNPARSED_ARGUMENTS OR NOT "${arg_FORMAT}" MATCHES "^(header|blob|)$")
    message(FATAL_ERROR "Expected meshkiln_add_model(${name} MODEL <file> [FORMAT header|blob] "
                        "[NAMESPACE <namespace>] [OPTIONS <argument>...])")
  endif()

  if(MESHKILN_EXECUTABLE)
    set(tool ${MESHKILN_EXECUTABLE})
  elseif(TARGET meshkiln::meshkiln)
    set(tool $<TARGET_FILE:meshkiln::meshkiln>)
  else()
    _meshkiln_build_program(tool)
  endif()

  cmake_path(ABSOLUTE_PATH arg_MODEL NORMALIZE)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}_model)
  if("${arg_FORMAT}" STREQUAL "blob")
    set(output ${folder}/${name}.mkb)
  else()
    set(output ${folder}/${name}.hpp)
    if(NOT arg_NAMESPACE)
      string(MAKE_C_IDENTIFIER ${name} arg_NAMESPACE)
    endif()
    list(PREPEND arg_OPTIONS --namespace ${arg_NAMESPACE})
  endif()

  # An unchanged output keeps its time, so that nothing compiles again. The stamp says that it is up to date.
  set(stamp ${folder}/converted.stamp)
  add_custom_command(
    OUTPUT ${stamp}
    BYPRODUCTS ${output}
    COMMAND ${tool} convert ${arg_MODEL} -o ${output} --depfile ${folder}/sources.d --depfile-target ${stamp}
            ${arg_OPTIONS}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${arg_MODEL} ${tool}
    DEPFILE ${folder}/sources.d
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Converting ${arg_MODEL}"
    VERBATIM)
  add_custom_target(${name}_convert ALL DEPENDS ${stamp})
  if(TARGET meshkiln_program)
    add_dependencies(${name}_convert meshkiln_program)
  endif()

  add_library(${name} INTERFACE)
  add_dependencies(${name} ${name}_convert)
  target_include_directories(${name} INTERFACE ${folder})
  target_link_libraries(${name} INTERFACE meshkiln::runtime)
  set_target_properties(${name} PROPERTIES MESHKILN_OUTPUT ${output})
endfunction()
