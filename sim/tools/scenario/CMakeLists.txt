find_package(yaml-cpp REQUIRED)

boardless_library(scenario RECURSE
    PUBLIC boardless_session boardless_picture boardless_program
    PRIVATE boardless_cache boardless_profile yaml-cpp)
