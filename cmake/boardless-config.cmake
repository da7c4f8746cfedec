include("${CMAKE_CURRENT_LIST_DIR}/boardless-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/BoardlessTesting.cmake")
