boardless_library(module PUBLIC boardless_support boardless_device PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
