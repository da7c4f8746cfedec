boardless_tests(mcu boardless_mcu)
add_subdirectory(firmware)
