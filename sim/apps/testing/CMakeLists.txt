# The GoogleTest library: all of the simulator in one shared library, behind one header.
add_library(boardless_testing SHARED board_driver.cpp)
add_library(boardless::testing ALIAS boardless_testing)
target_include_directories(boardless_testing PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
target_compile_features(boardless_testing INTERFACE cxx_std_17)
target_link_libraries(boardless_testing PRIVATE boardless_run boardless_profile fmt::fmt)
target_link_options(boardless_testing PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# A later version may add to DriverSetup, so a test executable loads only the version that it was built with.
set_target_properties(boardless_testing PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    EXPORT_NAME testing LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

include(BoardlessTesting.cmake)
