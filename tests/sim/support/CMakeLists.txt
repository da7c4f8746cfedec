boardless_tests(support)
