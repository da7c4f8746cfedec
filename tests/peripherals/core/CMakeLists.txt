boardless_tests(core boardless_core)
