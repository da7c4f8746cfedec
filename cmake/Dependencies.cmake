find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

pkg_check_modules(SYSTEMC REQUIRED IMPORTED_TARGET GLOBAL systemc)
add_library(boardless_systemc INTERFACE)
target_link_libraries(boardless_systemc INTERFACE PkgConfig::SYSTEMC Threads::Threads)
# Debian builds SystemC as C++17, and its headers refuse to link with any other level.
target_compile_definitions(boardless_systemc INTERFACE SC_CPLUSPLUS=201703L)
