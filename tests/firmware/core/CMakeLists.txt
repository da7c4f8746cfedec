# The core as plain C99 for the host, always under the sanitizers. Each engine with each choice of rules is a module
# of its own, because they all export the same names.
set(core "${PROJECT_SOURCE_DIR}/firmware/core")
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O0 -g")
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-pedantic-errors;-Wshadow;-Wstrict-prototypes;-Wmissing-prototypes>"
    "$<$<COMPILE_LANGUAGE:C>:-fsanitize=address,undefined;-fno-sanitize-recover=all>")
add_link_options(-fsanitize=address,undefined)

boardless_tests(firmware_core ${CMAKE_DL_LIBS})
set_target_properties(test_firmware_core PROPERTIES ENABLE_EXPORTS ON)  # For RandomNumber.

add_library(core_common OBJECT "${core}/keys.c" "${core}/shapes.c")
add_library(core_bitmask OBJECT "${core}/bitmask/bitmask_engine.c" "${core}/bitmask/tetriminos.c")
add_library(core_array OBJECT "${core}/array/array_engine.c" "${core}/array/grids.c")

foreach(rules 000 001 010 011 100 101 110 111)
    string(REGEX REPLACE "(.)(.)(.)" "RULE_ONE_WAY=\\1;RULE_NO_WALL_KICK=\\2;RULE_SPEED_BY_TIME=\\3" defines ${rules})
    add_library(core_game_${rules} OBJECT "${core}/game.c")
    target_compile_definitions(core_game_${rules} PRIVATE ${defines})
    foreach(engine bitmask array)
        add_library(core_${engine}_${rules} MODULE)
        target_link_libraries(core_${engine}_${rules} PRIVATE core_common core_${engine} core_game_${rules})
        add_dependencies(test_firmware_core core_${engine}_${rules})
    endforeach()
endforeach()
