boardless_library(harness PUBLIC boardless_support)
# Only this file knows where the checkout is, so the other test objects are the same in any checkout.
set_source_files_properties(paths.cpp PROPERTIES COMPILE_DEFINITIONS
    "BOARDLESS_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BOARDLESS_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
