# meshkiln_add_model(<name> MODEL <file> [FORMAT header|blob] [NAMESPACE <namespace>] [OPTIONS <argument>...])
#
# Converts <file> while building, to <name>.hpp or <name>.mkb, and makes a library <name>. Linking it puts that file's
# folder and the runtime on the include path. The library's MESHKILN_OUTPUT property is the file's full path.
# OPTIONS go to `meshkiln convert`; relative paths count from the current source folder.

set(MESHKILN_EXECUTABLE "" CACHE FILEPATH "A meshkiln that runs on the build machine, for meshkiln_add_model()")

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
    find_program(tool meshkiln NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
    if(NOT tool)
      message(FATAL_ERROR "meshkiln_add_model(${name}) needs a meshkiln that runs on this machine. "
                          "Put one on PATH, or set MESHKILN_EXECUTABLE.")
    endif()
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

  add_library(${name} INTERFACE)
  add_dependencies(${name} ${name}_convert)
  target_include_directories(${name} INTERFACE ${folder})
  target_link_libraries(${name} INTERFACE meshkiln::runtime)
  set_target_properties(${name} PROPERTIES MESHKILN_OUTPUT ${output})
endfunction()
