find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)

boardless_library(compiler RECURSE PUBLIC boardless_module LLVM)
target_include_directories(boardless_compiler SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
# The time goes into LLVM's own code, and its headers are slow to optimise.
target_compile_options(boardless_compiler PRIVATE -O0)
