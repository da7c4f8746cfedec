find_package(CLI11 REQUIRED)

boardless_library(cli RECURSE
    PUBLIC boardless_scenario
    PRIVATE boardless_suite boardless_profile CLI11::CLI11 nlohmann_json::nlohmann_json
        $<TARGET_NAME_IF_EXISTS:boardless_window> $<TARGET_NAME_IF_EXISTS:boardless_trace>
        $<TARGET_NAME_IF_EXISTS:boardless_replay> $<TARGET_NAME_IF_EXISTS:boardless_serial>)
set_property(SOURCE command_line.cpp APPEND PROPERTY COMPILE_DEFINITIONS "BOARDLESS_VERSION=\"${PROJECT_VERSION}\"")
# CLI11 takes long to optimise, and parses only a few words.
set_property(SOURCE command_line.cpp APPEND PROPERTY COMPILE_OPTIONS -O0)
boardless_share(. starter/boardless.toml starter/main.c starter/lcd.c starter/lcd.h starter/move.test.yaml
    starter/start.png starter/moved.png starter/gitignore)

# Until each of these has arrived, the program is built without it.
foreach(piece commands/profile_command commands/replay_command commands/debug_command
        features/trace_feature features/serial_feature window_run)
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${piece}.cpp")
        get_filename_component(word "${piece}" NAME)
        set_property(SOURCE absent.cpp APPEND PROPERTY COMPILE_DEFINITIONS "HAS_${word}")
    endif()
endforeach()

add_executable(boardless main.cpp)
add_executable(boardless::boardless ALIAS boardless)
target_link_libraries(boardless PRIVATE boardless_cli)
set_target_properties(boardless PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${BOARDLESS_BIN_DIR}")

function(boardless_depend_on_tools)
    foreach(tool boardless-cc boardless_sdk)
        if(TARGET ${tool})
            add_dependencies(boardless ${tool})
        endif()
    endforeach()
endfunction()
cmake_language(DEFER DIRECTORY "${PROJECT_SOURCE_DIR}" CALL boardless_depend_on_tools)
