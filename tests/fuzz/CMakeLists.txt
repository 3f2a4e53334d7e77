# The libFuzzer program, which scripts/fuzz builds and runs. That build gives every layer the fuzzer's coverage.
add_executable(meshkiln_fuzz model_readers.cpp settings_readers.cpp program/main.cpp program/mutator.cpp)
meshkiln_configure(meshkiln_fuzz)
target_link_options(meshkiln_fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(meshkiln_fuzz PRIVATE meshkiln_tasks)
meshkiln_use_libraries(meshkiln_fuzz STATIC)
