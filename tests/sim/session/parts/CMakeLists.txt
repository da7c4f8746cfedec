boardless_tests(parts)
add_dependencies(test_parts boardless)
