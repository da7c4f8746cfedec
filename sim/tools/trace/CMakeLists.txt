# GTKWave's FST library, as Verilator ships it.
find_package(verilator REQUIRED)
find_package(ZLIB REQUIRED)
file(GLOB fst_sources "${VERILATOR_ROOT}/include/gtkwave/*.c")
add_library(gtkwave_fst STATIC ${fst_sources})
target_include_directories(gtkwave_fst SYSTEM PUBLIC "${VERILATOR_ROOT}/include")
target_compile_definitions(gtkwave_fst PRIVATE [[FST_CONFIG_INCLUDE="fst_config.h"]] _GNU_SOURCE
    tmpfile=fst_scratch_file)
target_compile_options(gtkwave_fst PRIVATE -O2 -w -fno-sanitize=all)
target_link_libraries(gtkwave_fst PRIVATE ZLIB::ZLIB)

boardless_library(trace PUBLIC boardless_board boardless_support boardless_program PRIVATE gtkwave_fst)
