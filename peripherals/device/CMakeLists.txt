boardless_library(device)
file(GLOB tables RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */*.tsv)
boardless_embed(boardless_device ${tables})
