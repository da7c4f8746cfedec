find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
boardless_tests(rtl boardless_rtl boardless_display boardless_input boardless_mcu "${RAPIDCHECK_LIBRARY}")
