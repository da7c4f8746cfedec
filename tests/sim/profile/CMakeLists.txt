boardless_tests(profile boardless_profile nlohmann_json::nlohmann_json)
add_dependencies(test_profile boardless)

add_executable(bench_profile EXCLUDE_FROM_ALL benchmark/overhead.cpp)
target_link_libraries(bench_profile PRIVATE boardless_harness fmt::fmt)
set_target_properties(bench_profile PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
add_dependencies(bench_profile boardless)
