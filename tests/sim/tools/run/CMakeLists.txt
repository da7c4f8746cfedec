boardless_tests(run boardless_run nlohmann_json::nlohmann_json)
add_dependencies(test_run boardless)
