# The Python module. On its own, this folder builds it for another Python, against an installed meshkiln.
cmake_minimum_required(VERSION 3.22)
if(NOT TARGET meshkiln::library)
  project(meshkiln_python LANGUAGES CXX)
  find_package(meshkiln 2 REQUIRED COMPONENTS library)
  set(required REQUIRED)
endif()

# The system's own Python, unless Python_EXECUTABLE names another.
if(NOT Python_EXECUTABLE AND EXISTS /usr/bin/python3)
  set(Python_EXECUTABLE /usr/bin/python3)
endif()
find_package(Python 3.10 ${required} COMPONENTS Interpreter Development.Module)
find_path(MESHKILN_PYBIND11 pybind11/pybind11.h ${required})
if(NOT Python_FOUND OR NOT MESHKILN_PYBIND11)
  message(STATUS "The Python module is left out, as it needs python3-dev and pybind11-dev")
  return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/meshkiln)
Python_add_library(meshkiln_python MODULE WITH_SOABI native.cpp)
set_target_properties(meshkiln_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
                      CXX_VISIBILITY_PRESET hidden)
target_include_directories(meshkiln_python SYSTEM PRIVATE ${MESHKILN_PYBIND11})
target_compile_options(meshkiln_python PRIVATE -O0)  # It only passes calls on, and is slow to optimise.
target_link_libraries(meshkiln_python PRIVATE meshkiln::library)
foreach(file __init__.py _native.pyi py.typed)
  configure_file(meshkiln/${file} ${package}/${file} COPYONLY)
endforeach()
add_custom_command(OUTPUT ${package}/__init__.pyi
                   COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/make_stub.py ${package}
                   DEPENDS meshkiln_python make_stub.py meshkiln/__init__.py VERBATIM)
add_custom_target(meshkiln_python_package ALL DEPENDS ${package}/__init__.pyi)

if(NOT required)
  set(destination lib/python3/dist-packages/meshkiln)
  set_target_properties(meshkiln_python PROPERTIES INSTALL_RPATH $ORIGIN/../../../../${CMAKE_INSTALL_LIBDIR})
  install(TARGETS meshkiln_python DESTINATION ${destination} OPTIONAL)
  install(FILES meshkiln/__init__.py meshkiln/_native.pyi meshkiln/py.typed ${package}/__init__.pyi
          DESTINATION ${destination} OPTIONAL)
endif()
