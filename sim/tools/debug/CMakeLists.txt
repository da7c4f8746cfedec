boardless_library(debug PUBLIC boardless_run)
