boardless_library(pack PUBLIC boardless_device PRIVATE boardless_cache)
boardless_embed(boardless_pack families.tsv pinouts.tsv)
