boardless_library(support)
