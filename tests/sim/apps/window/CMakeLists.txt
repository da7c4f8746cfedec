find_package(SFML 2.5 REQUIRED COMPONENTS graphics)

boardless_tests(window boardless_window boardless_firmware_run boardless_picture sfml-graphics nlohmann_json::nlohmann_json)
add_dependencies(test_window boardless)
